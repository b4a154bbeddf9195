"""The few numbers that a verdict rests on, for many pairs at once."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.plot.chains import centred, chains, gaps, orders
from narrsim_core.plot.profile import Profile

Pair = tuple[Profile, Profile]

_MOST_ROWS, _FEWEST_COLUMNS, _MOST_COLUMNS = 32, 8, 48
_SHUFFLES = 12
_BAND = 0.2  # Of a story's length: how far a passage may drift and still be in its place.
_WORDS = 40, 6000  # The lengths that the models were fitted on. Others count as the nearest of these.
_PAIRS_AT_ONCE = 48


def measure(pairs: Sequence[Pair]) -> dict[str, np.ndarray]:
    """Each measure for each pair, the same in either order. docs/plot.md defines them."""
    pairs = [(a, b) if a.precedes(b) else (b, a) for a, b in pairs]
    shapes = [_shape(a, b) for a, b in pairs]
    queue = sorted(range(len(pairs)), key=shapes.__getitem__)  # Tables of one size waste no padding.
    passages = lru_cache(maxsize=2048)(Profile.passages)
    parts = []
    for start in range(0, len(queue), _PAIRS_AT_ONCE):
        some = [(*pairs[place], *shapes[place]) for place in queue[start : start + _PAIRS_AT_ONCE]]
        parts.append(_along([passages(a, n) @ passages(b, m).mT for a, b, n, m in some]))
    back = np.argsort(queue)
    return _overall(pairs) | {name: np.concatenate([part[name] for part in parts])[back] for name in parts[0]}


def _shape(short: Profile, long: Profile) -> tuple[int, int]:
    rows = min(len(short), _MOST_ROWS)
    return rows, min(len(long), max(2 * rows, _FEWEST_COLUMNS), _MOST_COLUMNS)


def _overall(pairs: Sequence[Pair]) -> dict[str, np.ndarray]:
    words = np.array(
        [sum(a.words[w] * b.words[w] for w in a.words.keys() & b.words.keys()) for a, b in pairs]
    )
    focus = np.array([a.focus + b.focus for a, b in pairs]) / 2
    return {
        "plot focus": focus[:, 0],
        "stock focus": focus[:, 1],
        "shorter": np.log(np.clip([min(a.lengths.sum(), b.lengths.sum()) for a, b in pairs], *_WORDS)),
        "gist": np.array([a.gist @ b.gist for a, b in pairs]),
        "topic": np.array([a.topic @ b.topic for a, b in pairs]),
        "details": np.array([a.details @ b.details for a, b in pairs]),
        "world": np.array([a.world @ b.world for a, b in pairs]),
        "words": np.sqrt(words.round(9)),  # A set's order, and so a sum's last digit, differs between runs.
    }


def _along(tables: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The measures that pair off passages, from cosines by (encoder, shorter story, longer story)."""
    _, rows, columns = np.array([table.shape for table in tables]).T
    stack = np.zeros((len(tables), rows.max(), columns.max(), 2, 2 + _SHUFFLES), np.float32)
    cells = []
    for layers, table in zip(stack, tables, strict=True):
        (_, height, width), gains = table.shape, centred(table)
        layers[:height, :width, :, 0] = table.transpose(1, 2, 0)
        layers[:height, :width, :, 1:] = gains[:, :, orders(width, _SHUFFLES)].transpose(1, 2, 0, 3)
        flat = gains.reshape(2, -1)
        spread = np.sqrt(np.vecdot(flat, flat) / (height * width))
        cells.append(
            [table.mean(axis=(1, 2)), table.max(axis=2).mean(axis=1), spread, flat @ _band(height, width)]
        )
    totals = chains(stack.transpose(1, 2, 0, 3, 4))
    found = dict(zip(("mean", "best", "spread", "in place"), np.array(cells).transpose(1, 0, 2), strict=True))
    found["chain"] = totals[..., 0] / rows[:, None]
    found["order"] = (totals[..., 1] - totals[..., 2:].mean(axis=-1)) / np.sqrt(rows)[:, None]
    return {"rows": np.log(rows), "columns": np.log(columns)} | {
        f"{encoder} {name}": values[:, place]
        for place, encoder in enumerate(("plot", "stock"))
        for name, values in found.items()
    }


@cache
def _band(rows: int, columns: int) -> np.ndarray:
    """A flat unit vector that is high where two passages lie equally far into their stories."""
    return unit(centred(np.exp(-((gaps(rows, columns) / _BAND) ** 2))).ravel()).astype(np.float32)
