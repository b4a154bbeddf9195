"""`tfidf`: the baseline."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from narrsim_core.methods.base import Scorer
from narrsim_core.methods.lexicon import Bags, Lexicon, cosines
from narrsim_core.stories import Story


class Tfidf(Scorer):
    """The cosine of word and bigram TF-IDF over the whole text."""

    vocabulary = Lexicon
    acts = 1

    @property
    def lexicon(self) -> Lexicon:
        """The fitted vocabulary, shared by every method that counts the same words."""
        return self.space.fitted(self.vocabulary, self.mask)

    def build_index(self) -> Bags:
        return self.lexicon.index(self.acts)

    def features(self, stories: Sequence[Story]) -> Bags:
        return self.lexicon.bags(stories, self.acts)

    def scores(self, a: Bags, b: Bags) -> np.ndarray:
        return cosines(a, b)[:, 0, :, 0]

    def score_strangers(self) -> np.ndarray:
        groups = self.space.groups
        kin = sparse.csr_array(groups[self.space.cohort, None] == groups, dtype=float)
        strangers = self.lexicon.as_strangers(self.cohort, kin)
        return self.scores(strangers, strangers)
