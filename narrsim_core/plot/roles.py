"""Who plays whom: characters who act, and are acted on, in passages that match."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from narrsim_core.plot.model import Routes, chance
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event
from narrsim_core.text.words import STOP_WORDS

PAIRED = 0.3
_KINDS = ("present", "acting", "acted on", "called by name", "first in the sentence", "entering")
_SHARPNESS, _UNPAIRED = 8, 0.2
_MOST_CHARACTERS, _MOST_SCENES = 12, 3
_SAME_NAME = 3.0  # In log odds. The training plots never share a name, so it is set, not fitted.
_PRIOR = 0.3  # Matches added below each overlap's line, so that one shared sentence proves little.


@dataclass(frozen=True)
class Scene:
    """A sentence of each story that shows two characters in one role, with their events if it has any."""

    a: int
    b: int
    a_event: Event | None
    b_event: Event | None


@dataclass(frozen=True)
class Role:
    """`a` and `b` are from the two casts. `strength` is the probability that they play one role."""

    a: Character
    b: Character
    strength: float
    scenes: tuple[Scene, ...]

    def swapped(self) -> Role:
        """The same pairing, seen from the other story."""
        scenes = tuple(Scene(s.b, s.a, s.b_event, s.a_event) for s in self.scenes)
        return Role(self.b, self.a, self.strength, scenes)


class Parts:
    """For the main characters, `tables` by (kind, character, passage). The kinds are `_KINDS`."""

    def __init__(self, document: Document, edges: np.ndarray) -> None:
        self.document, self.edges, self.cast = document, edges, document.cast[:_MOST_CHARACTERS]
        starts, text = [start for start, _ in document.sentences], document.text
        self.counts = np.zeros((len(_KINDS), len(self.cast), len(starts)))
        present, acting, acted_on, called, leading, entering = self.counts
        mentions = sorted((span, place) for place, one in enumerate(self.cast) for span in one.mentions)
        ranks: dict[int, int] = {}
        for (start, end), place in mentions:
            sentence = max(bisect_right(starts, start) - 1, 0)
            leading[place, sentence] += not present[:, sentence].any()
            entering[place, sentence] += place not in ranks
            called[place, sentence] += text[start:end].lower() not in STOP_WORDS
            present[place, sentence] += 1
            ranks.setdefault(place, len(ranks))
        for event in document.events:
            for table, one in ((acting, event.agent), (acted_on, event.patient)):
                if one and one.character is not None and one.character < len(self.cast):
                    table[one.character, event.sentence] += 1 + event.main
        pooled = np.add.reduceat(self.counts, edges[:-1], axis=2)
        self.tables = np.sqrt(pooled / np.maximum(pooled.max(axis=1, keepdims=True, initial=0), 1))
        self.shares = present.sum(axis=1) / max(present.sum(), 1)
        self.entrances = (self.tables[0] > 0).argmax(axis=1) / (len(edges) - 1)
        self.ranks = np.log1p([ranks.get(place, 0) for place in range(len(self.cast))])
        named = np.array([one.named for one in self.cast], bool)
        self.extras = ~named * (named @ self.shares)  # Unnamed, in a story that names its people.

    def shown(self, place: int, passage: int) -> tuple[int, Event | None]:
        """The sentence of a passage that has most of a character, and that character's event in it."""
        first, stop = self.edges[passage : passage + 2]
        sentence = int(first + self.counts[:, place, first:stop].sum(axis=0).argmax())
        events = [
            event
            for event in self.document.events
            if event.sentence == sentence
            and any(one and one.character == place for one in (event.agent, event.patient))
        ]
        return sentence, max(events, key=lambda event: (bool(event.patient), event.main), default=None)


def measure_roles(a: Parts, b: Parts, chances: np.ndarray) -> dict[str, np.ndarray]:
    """For each character of `a` with each of `b`, how alike their parts are along the matches."""

    def overlap(mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        sizes = np.outer(mine**2 @ chances.sum(axis=1) + _PRIOR, theirs**2 @ chances.sum(axis=0) + _PRIOR)
        return mine @ chances @ theirs.T / np.sqrt(sizes)

    found = dict(zip(_KINDS, map(overlap, a.tables, b.tables), strict=True))
    for name, kind in (("come and go together", 0), ("act together", 1), ("called together", 3)):
        found[name] = overlap(*(t[kind] - t[kind].mean(axis=1, keepdims=True) for t in (a.tables, b.tables)))
    shares = np.abs(np.subtract.outer(np.sqrt(a.shares), np.sqrt(b.shares)))
    extras = np.add.outer(a.extras, b.extras)
    overall = sum(found.values()) / 3 - shares - extras / 3
    return found | {
        "opposed": overlap(a.tables[1], b.tables[2]) + overlap(a.tables[2], b.tables[1]),
        "shares apart": shares,
        "lesser share": np.sqrt(np.minimum.outer(a.shares, b.shares)),
        "entrances apart": np.sqrt(np.abs(np.subtract.outer(a.entrances, b.entrances))),
        "ranks apart": np.abs(np.subtract.outer(a.ranks, b.ranks)),
        "extras": extras,
        "lead over rivals": _lead(overall) + _lead(overall.T).T,
        "share of castings": _castings(overall),
        "sure links": np.full(overall.shape, chances.max(axis=1).mean()),
    }


def find_roles(a: Parts, b: Parts, chances: np.ndarray, routes: Routes) -> list[Role]:
    """One-to-one pairings that are likely enough, in the order of `a`'s cast."""
    if not a.cast or not b.cast:
        return []
    namesakes = np.array([[bool(_names(x) & _names(y)) for y in b.cast] for x in a.cast])
    strengths = chance(routes.log_odds(measure_roles(a, b, chances)) + _SAME_NAME * namesakes)
    roles = []
    for x, y in np.argwhere(_assigned(strengths * (strengths >= PAIRED)) & (strengths >= PAIRED)).tolist():
        support = chances * (a.tables[:, x].T @ b.tables[:, y])
        scenes = []
        for _ in range(_MOST_SCENES):
            row, column = divmod(int(support.argmax()), support.shape[1])
            if support[row, column] > 0.1:
                (mine, my_event), (theirs, their_event) = a.shown(x, row), b.shown(y, column)
                scenes.append(Scene(mine, theirs, my_event, their_event))
            support[row], support[:, column] = 0, 0
        if scenes:
            roles.append(Role(a.cast[x], b.cast[y], float(strengths[x, y]), tuple(scenes)))
    return roles


def _names(character: Character) -> set[str]:
    return {name.casefold() for name in (character.name, *character.names)}


def _lead(table: np.ndarray) -> np.ndarray:
    """Each cell less the best other cell of its row."""
    second, first = np.sort(np.pad(table, ((0, 0), (0, 1))))[:, -2:, None].transpose(1, 0, 2)
    return table - np.where(table == first, second, first)


def _castings(table: np.ndarray) -> np.ndarray:
    """How often each pairing is in a good one-to-one casting, where anyone may go unpaired (Sinkhorn)."""
    odds = np.exp(_SHARPNESS * (table - _UNPAIRED))
    columns = np.ones(odds.shape[1])
    for _ in range(50):
        rows = 1 / (1 + odds @ columns)
        columns = 1 / (1 + rows @ odds)
    return rows[:, None] * odds * columns


def _assigned(table: np.ndarray) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment

    chosen = np.zeros(table.shape, bool)
    chosen[linear_sum_assignment(table, maximize=True)] = True
    return chosen
