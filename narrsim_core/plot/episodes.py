"""Matched passages, gathered into episodes that were kept, moved, dropped or added."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

import numpy as np

# A match needs `LINK`, or only `ONLY_LINK` if one of its passages would otherwise have no partner.
LINK, ONLY_LINK = 0.55, 0.5


@dataclass(frozen=True)
class Link:
    """Sentences of A and of B that tell one event: one of each, unless a story is long."""

    a: range
    b: range
    strength: float


@dataclass(frozen=True)
class Episode:
    """`kind` is kept, moved, dropped (only in A) or added (only in B). `a` and `b` span sentences."""

    kind: str
    a: range | None
    b: range | None
    label: str
    strength: float


@dataclass
class Block:
    """Adjacent rows that match adjacent columns, by the `cells` in it."""

    cells: list[tuple[int, int]]
    strength: float
    moved: bool = False

    def span(self, axis: int) -> range:
        """Its rows (0) or its columns (1)."""
        places = [cell[axis] for cell in self.cells]
        return range(min(places), max(places) + 1)


def find_blocks(chances: np.ndarray) -> list[Block]:
    """Blocks that share no row or column, grown from the surest matches first, in the rows' order."""
    owners: tuple[dict[int, Block], dict[int, Block]] = ({}, {})
    blocks: list[Block] = []
    places = np.argwhere(chances >= ONLY_LINK).tolist()
    waiting = sorted(((row, column) for row, column in places), key=lambda cell: -chances[cell])
    while cell := next((cell for cell in waiting if _fits(cell, owners)), None):
        waiting.remove(cell)
        block = owners[0].get(cell[0]) or owners[1].get(cell[1])
        if block is None:
            blocks.append(block := Block([], float(chances[cell])))
        if chances[cell] >= LINK or cell[0] not in owners[0] or cell[1] not in owners[1]:
            block.cells.append(cell)
            owners[0][cell[0]] = owners[1][cell[1]] = block
    blocks.sort(key=lambda block: block.span(0).start)
    _mark_moved(blocks)
    return blocks


def unmatched(spans: list[range], count: int) -> list[range]:
    """The runs of `range(count)` that lie in none of `spans`."""
    taken = {place for span in spans for place in span}
    runs = (list(run) for matched, run in groupby(range(count), taken.__contains__) if not matched)
    return [range(run[0], run[-1] + 1) for run in runs]


def in_reading_order(episodes: list[Episode]) -> list[Episode]:
    """In A's order, with each added episode after the kept one that it follows in B."""
    kept = [(e.b.start, e.a.start) for e in episodes if e.kind == "kept" and e.a and e.b]

    def place(episode: Episode) -> tuple[int, int]:
        if episode.a:
            return episode.a.start, -1
        start = episode.b.start if episode.b else 0
        return max((a for b, a in kept if b < start), default=-1), start

    return sorted(episodes, key=place)


def _fits(cell: tuple[int, int], owners: tuple[dict[int, Block], dict[int, Block]]) -> bool:
    """Whether `cell` starts a block, lies in one, or adds a neighbouring row or column to one."""
    by_row, by_column = owners[0].get(cell[0]), owners[1].get(cell[1])
    if by_row and by_column:
        return by_row is by_column
    axis, block = (1, by_row) if by_row else (0, by_column)
    return block is None or any(owners[axis].get(cell[axis] + step) is block for step in (-1, 1))


def _mark_moved(blocks: list[Block]) -> None:
    """All have moved but the heaviest run of them that keeps its order."""
    runs: list[tuple[float, list[Block]]] = [(0.0, [])]
    for block in blocks:
        start = block.span(1).start
        weight, run = max(
            ((w, r) for w, r in runs if not r or r[-1].span(1).start < start), key=lambda x: x[0]
        )
        runs.append((weight + block.strength, [*run, block]))
    kept = max(runs, key=lambda x: x[0])[1]
    for block in blocks:
        block.moved = block not in kept
