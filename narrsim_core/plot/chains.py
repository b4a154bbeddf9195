"""The chain: the best one-to-one path through a table of cosines that keeps both stories' order."""

from functools import cache

import numpy as np

from narrsim_core.settings import SEED


def centred(table: np.ndarray) -> np.ndarray:
    """`table` less its row and column means. What all passages share goes, and that is mostly setting."""
    table = table - table.mean(axis=-1, keepdims=True)
    return table - table.mean(axis=-2, keepdims=True)


def gaps(rows: int, columns: int) -> np.ndarray:
    """For each cell, how much further into its story one passage lies than the other, from 0 to 1."""
    return np.abs((np.arange(rows)[:, None] + 0.5) / rows - (np.arange(columns) + 0.5) / columns)


@cache
def orders(count: int, shuffles: int) -> np.ndarray:
    """Columns of `count` places: first as told, then in `shuffles` fixed random orders."""
    random = np.random.default_rng(SEED)
    return np.stack([np.arange(count), *(random.permutation(count) for _ in range(shuffles))], axis=1)


def chains(tables: np.ndarray) -> np.ndarray:
    """The chain's total over the first two axes, for many tables at once. Padding with zeros is free."""
    rows, columns = tables.shape[:2]
    # One anti-diagonal at a time, each indexed by row: its cells do not depend on one another.
    before, last, best = np.zeros((3, rows + 1, *tables.shape[2:]), tables.dtype)
    flat, stride = tables.reshape(rows * columns, *tables.shape[2:]), max(columns - 1, 1)
    for diagonal in range(rows + columns - 1):
        low, high = max(0, diagonal - columns + 1), min(rows, diagonal + 1)
        cells = best[low + 1 : high + 1]
        np.add(before[low:high], flat[low * (columns - 1) + diagonal :: stride][: high - low], out=cells)
        np.maximum(cells, last[low:high], out=cells)
        np.maximum(cells, last[low + 1 : high + 1], out=cells)
        before, last, best = last, best, before
    return last[rows]


def regrets(table: np.ndarray, *, shared: bool = False) -> np.ndarray:
    """What the chain loses by passing through each cell. If `shared`, several rows may take one column."""
    through = _before(table, shared) + table + _before(table[::-1, ::-1], shared)[::-1, ::-1]
    return through.max() - through


def _before(table: np.ndarray, shared: bool) -> np.ndarray:
    """For each cell, the best chain that it can continue."""
    best = np.zeros((len(table) + 1, table.shape[1] + 1))
    sources = best[:, 1:] if shared else best[:, :-1]
    for row, gains in enumerate(table):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], sources[row] + gains))
    return sources[:-1]
