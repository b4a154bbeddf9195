"""The verdict on two stories, which depends on them alone and is the same in either order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from narrsim_core.plot.alignment import Grid
from narrsim_core.plot.episodes import Block, Episode, Link, find_blocks, in_reading_order, unmatched
from narrsim_core.plot.labels import label
from narrsim_core.plot.measures import Pair, measure
from narrsim_core.plot.model import Model, chance, shipped
from narrsim_core.plot.profile import Profile
from narrsim_core.plot.roles import Parts, Role, find_roles
from narrsim_core.progress import batches
from narrsim_core.text.document import read_all
from narrsim_core.text.language import language

SAME, POSSIBLE = 0.8, 0.3
SAME_SETTING = 0.7  # Over a half, since a moved plot takes some words of its world along.
FEWEST_WORDS = 20
ORDER_P = 0.05
_REORDERED = 0.3  # The share of episodes that must have moved.
_FEWEST_EPISODES = 4  # Three fall in order by chance too often for any test to pass.
_MANY_MOVED = 6  # A long story can be rearranged and still begin and end alike, and so pass the test.
_PAIRS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Verdict:
    """`score` is the probability of “same”, had it been an even bet. `reason` says why it is unknown."""

    score: float
    verdict: str
    reason: str = ""


@dataclass(frozen=True)
class Order:
    """`p` tests the told order against shuffles. `reordered`: one plot, told in another order."""

    p: float
    reordered: bool


def log_odds(pairs: Sequence[Pair], model: Model | None = None) -> np.ndarray:
    """Each pair's evidence for one plot, and for one setting, in two columns."""
    model, found = model or shipped(), np.zeros((len(pairs), 2))
    for part in batches(len(pairs), _PAIRS_AT_ONCE, "Comparing plots"):
        measures = measure(pairs[part])
        found[part] = np.column_stack([model.plot.log_odds(measures), model.setting.log_odds(measures)])
    return found


def scores(a: Sequence[Profile], b: Sequence[Profile]) -> np.ndarray:
    """The plot score of each of `a` with each of `b`, even where the verdict is unknown."""
    return chance(log_odds([(x, y) for x in a for y in b])[:, 0]).reshape(len(a), len(b))


def why_unknown(profile: Profile) -> str:
    """Why no plot can be read from a story, worded to follow its title; empty if one can."""
    if language(profile.document.story) != "en":
        return "is not in English"
    return f"is too short: a plot needs {FEWEST_WORDS} words" if profile.lengths.sum() < FEWEST_WORDS else ""


def judge(a: Profile, b: Profile) -> Judgement:
    """The verdict on one pair."""
    return judge_all([(a, b)])[0]


def judge_all(pairs: Sequence[Pair], model: Model | None = None) -> list[Judgement]:
    """The verdicts on many pairs, several times faster than one by one."""
    model = model or shipped()
    found = chance(log_odds(pairs, model)).tolist()
    return [
        Judgement(a, b, plot, setting, model) for (a, b), (plot, setting) in zip(pairs, found, strict=True)
    ]


class Judgement:
    """`plot` is same, possible, different or unknown, and `setting` same or different.

    The rest is worked out when first asked for; `episodes` and `roles` need the parser. Stories whose plots
    are different or unknown have no links, episodes or roles.
    """

    def __init__(self, a: Profile, b: Profile, plot: float, setting: float, model: Model) -> None:
        self.a, self.b, self._model, self._swapped = a, b, model, not a.precedes(b)
        verdict = "same" if plot >= SAME else "possible" if plot >= POSSIBLE else "different"
        reasons = [f"“{p.document.story.title}” {why}." for p in (a, b) if (why := why_unknown(p))]
        self.plot = Verdict(plot, "unknown" if reasons else verdict, " ".join(dict.fromkeys(reasons)))
        self.setting = Verdict(setting, "same" if setting >= SAME_SETTING else "different")

    @property
    def related(self) -> bool:
        """Whether the plot is the same, or possibly so."""
        return self.plot.verdict in ("same", "possible")

    @cached_property
    def order(self) -> Order:
        """Whether the matching passages come in one order."""
        p, moved = self._grid.order_p(), [block.moved for block in self._blocks]
        sure = sum(moved) >= _MANY_MOVED or (p > ORDER_P and len(moved) >= _FEWEST_EPISODES)
        return Order(p, self.plot.verdict == "same" and sure and sum(moved) >= _REORDERED * len(moved))

    @cached_property
    def links(self) -> list[Link]:
        """The matching sentences, in A's order. One may match several."""
        links = [
            Link(*self._sentences(range(i, i + 1), range(j, j + 1)), float(self._chances[i, j]))
            for block in self._blocks
            for i, j in block.cells
        ]
        return sorted(links, key=lambda link: (link.a.start, link.b.start))

    @cached_property
    def episodes(self) -> list[Episode]:
        """Every sentence of both stories in exactly one episode, in A's order."""
        if not self.related:
            return []
        first, second, reader = self.a.document, self.b.document, self._model.reader
        read_all([first, second])
        found = []
        for block in self._blocks:
            a, b = self._sentences(block.span(0), block.span(1))
            found.append(
                Episode("moved" if block.moved else "kept", a, b, label(first, a, reader), block.strength)
            )
        dropped = unmatched([episode.a for episode in found if episode.a], len(self.a))
        added = unmatched([episode.b for episode in found if episode.b], len(self.b))
        found += [Episode("dropped", a, None, label(first, a, reader), 0.0) for a in dropped]
        found += [Episode("added", None, b, label(second, b, reader), 0.0) for b in added]
        return in_reading_order(found)

    @cached_property
    def roles(self) -> list[Role]:
        """Who plays whom, the surest first. A character in doubt is left out."""
        if not self.related:
            return []
        short, long = (profile.document for profile in self._pair)
        read_all([short, long])
        parts = Parts(short, self._grid.rows), Parts(long, self._grid.columns)
        roles = sorted(find_roles(*parts, self._chances, self._model.roles), key=lambda role: -role.strength)
        return [role.swapped() for role in roles] if self._swapped else roles

    @property
    def _pair(self) -> Pair:
        return (self.b, self.a) if self._swapped else (self.a, self.b)

    @cached_property
    def _grid(self) -> Grid:
        return Grid.of(*self._pair)

    @cached_property
    def _chances(self) -> np.ndarray:
        return self._grid.chances(self._model.links)

    @cached_property
    def _blocks(self) -> list[Block]:
        return find_blocks(self._chances) if self.related else []

    def _sentences(self, rows: range, columns: range) -> tuple[range, range]:
        """Passages of the grid as sentences of A and of B."""
        short = range(self._grid.rows[rows.start], self._grid.rows[rows.stop])
        long = range(self._grid.columns[columns.start], self._grid.columns[columns.stop])
        return (long, short) if self._swapped else (short, long)
