"""A collation: every unit of every version in exactly one row, with one unbroken run of a version a cell."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from itertools import combinations, count, pairwise, product

import numpy as np

Row = dict[int, range]  # By version.
Tables = Mapping[tuple[int, int], np.ndarray]  # By pair of versions, the earlier first.

# The mean chance of a match that two rows need to become one: if they are of different versions, if a cell
# grows by it, and if it crosses rows that are already matched.
_FILL, _GROW, _MOVE = 0.12, 0.2, 0.5
_TOLD_WITHIN = 0.3
_EPISODES = 24  # A row with less than this share of its versions' words is a detail of its neighbour.


def collate(tables: Tables, words: Sequence[np.ndarray], pieces: Sequence[Sequence[range]]) -> list[Row]:
    """Rows in the order that most versions keep.

    For each version, `words` has the length of each unit, and `pieces` the runs of units that stay whole.
    """
    rows = [{v: piece} for v, some in enumerate(pieces) for piece in some]
    return _ordered(_coarsened(_matched(rows, tables), tables, words))


def moved(rows: Sequence[Row], version: int) -> set[int]:
    """The rows that a version tells elsewhere: all but the heaviest run of its cells that keeps its order."""
    mine = [place for place, row in enumerate(rows) if version in row and len(row) > 1]
    runs: list[tuple[int, list[int]]] = [(0, [])]
    for place in mine:
        start = rows[place][version].start
        earlier = (run for run in runs if not run[1] or rows[run[1][-1]][version].start < start)
        weight, run = max(earlier, key=lambda run: run[0])
        runs.append((weight + len(rows[place]) + len(rows[place][version]), [*run, place]))
    return set(mine) - set(max(runs, key=lambda run: run[0])[1])


def _matched(start: list[Row], tables: Tables) -> list[Row]:
    """Average linkage, the surest first, among rows whose cells can be joined."""
    rows, numbers = dict(enumerate(start)), count(len(start))
    places = {(v, unit): n for n, row in rows.items() for v, cell in row.items() for unit in cell}
    near: dict[int, set[int]] = {number: set() for number in rows}
    queue = []
    for (v, w), table in tables.items():
        for i, j in np.argwhere(table >= _FILL).tolist():
            a, b = places[v, i], places[w, j]
            near[a].add(b)
            near[b].add(a)
            queue.append((-_likeness(rows[a], rows[b], tables), a, b))
    heapq.heapify(queue)
    while queue:
        loss, a, b = heapq.heappop(queue)
        if a not in rows or b not in rows or not (joined := _joined(rows[a], rows[b])):
            continue
        if -loss < (_GROW if rows[a].keys() & rows[b].keys() else _FILL):
            continue
        if -loss < _MOVE and any(_crosses(rows[a], rows[b], other) for other in rows.values()):
            continue
        del rows[a], rows[b]
        rows[new := next(numbers)] = joined
        near[new] = (near.pop(a) | near.pop(b)) & rows.keys()
        for other in near[new]:
            near[other].add(new)
            heapq.heappush(queue, (-_likeness(joined, rows[other], tables), other, new))
    return list(rows.values())


def _likeness(a: Row, b: Row, tables: Tables) -> float:
    """Over each pair of versions, how well the smaller cell is found in the larger."""
    found = []
    for v, w in product(a, b):
        if v != w:
            table = tables[v, w] if v < w else tables[w, v].T
            cells = table[a[v].start : a[v].stop, b[w].start : b[w].stop]
            found.append(cells.max(axis=int(len(a[v]) <= len(b[w]))).mean())
    return float(np.mean(found)) if found else 0.0


def _joined(a: Row, b: Row) -> Row | None:
    """Both as one row, unless that would leave a hole in a cell."""
    both = a | b
    for v in a.keys() & b.keys():
        both[v] = range(min(a[v].start, b[v].start), max(a[v].stop, b[v].stop))
        if len(both[v]) > len(a[v]) + len(b[v]):
            return None
    return both


def _crosses(a: Row, b: Row, other: Row) -> bool:
    """Whether `other` comes before one of them and after the other."""
    if len(other) < 2 or other is a or other is b:
        return False
    sides = [{row[v].start < other[v].start for v in row.keys() & other.keys()} for row in (a, b)]
    return all(sides) and not sides[0] & sides[1]


def _coarsened(rows: list[Row], tables: Tables, words: Sequence[np.ndarray]) -> list[Row]:
    """Runs that one version has alone become one row. Then a row joins a neighbour that has all its versions,
    if it is slight, or if the versions that lack it tell it within their cells of that neighbour.
    """
    sums = [np.concatenate([[0], np.cumsum(lengths)]) / lengths.sum() for lengths in words]

    def size(row: Row) -> float:
        return max(sums[v][cell.stop] - sums[v][cell.start] for v, cell in row.items())

    def belongs(row: Row, host: Row) -> bool:
        if not row.keys() <= host.keys() or not _joined(row, host):
            return False
        lacking = {v: cell for v, cell in host.items() if v not in row}
        return size(row) < 1 / _EPISODES or _likeness(row, lacking, tables) >= _TOLD_WITHIN

    rows = [row for row in rows if len(row) > 1] + [
        {v: run} for v in range(len(words)) for run in _runs([r[v] for r in rows if r.keys() == {v}])
    ]
    while True:
        columns = (sorted((r for r in rows if v in r), key=lambda r: r[v].start) for v in range(len(words)))
        beside = {(id(a), id(b)): (a, b) for column in columns for a, b in pairwise(column)}
        for a, b in sorted(beside.values(), key=lambda pair: size(pair[0]) + size(pair[1])):
            if belongs(a, b) or belongs(b, a):
                rows = [row for row in rows if row is not a and row is not b] + [_joined(a, b) or {}]
                break
        else:
            return rows


def _runs(cells: list[range]) -> list[range]:
    runs: list[range] = []
    for cell in sorted(cells, key=lambda cell: cell.start):
        runs.append(range(runs.pop().start, cell.stop) if runs and runs[-1].stop == cell.start else cell)
    return runs


def _ordered(rows: list[Row]) -> list[Row]:
    """Shared rows by the versions' vote, which the earlier version wins if tied; the rest after their own."""
    shared = sorted((row for row in rows if len(row) > 1), key=lambda row: (min(row), row[min(row)].start))
    votes = np.zeros((len(shared), len(shared)))
    for (i, a), (j, b) in combinations(enumerate(shared), 2):
        lead = sum(np.sign(b[v].start - a[v].start) * (1 + 0.1 / (v + 1)) for v in a.keys() & b.keys())
        votes[i, j], votes[j, i] = max(lead, 0), max(-lead, 0)
    order, waiting = [], list(range(len(shared)))
    while waiting:
        order.append(shared[waiting.pop(int(votes[np.ix_(waiting, waiting)].sum(axis=0).argmin()))])
    alone = [(v, cell) for row in rows if len(row) == 1 for v, cell in row.items()]
    for v, cell in sorted(alone, key=lambda one: (-one[0], one[1].start)):
        away = moved(order, v)
        before = [
            i for i, row in enumerate(order) if v in row and row[v].start < cell.start and i not in away
        ]
        order.insert(max(before, default=-1) + 1, {v: cell})
    return order
