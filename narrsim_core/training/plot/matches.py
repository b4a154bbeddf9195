"""Labelled sentence links and roles, and the models that are fitted on them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from narrsim_core.plot.alignment import Grid
from narrsim_core.plot.model import Routes
from narrsim_core.plot.profile import Profile
from narrsim_core.plot.roles import Parts, measure_roles
from narrsim_core.settings import SEED
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document, read_all
from narrsim_core.text.words import WORD
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.regression import Examples, fit_routes

_ARTICLES = {"the", "a", "an", "his", "her", "their", "its", "s"}
_FABLE_WEIGHT, _UNLISTED_WEIGHT = 2, 0.3
_KEPT = 0.8  # The share of sentences in a thinned version.
_ROUTES = 5

Profiles = Mapping[Document, Profile]


class Linked(NamedTuple):
    """Two versions. `links` is by (sentence of `a`, sentence of `b`), and `roles` has pairs of names."""

    set: str
    family: str
    a: Document
    b: Document
    links: np.ndarray
    roles: list[tuple[str, str]]


def linked_pairs() -> list[Linked]:
    """Tellings of the plots that the encoder never saw, and GNAT's fables."""
    return [*_tellings(), *_fables()]


def fit_links(pairs: Sequence[Linked], known: Profiles) -> Routes:
    """The model of links. Versions are also thinned and shuffled, so that it takes no place on trust."""
    draw, parts = np.random.default_rng(SEED), []
    for number, pair in enumerate(pairs):
        a, b, weight = known[pair.a], known[pair.b], _FABLE_WEIGHT if pair.set == "aesop" else 1
        parts.append(_cells(a, b, pair.links, weight))
        if number % 2:
            rows, columns = (np.sort(draw.permutation(len(p))[: round(_KEPT * len(p))]) for p in (a, b))
            parts.append(_cells(_only(a, rows), _only(b, columns), pair.links[rows][:, columns], weight))
        if number % 8 == 0:
            order = draw.permutation(len(b))
            parts.append(_cells(a, _only(b, order), pair.links[:, order], weight))
            parts.append(_cells(b, _only(b, order), np.eye(len(b), dtype=bool)[:, order], weight))
    return fit_routes(Examples.joined(parts), _ROUTES)


def fit_roles(pairs: Sequence[Linked], known: Profiles, links: Routes) -> Routes:
    """The model of roles: every character of one telling with every one of another, as they are read."""
    pairs = [pair for pair in pairs if pair.roles]
    read_all(document for pair in pairs for document in (pair.a, pair.b))
    found = []
    for pair in pairs:
        if not known[pair.a].precedes(known[pair.b]):
            pair = pair._replace(a=pair.b, b=pair.a, roles=[(y, x) for x, y in pair.roles])
        grid = Grid.of(known[pair.a], known[pair.b])
        a, b = Parts(pair.a, grid.rows), Parts(pair.b, grid.columns)
        if a.cast and b.cast:
            right = [(called(pair.a, x), called(pair.b, y)) for x, y in pair.roles]
            right = [(x, y) for x, y in right if x and y]
            answers = np.array([[(x, y) in right for y in b.cast] for x in a.cast])
            told = answers.any(axis=1, keepdims=True) | answers.any(
                axis=0
            )  # The labels list only main roles.
            weights = np.where(told, 1, _UNLISTED_WEIGHT)
            found.append(Examples.of(measure_roles(a, b, grid.chances(links)), answers, weights))
    return fit_routes(Examples.joined(found), _ROUTES, decay=3e-4)


def called(document: Document, name: str) -> Character | None:
    """The character whom a label's `name` means: the one with the closest alias."""

    def words(text: str) -> set[str]:
        return set(WORD.findall(text.casefold())) - _ARTICLES

    def overlap(character: Character) -> float:
        aliases = [words(alias) for alias in (character.name, *character.aliases)]
        return max(len(alias & words(name)) / max(len(alias | words(name)), 1) for alias in aliases)

    best = max(document.cast, key=overlap, default=None)
    return best if best and overlap(best) >= 1 / 3 else None


def _only(profile: Profile, sentences: np.ndarray) -> Profile:
    return replace(profile, sentences=profile.sentences[:, sentences], lengths=profile.lengths[sentences])


def _cells(a: Profile, b: Profile, links: np.ndarray, weight: float) -> Examples:
    if not a.precedes(b):
        a, b, links = b, a, links.T
    grid = Grid.of(a, b)
    pooled = np.logical_or.reduceat(np.logical_or.reduceat(links, grid.rows[:-1]), grid.columns[:-1], 1)
    return Examples.of(grid.measures(), pooled, weight / sum(pooled.shape))


def _tellings() -> Iterator[Linked]:
    for plot in (plot for plot in sources.plots() if not plot.tunes_encoder):
        for x, y in combinations(plot.tellings, 2):
            links = np.array([[bool({*mine} & {*theirs}) for theirs in y.beats] for mine in x.beats])
            roles = [(name, y.cast[role]) for role, name in x.cast.items() if role in y.cast]
            yield Linked("moved", plot.id, x.document, y.document, links, roles)


def _fables() -> Iterator[Linked]:
    for row in sources.public("aesop/alignments.jsonl"):
        links = np.zeros((len(row["a"]), len(row["b"])), bool)
        for i, j in row["pairs"]:
            links[i, j] = True
        a, b = (sources.read_sentences(row[side]) for side in "ab")
        yield Linked("aesop", row["family"], a, b, links, [])
