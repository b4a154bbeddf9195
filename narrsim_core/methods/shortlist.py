"""Shortlist, then rerank: a costly method never scores every pair of a large corpus."""

from collections.abc import Callable, Sequence

import numpy as np

from narrsim_core.methods.base import Bundle
from narrsim_core.methods.embedding import Embedding
from narrsim_core.methods.hubness import Corrected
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


class Shortlisted(Corrected):
    """A corrected method that leaves it to `embedding` to draw up its shortlist."""

    @property
    def rough(self) -> Embedding:
        """The quick scorer."""
        return self.space.fitted(Embedding, self.mask)

    def features(self, stories: Sequence[Story]) -> Bundle:
        return Bundle(*super().features(stories).parts, self.rough.features(stories))

    def build_index(self) -> Bundle:
        return Bundle(*super().build_index().parts, self.rough.index)

    def candidates(self, a: Bundle) -> np.ndarray:
        if len(self.space.corpus) <= SCORE_ALL_UP_TO:
            return super().candidates(a)
        return rerank(
            self.rough.candidates(a.parts[-1]), lambda row, places: self.scores(a[row], self.index[places])
        )
