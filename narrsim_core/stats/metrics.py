"""Retrieval metrics. Their unit is the query: a study's figure is the mean of these values."""

import numpy as np


def locate(scores: np.ndarray, asked: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row of `scores`: the first relative's rank, the top hit, and that relative.

    A query is excluded by identity, and ties fall in corpus order.
    """
    rows, places = np.arange(len(asked)), np.arange(scores.shape[1])
    scores = np.maximum(scores.astype(float), -np.finfo(float).max)
    scores[rows, asked] = -np.inf
    match = np.where(groups[asked][:, None] == groups, scores, -np.inf).argmax(axis=1)
    best = scores[rows, match][:, None]
    ahead = (scores > best) | ((scores == best) & (places < match[:, None]))
    return np.column_stack([ahead.sum(axis=1) + 1, scores.argmax(axis=1), match])


def hit_at(ranks: np.ndarray, k: int) -> np.ndarray:
    """1 where a relative is among the top `k`. With k = 1 the mean is P@1."""
    return (ranks <= k).astype(float)


def reciprocal_rank(ranks: np.ndarray) -> np.ndarray:
    """1 / rank of the first relative. The mean is MRR."""
    return 1 / ranks
