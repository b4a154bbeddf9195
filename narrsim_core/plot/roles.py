"""Who plays whom: characters who act, and are acted on, in passages that match."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from narrsim_core.plot.model import Routes, chance
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event

PAIRED = 0.5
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
    """For the main characters, `tables` by (kind, character, passage): who is present, acts, is acted on."""

    def __init__(self, document: Document, edges: np.ndarray) -> None:
        self.document, self.edges, self.cast = document, edges, document.cast[:_MOST_CHARACTERS]
        starts = [start for start, _ in document.sentences]
        self.counts = np.zeros((3, len(self.cast), len(starts)))
        for place, character in enumerate(self.cast):
            sentences = np.searchsorted(starts, [start for start, _ in character.mentions], "right") - 1
            np.add.at(self.counts[0, place], sentences.clip(0), 1)
        for event in document.events:
            for kind, one in ((1, event.agent), (2, event.patient)):
                if one and one.character is not None and one.character < len(self.cast):
                    self.counts[kind, one.character, event.sentence] += 1
        pooled = np.add.reduceat(self.counts, edges[:-1], axis=2)
        self.tables = np.sqrt(pooled / np.maximum(pooled.max(axis=1, keepdims=True, initial=0), 1))
        mentions = self.counts[0].sum(axis=1)
        self.shares = mentions / max(mentions.sum(), 1)
        self.entrances = (self.tables[0] > 0).argmax(axis=1) / (len(edges) - 1)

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

    present, acting, acted_on = map(overlap, a.tables, b.tables)
    together = overlap(*(t[0] - t[0].mean(axis=1, keepdims=True) for t in (a.tables, b.tables)))
    shares = np.abs(np.subtract.outer(np.sqrt(a.shares), np.sqrt(b.shares)))
    overall = present + together + acting + acted_on / 2 - shares
    return {
        "present": present,
        "come and go together": together,
        "acting": acting,
        "acted on": acted_on,
        "opposed": overlap(a.tables[1], b.tables[2]) + overlap(a.tables[2], b.tables[1]),
        "shares apart": shares,
        "lesser share": np.sqrt(np.minimum.outer(a.shares, b.shares)),
        "entrances apart": np.sqrt(np.abs(np.subtract.outer(a.entrances, b.entrances))),
        "lead over rivals": _lead(overall) + _lead(overall.T).T,
        "assigned": _assigned(overall).astype(float),
    }


def find_roles(a: Parts, b: Parts, chances: np.ndarray, routes: Routes) -> list[Role]:
    """One-to-one pairings that are more likely than not, in the order of `a`'s cast."""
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


def _assigned(table: np.ndarray) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment

    chosen = np.zeros(table.shape, bool)
    chosen[linear_sum_assignment(table, maximize=True)] = True
    return chosen
