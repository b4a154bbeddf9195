"""`story-kernel`: the released predictions of Chaturvedi, Srivastava and Roth (2018)."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.methods.base import Scorer
from narrsim_core.stories import Story


class StoryKernel(Scorer):
    """Scores 1 for a query's released top hit and has no opinion on the rest, so P@1 only."""

    def build_index(self) -> np.ndarray:
        if not self.space.corpus.predictions or self.mask != "none":
            self.features(())
        return np.arange(len(self.space.corpus))

    def features(self, stories: Sequence[Story]) -> NoReturn:
        raise InputError(
            "story-kernel is a list of released predictions. It works only without a mask, in a "
            "study of the remake dataset's released queries, with predictionsStoryKernel.csv."
        )

    def scores(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        corpus = self.space.corpus
        predicted = [(corpus.predictions or {}).get(corpus.stories[place].id) for place in a]
        if not all(hit in corpus.positions for hit in predicted):
            self.features(())
        return np.where(np.array([[corpus.positions[str(hit)]] for hit in predicted]) == b, 1.0, -np.inf)
