"""Shortlist, then rerank: a costly method never scores every pair of a large corpus."""

from collections.abc import Callable

import numpy as np

SCORE_ALL_UP_TO = 1000
SHORTLIST = 100


def rerank(
    rough: np.ndarray, exact: Callable[[np.ndarray, np.ndarray], np.ndarray], among: np.ndarray | None = None
) -> np.ndarray:
    """Each row's best by `rough`, `among` some places, get `exact(row, places)`; the rest follow."""
    result = rough.astype(float)
    among = np.arange(rough.shape[1]) if among is None else among
    for row, scores in enumerate(result):
        places = np.sort(among[np.argpartition(-scores[among], min(SHORTLIST, len(among) - 1))[:SHORTLIST]])
        found = exact(np.array([row]), places)[0]
        scores += found.min() - scores.max() - 1
        scores[places] = found
    return result
