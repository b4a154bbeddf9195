"""`story-kernel`: the released predictions of Chaturvedi, Srivastava and Roth (2018)."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.methods.base import Method
from narrsim_core.stories import Corpus, Story

_UNAVAILABLE = (
    "story-kernel is a list of released predictions. It works only without a mask, in a study of the "
    "remake dataset's released queries, with predictionsStoryKernel.csv."
)


class StoryKernel(Method):
    """Scores 1 for a query's released top hit and has no opinion on the rest, so P@1 only."""

    name = "story-kernel"
    label = "The 2018 authors' released predictions"
    general = symmetric = False
    top_only = True
    predictions: tuple[tuple[str, str], ...] = ()

    def prepare_study(self, corpus: Corpus) -> None:
        self.predictions = tuple(
            pair for pair in (corpus.predictions or {}).items() if pair[1] in corpus.positions
        )

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        if not self.predictions or self.mask != "none":
            raise InputError(_UNAVAILABLE)
        return np.array([story.id for story in stories])

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        predicted = list(map(dict(self.predictions).get, a.tolist()))
        if None in predicted:
            raise InputError(_UNAVAILABLE)
        return (np.array(predicted)[:, None] == b).astype(float)

    def identity(self) -> object:
        return self.predictions
