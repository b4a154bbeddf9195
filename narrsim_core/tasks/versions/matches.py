"""Which sentences of two versions tell one event, and who plays whom in them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from narrsim_core.plot.alignment import Grid
from narrsim_core.plot.model import shipped
from narrsim_core.plot.profile import Profile
from narrsim_core.plot.roles import Parts, Role, find_roles

_MOST_UNITS, _FEWEST_COLUMNS, _COLUMNS_A_ROW = 240, 24, 3
_SPEECH = re.compile(r"""(?<!\w)(?:"(?=\S)[^"]{1,400}"|“[^“”]{1,400}”|‘[^‘]{1,400}?’(?!\w))""")
_SPEECH_WORDS = 50


def units(profile: Profile) -> np.ndarray:
    """The first sentence of each piece that is lined up, then their count. Only a long text has passages."""
    return profile.edges(min(len(profile), _MOST_UNITS))


def pieces(profile: Profile) -> list[range]:
    """Runs of `units` that no row may part: the sentences of one short speech."""
    edges, document, starts = units(profile), profile.document, [0]
    speeches = [found.span() for found in _SPEECH.finditer(document.text)]
    for unit, sentence in enumerate(edges[1:-1].tolist(), 1):
        place, words = document.sentences[sentence][0], profile.lengths[edges[starts[-1]] : edges[unit + 1]]
        if words.sum() > _SPEECH_WORDS or not any(start < place < end - 1 for start, end in speeches):
            starts.append(unit)
    return [range(*ends) for ends in pairwise([*starts, len(edges) - 1])]


@dataclass(frozen=True)
class Match:
    """Two versions on a grid that is finer than the verdict's, so that translations pair off exactly."""

    short: Profile
    long: Profile
    swapped: bool
    grid: Grid
    chances: np.ndarray

    @classmethod
    def of(cls, a: Profile, b: Profile) -> Match:
        """The match of `a` with `b`, whatever their verdict."""
        short, long = (a, b) if a.precedes(b) else (b, a)
        rows = min(len(short), _MOST_UNITS)
        columns = min(len(long), _MOST_UNITS, max(_COLUMNS_A_ROW * rows, _FEWEST_COLUMNS))
        grid = Grid(short.passages(rows) @ long.passages(columns).mT, short.edges(rows), long.edges(columns))
        return cls(short, long, short is not a, grid, grid.chances(shipped().links))

    @property
    def table(self) -> np.ndarray:
        """For each of `a`'s `units` with each of `b`'s, the chance that they tell one event."""
        columns = np.searchsorted(self.grid.columns, units(self.long)[:-1], "right") - 1
        return self.chances[:, columns].T if self.swapped else self.chances[:, columns]

    def roles(self) -> list[Role]:
        """The characters of `a` and `b` who play one part. It needs the parser."""
        parts = Parts(self.short.document, self.grid.rows), Parts(self.long.document, self.grid.columns)
        found = find_roles(*parts, self.chances, shipped().roles)
        return [role.swapped() for role in found] if self.swapped else found
