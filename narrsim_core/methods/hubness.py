"""Hubness correction: some stories resemble everything, and would be the top hit too often."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.methods.base import Bundle, Scorer, remembered
from narrsim_core.store.cache import Arrays
from narrsim_core.stories import Story

NEIGHBOURS = 10


class Corrected(Scorer):
    """s(a, b) − (r(a) + r(b)) / 2, where r is a story's mean score with its ten nearest in the cohort.

    This is half of CSLS (Conneau and others, 2018). `uncorrected` gives s.
    """

    uncorrected: type[Scorer]

    @property
    def inner(self) -> Scorer:
        """The scorer being corrected."""
        return self.space.fitted(self.uncorrected, self.mask)

    def features(self, stories: Sequence[Story]) -> Bundle:
        def make() -> Bundle:
            features = self.inner.features(stories)
            return Bundle(features, self._hubness(stories, self.inner.against_cohort(features, len(stories))))

        return remembered(stories, (self.space.token, type(self), self.mask), make)

    def build_index(self) -> Bundle:
        return Bundle(self.inner.index, self._fit["hubness"])

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        return self.inner.scores(a.parts[0], b.parts[0]) - (a.parts[1][:, None] + b.parts[1]) / 2

    def backends(self) -> dict[str, str]:
        return self.inner.backends()

    def score_cohort(self) -> np.ndarray:
        hubness = self._fit["hubness"][self.space.cohort]
        return self._fit["cohort"] - (hubness[:, None] + hubness) / 2

    @property
    def _fit(self) -> Arrays:
        def fit() -> Arrays:
            stories = self.space.corpus.stories
            scores = self.inner.against_cohort(self.inner.index, len(stories)).astype(np.float32)
            return {"hubness": self._hubness(stories, scores), "cohort": scores[self.space.cohort]}

        key = self.space.key("neural", "hubness", type(self).__name__, self.mask)
        return self.once("fit", lambda: self.space.cache("features").arrays(key, fit))

    def _hubness(self, stories: Sequence[Story], scores: np.ndarray) -> np.ndarray:
        if scores.shape[1] <= 2 * NEIGHBOURS:  # Too few stories to tell a hub from a relative.
            return np.zeros(len(stories))
        others = np.where(self.space.same_text(stories), scores.min(axis=1, keepdims=True), scores)
        return np.sort(others, axis=1)[:, -NEIGHBOURS:].mean(axis=1, dtype=float)
