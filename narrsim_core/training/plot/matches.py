"""Labelled sentence links and roles, and the models that are fitted on them."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from narrsim_core.plot.alignment import Grid
from narrsim_core.plot.model import Reader, Routes
from narrsim_core.plot.profile import Profile, profiles
from narrsim_core.plot.roles import Parts, measure_roles
from narrsim_core.settings import SEED
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document, read_all
from narrsim_core.text.words import WORD
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.pairs import SHUFFLED, shuffle
from narrsim_core.training.plot.regression import Examples, fit_routes

_ARTICLES = {"the", "a", "an", "his", "her", "their", "its", "s"}


class Linked(NamedTuple):
    """Two versions, the shorter first. `links` is by sentence, and `roles` has pairs of names."""

    set: str
    family: str
    a: Profile
    b: Profile
    links: np.ndarray
    roles: list[tuple[str, str]]

    def ordered(self) -> "Linked":
        """With the shorter story first."""
        if self.a.precedes(self.b):
            return self
        return self._replace(a=self.b, b=self.a, links=self.links.T, roles=[(y, x) for x, y in self.roles])


def linked_pairs(reader: Reader) -> list[Linked]:
    """Tellings of the plots that the encoder never saw, and GNAT's fables."""
    return [pair.ordered() for pair in (*_tellings(reader), *_fables(reader))]


def link_examples(pairs: list[Linked]) -> Examples:
    """Every cell of every pair's grid. Some are shuffled too, so that order is not taken on trust."""
    draw, shuffled = np.random.default_rng(SEED), []
    copies = [pair._replace(a=pair.b, links=np.eye(len(pair.b), dtype=bool)) for pair in pairs[::12]]
    for pair in pairs[::8] + copies:
        b, order = shuffle(pair.b, draw)
        shuffled.append(pair._replace(set=SHUFFLED, b=b, links=pair.links[:, order]))
    parts = []
    for pair in pairs + shuffled:
        grid = Grid.of(pair.a, pair.b)
        links = np.logical_or.reduceat(
            np.logical_or.reduceat(pair.links, grid.rows[:-1]), grid.columns[:-1], 1
        )
        weight = (2 if pair.set == "aesop" else 1) / sum(links.shape)
        parts.append(Examples.of(grid.measures(), links, weight, pair.set, pair.family))
    return Examples.joined(parts)


def fit_links(examples: Examples) -> Routes:
    """Two routes, since a match may rest on its place in the chain or on its own strength."""
    return fit_routes(examples, 2)


def role_examples(pairs: list[Linked], links: Routes) -> Examples:
    """Every character of one telling with every character of another, as the reader finds them."""
    pairs = [pair for pair in pairs if pair.roles]
    read_all(profile.document for pair in pairs for profile in (pair.a, pair.b))
    found = []
    for pair in pairs:
        grid = Grid.of(pair.a, pair.b)
        a, b = Parts(pair.a.document, grid.rows), Parts(pair.b.document, grid.columns)
        if a.cast and b.cast:
            right = [(called(a.document, x), called(b.document, y)) for x, y in pair.roles]
            answers = np.array([[(x, y) in right for y in b.cast] for x in a.cast])
            found.append(
                Examples.of(measure_roles(a, b, grid.chances(links)), answers, 1, pair.set, pair.family)
            )
    return Examples.joined(found)


def called(document: Document, name: str) -> Character | None:
    """The character whom a label's `name` means: the one with the closest alias."""

    def words(text: str) -> set[str]:
        return set(WORD.findall(text.casefold())) - _ARTICLES

    def overlap(character: Character) -> float:
        aliases = [words(alias) for alias in (character.name, *character.aliases)]
        return max(len(alias & words(name)) / max(len(alias | words(name)), 1) for alias in aliases)

    best = max(document.cast, key=overlap, default=None)
    return best if best and overlap(best) >= 1 / 3 else None


def _tellings(reader: Reader) -> Iterator[Linked]:
    for plot in (plot for plot in sources.plots() if not plot.tunes_encoder):
        read = profiles([telling.document for telling in plot.tellings], reader)
        for (x, a), (y, b) in combinations(zip(plot.tellings, read, strict=True), 2):
            links = np.array([[bool({*mine} & {*theirs}) for theirs in y.beats] for mine in x.beats])
            roles = [(name, y.cast[role]) for role, name in x.cast.items() if role in y.cast]
            yield Linked("moved", plot.id, a, b, links, roles)


def _fables(reader: Reader) -> Iterator[Linked]:
    for row in sources.public("aesop/alignments.jsonl"):
        a, b = profiles([sources.read_sentences(row[side]) for side in "ab"], reader)
        links = np.zeros((len(a), len(b)), bool)
        for i, j in row["pairs"]:
            links[i, j] = True
        yield Linked("aesop", row["family"], a, b, links, [])
