"""Shortlist, then rerank: a costly method never scores every pair of a large corpus."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from narrsim_core.methods.base import Bundle, Features
from narrsim_core.methods.embedding import Embedding
from narrsim_core.methods.sentences import Ragged, SentenceScorer
from narrsim_core.stories import Story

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


class Shortlisted(SentenceScorer):
    """A costly method that leaves it to `embedding` to draw up its shortlist."""

    @abstractmethod
    def detail(self, stories: Sequence[Story], sentences: Ragged) -> Features:
        """The method's own features."""

    @abstractmethod
    def compare(self, a: Features, b: Features) -> np.ndarray:
        """Scores from those features."""

    @property
    def rough(self) -> Embedding:
        """The quick scorer."""
        return self.space.fitted(Embedding, self.mask)

    def describe(self, stories: Sequence[Story], sentences: Ragged) -> Bundle:
        return Bundle(self.detail(stories, sentences), self.rough.describe(stories, sentences))

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        return self.compare(a.parts[0], b.parts[0])

    def candidates(self, a: Bundle) -> np.ndarray:
        if len(self.space.corpus) <= SCORE_ALL_UP_TO:
            return super().candidates(a)
        return rerank(
            self.rough.candidates(a.parts[1]),
            lambda row, places: self.scores(a[row], self.index[places]) - self.handicap[places],
        )
