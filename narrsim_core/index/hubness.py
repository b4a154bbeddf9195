"""Hubness correction: some stories resemble everything, and would be the top hit too often.

It applies to rankings only. A pair's own score must not fall because the corpus holds its relatives.
"""

import numpy as np

NEIGHBOURS = 5
_ROUNDS = 2
_FEWEST = 21  # With fewer stories, a hub cannot be told from a relative.
_QUIET, _HEADROOM = 0.1, 2.0


def handicaps(scores: np.ndarray, copies: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """What each story's scores lose in a ranking, from its row of `scores` against the stories at `sample`.

    A round of CSLS (Conneau and others, 2018) takes half the mean score with the `NEIGHBOURS` nearest
    from both sides of every pair. So that near-duplicates are not buried, no handicap exceeds that of a
    quiet story, at the lowest tenth, by more than two of its standard deviations. The median is zero.
    """
    found = np.zeros(len(scores), np.float32)
    if len(sample) < _FEWEST:
        return found
    others = np.where(copies, scores.min(axis=1, keepdims=True), scores)
    for _ in range(_ROUNDS):
        nearest = np.partition(others - found[sample], -NEIGHBOURS)[:, -NEIGHBOURS:]
        found = (found + nearest.mean(axis=1)) / 2
    ceiling = np.quantile(found, _QUIET) + _HEADROOM * np.quantile(others.std(axis=1), _QUIET)
    found = np.minimum(found, ceiling)
    return found - np.median(found)
