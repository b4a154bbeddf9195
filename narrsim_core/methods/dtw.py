"""`dtw`: do the same events come in the same order? And its control, `dtw-orderless`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.encoders.whitening import Ragged
from narrsim_core.methods.embedding import Embedding, SentenceMethod
from narrsim_core.stories import Story

EVENTS = 8
GAMMA = 0.05
_SPREAD = 0.5


@lru_cache(maxsize=256)
def pooling(sentences: int, events: int = EVENTS) -> np.ndarray:
    """Weights, by event and sentence: overlapping windows at even steps through the story."""
    gaps = (np.arange(sentences) + 0.5) / sentences - (np.arange(events)[:, None] + 0.5) / events
    return np.exp(-0.5 * (gaps * min(sentences, events) / _SPREAD) ** 2).astype(np.float32)


def align(cosines: np.ndarray) -> np.ndarray:
    """Soft-DTW (Cuturi and Blondel, 2017) over the first two axes, as a mean cosine.

    It is γ log Σ exp(total cosine / γ) over the monotonic paths, divided by a path's length. A
    diagonal step counts twice, so that all paths are equally long. The sum is taken outside the
    logarithm, where it is linear: 2 × `EVENTS` / γ is within a float's range.
    """
    rows, columns = cosines.shape[:2]
    above: list[np.ndarray | float] = [1.0, *[0.0] * columns]
    for gains in np.exp(cosines / GAMMA).astype(float):
        row: list[np.ndarray | float] = [0.0]
        for column, gain in enumerate(gains):
            row.append(gain * (above[column + 1] + row[column] + gain * above[column]))
        above = row
    return GAMMA * np.log(above[-1]) / (rows + columns)


class Dtw(SentenceMethod):
    """The soft monotonic alignment of two stories' `EVENTS` stretches."""

    name = "dtw"
    label = "Events, in the order they are told"
    rough = Embedding
    control: str | None = "dtw-orderless"
    ordered = True

    def describe(self, stories: Sequence[Story], sentences: Ragged) -> np.ndarray:
        return np.array([unit(pooling(len(rows)) @ rows) for rows in sentences.parts()])

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        cosines = a.reshape(-1, a.shape[2]) @ b.reshape(-1, b.shape[2]).T
        return self.aligned(cosines.reshape(len(a), EVENTS, len(b), EVENTS).transpose(1, 3, 0, 2).copy())

    def aligned(self, cosines: np.ndarray) -> np.ndarray:
        """Scores from cosines by (event of a, event of b, a, b)."""
        return align(cosines)


class DtwOrderless(Dtw):
    """The mean alignment over `EVENTS` orders, in which each event takes each place once.

    The orders are the rows of a Williams square, so each event also follows each other one once.
    Both stories are reordered in turn, which keeps the score symmetric.
    """

    name = "dtw-orderless"
    label = "Events, with their order shuffled"
    control = None
    ordered = False

    def aligned(self, cosines: np.ndarray) -> np.ndarray:
        steps = np.arange(EVENTS)
        zigzag = np.where(steps % 2, (steps + 1) // 2, -(steps // 2))
        orders = (zigzag + steps[:, None]) % EVENTS
        return np.mean([align(cosines.take(order, axis)) for order in orders for axis in (0, 1)], axis=0)
