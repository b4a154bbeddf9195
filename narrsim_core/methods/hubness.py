"""Hubness correction: some stories resemble everything, and would be the top hit too often."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.methods.base import Bundle, Scorer, remembered
from narrsim_core.store.cache import Arrays
from narrsim_core.stories import Story

NEIGHBOURS = 5
_FEWEST = 21  # With fewer stories, a hub cannot be told from a relative.


def hubness(scores: np.ndarray, excluded: np.ndarray) -> np.ndarray:
    """Each row's mean score with its `NEIGHBOURS` nearest columns that are not `excluded`.

    `scores` may be a stack of channels. Their sum then decides who is near, and each gets its own mean.
    """
    if scores.shape[-1] < _FEWEST:
        return np.zeros(scores.shape[:-1])
    total = np.where(excluded, -np.inf, scores.reshape(-1, *excluded.shape).sum(axis=0))
    nearest = np.argpartition(total, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
    return scores[..., np.arange(len(total))[:, None], nearest].mean(axis=-1, dtype=float)


def corrected(scores: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`scores` less the mean of the hubness `a` of each row and the hubness `b` of each column."""
    return scores - (a[..., :, None] + b[..., None, :]) / 2


class Corrected(Scorer):
    """s(a, b) − (r(a) + r(b)) / 2, where r is a story's `hubness` in the cohort.

    This is half of CSLS (Conneau and others, 2018). `uncorrected` gives s. A story's features are
    those for s, its r, and its s with each story of the cohort.
    """

    uncorrected: type[Scorer]

    @property
    def inner(self) -> Scorer:
        """The scorer being corrected."""
        return self.space.fitted(self.uncorrected, self.mask)

    def features(self, stories: Sequence[Story]) -> Bundle:
        def make() -> Bundle:
            features = self.inner.features(stories)
            return Bundle(features, *self._measure(stories, features).values())

        return remembered(stories, (self.space.token, type(self), self.mask), make)

    def build_index(self) -> Bundle:
        key = self.space.key("neural", "hubness", type(self).__name__, self.mask)
        index, stories = self.inner.index, self.space.corpus.stories
        fit = self.space.cache("features").arrays(key, lambda: self._measure(stories, index))
        return Bundle(index, fit["hubness"], fit["scores"])

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        return corrected(self.inner.scores(a.parts[0], b.parts[0]), a.parts[1], b.parts[1])

    def with_cohort(self, a: Bundle, rows: np.ndarray) -> np.ndarray:
        """`scores(a[rows], cohort)`, from what the features hold."""
        return corrected(a.parts[2][rows], a.parts[1][rows], self.index.parts[1][self.space.cohort])

    def backends(self) -> dict[str, str]:
        return self.inner.backends()

    def score_cohort(self) -> np.ndarray:
        return self.with_cohort(self.index, self.space.cohort)

    def score_strangers(self) -> np.ndarray:
        own = self.index.parts[2][self.space.cohort]
        strangers = self.inner.stranger_scores if self.inner.knows_its_corpus else own
        pull = hubness((own + strangers) / 2, ~self.space.unrelated)
        return corrected(strangers, pull, pull)

    def _measure(self, stories: Sequence[Story], features: object) -> Arrays:
        scores = self.inner.against_cohort(features, len(stories)).astype(np.float32)
        return {"hubness": hubness(scores, self.space.copies(stories)), "scores": scores}
