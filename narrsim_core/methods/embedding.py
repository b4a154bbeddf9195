"""`embedding`: one vector for the whole story, with none of it cut off."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.methods.sentences import Ragged, SentenceScorer
from narrsim_core.stories import Story


class Embedding(SentenceScorer):
    """The cosine of the means of two stories' sentence vectors."""

    def describe(self, stories: Sequence[Story], sentences: Ragged) -> np.ndarray:
        return unit(np.add.reduceat(sentences.rows, sentences.starts[:-1]))

    def scores(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b.T

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.features(stories)
