"""Shortlist, then rerank: a costly method never scores every pair of a large corpus."""

from collections.abc import Callable

import numpy as np

SCORE_ALL_UP_TO = 1000
SHORTLIST = 100


def rerank(rough: np.ndarray, exact: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """Each row's best by `rough` get `exact(row, places)`; the rest follow in `rough`'s order."""
    result = rough.astype(float)
    for row, scores in enumerate(result):
        places = np.sort(np.argpartition(-scores, SHORTLIST)[:SHORTLIST])
        found = exact(np.array([row]), places)[0]
        scores += found.min() - scores.max() - 1
        scores[places] = found
    return result
