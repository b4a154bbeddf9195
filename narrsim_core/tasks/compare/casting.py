"""Who plays whom: characters paired one to one by their roles, with names hidden from the matcher."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.methods.roles import Cast, likeness, read_cast
from narrsim_core.stats.resampling import Interval, interval
from narrsim_core.tasks.compare.alignment import Match, best_matches, fitted_sentences
from narrsim_core.text.cast import Character, name_parts

CHANCE = 0.1  # The share of pairings between unrelated stories that pass for a match.
_SAMPLE, _SUPPORT = 60, 2


@dataclass(frozen=True)
class Pairing:
    """Two characters in one role. `percentile` is among pairings made between unrelated stories."""

    a: Character
    b: Character
    percentile: float
    support: list[Match]


@dataclass(frozen=True)
class Casting:
    """The pairings, and the characters of each story who have no counterpart."""

    pairings: list[Pairing]
    only_a: list[Character]
    only_b: list[Character]


@dataclass(frozen=True)
class CastingAccuracy:
    """Of the characters whose name a relative keeps, the share that is paired rightly."""

    characters: int
    by_role: float
    by_role_and_shown: float
    by_mentions: float
    gain_ci: Interval


def pair_up(a: Cast, b: Cast, rows_a: np.ndarray, rows_b: np.ndarray, chance: Scale) -> Casting:
    """The best one-to-one assignment, less the pairings that `chance` often matches."""
    pairings = []
    for i, j, score in _assign(a, b):
        percentile = chance.percentile(score)
        if percentile >= 1 - CHANCE:
            mine, theirs = a.scenes[i], b.scenes[j]
            found = sorted(best_matches(rows_a[mine], rows_b[theirs]), key=lambda match: match.cosine)
            distinct = {match.b: Match(mine[match.a], theirs[match.b], match.cosine) for match in found}
            support = sorted(distinct.values(), key=lambda match: -match.cosine)[:_SUPPORT]
            pairings.append(Pairing(a.characters[i], b.characters[j], percentile, support))
    return Casting(
        pairings,
        [person for person in a.characters if all(person is not pairing.a for pairing in pairings)],
        [person for person in b.characters if all(person is not pairing.b for pairing in pairings)],
    )


def chance_pairings(casts: Sequence[Cast], families: np.ndarray) -> np.ndarray:
    """The scores of the pairings that are made between stories of different families."""
    pairs = combinations(zip(families, casts, strict=True), 2)
    scores = [score for (x, a), (y, b) in pairs if x != y for _, _, score in _assign(a, b)]
    return np.array(scores or [np.inf])


def corpus_pairings(space: Space) -> Scale:
    """`chance_pairings` for a sample of the corpus."""
    places = space.texts.sample[:: max(1, len(space.texts.sample) // _SAMPLE)]
    name = ("chance pairings", space.corpus.digest, space.settings)
    return space.texts.once(
        name, lambda: Scale(chance_pairings(_casts(space, places.tolist()), space.groups[places]))
    )


def casting_accuracy(space: Space, places: Iterable[int]) -> CastingAccuracy:
    """Role matching against pairing by rank in mentions, over the families of the stories at `places`."""
    outcomes = []
    floor = corpus_pairings(space).quantile(1 - CHANCE)
    for group in sorted({int(space.groups[place]) for place in places}):
        for a, b in combinations(_casts(space, np.flatnonzero(space.groups == group).tolist()), 2):
            assigned = {(i, j): score for i, j, score in _assign(a, b)}
            outcomes += [
                (group, (i, j) in assigned, assigned.get((i, j), -np.inf) >= floor, i == j)
                for i, j in _namesakes(a, b)
            ]
    groups, by_role, shown, by_mentions = np.array(outcomes).T
    gain = interval(by_role - by_mentions, groups)
    return CastingAccuracy(len(outcomes), by_role.mean(), shown.mean(), by_mentions.mean(), gain)


def _assign(a: Cast, b: Cast) -> list[tuple[int, int, float]]:
    scores = likeness(a, b)
    return [(i, j, scores[i, j]) for i, j in zip(*linear_sum_assignment(scores, maximize=True), strict=True)]


def _casts(space: Space, places: Sequence[int]) -> list[Cast]:
    sentences = fitted_sentences(space).own
    return [read_cast(space.corpus.stories[place], sentences.part(place)) for place in places]


def _namesakes(a: Cast, b: Cast) -> list[tuple[int, int]]:
    """The pairs who share a word of their names with each other and with nobody else."""
    shared = np.array(
        [[bool(name_parts(x) & name_parts(y)) for y in b.characters] for x in a.characters], ndmin=2
    )
    return [
        (i, j) for i, j in zip(*np.nonzero(shared), strict=True) if shared[i].sum() == shared[:, j].sum() == 1
    ]
