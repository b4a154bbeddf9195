"""The few numbers that a verdict rests on, for many pairs at once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from narrsim_core.plot.chains import centred, chains, orders
from narrsim_core.plot.profile import Profile

Pair = tuple[Profile, Profile]

_MOST_ROWS, _FEWEST_COLUMNS, _MOST_COLUMNS = 32, 8, 48
_SHUFFLES = 24
_STEADY = 0.01  # Added to the shuffles' deviation, which is 0 for a story of one sentence.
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
    sizes = np.log(np.sort([(a.lengths.sum(), b.lengths.sum()) for a, b in pairs]).clip(*_WORDS))
    words = np.array(
        [sum(a.words[w] * b.words[w] for w in a.words.keys() & b.words.keys()) for a, b in pairs]
    )
    return {
        "shorter": sizes[:, 0],
        "longer": sizes[:, 1],
        "plot likeness": np.array([a.plot @ b.plot for a, b in pairs]),
        "setting likeness": np.array([a.setting @ b.setting for a, b in pairs]),
        "details": np.array([a.details @ b.details for a, b in pairs]),
        "words": words.round(9),  # A set's order, and so a sum's last digit, differs between processes.
        "root of words": np.sqrt(words.round(9)),
    }


def _along(tables: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The measures that pair off passages, from cosines by (encoder, shorter story, longer story)."""
    _, rows, columns = np.array([table.shape for table in tables]).T
    stack = np.zeros((len(tables), rows.max(), columns.max(), 3 + _SHUFFLES), np.float32)
    matches = []
    for layers, (plot, setting) in zip(stack, tables, strict=True):
        layers = layers[: plot.shape[0], : plot.shape[1]]
        layers[..., 0], layers[..., 1] = plot, setting
        layers[..., 2:] = centred(plot)[:, orders(plot.shape[1], _SHUFFLES)]
        matches.append((plot.max(axis=0).mean() + plot.max(axis=1).mean()) / 2)
    totals = chains(stack.transpose(1, 2, 0, 3)).astype(float)
    told, shuffled = totals[:, 2], totals[:, 3:]
    return {
        "best matches": np.array(matches),
        "plot chain": totals[:, 0] / rows,
        "setting chain": totals[:, 1] / rows,
        "centred chain": told / np.sqrt(rows),
        "chain z": (told - shuffled.mean(axis=1)) / (shuffled.std(axis=1) + _STEADY),
    }
