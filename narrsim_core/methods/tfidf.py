"""`tfidf`: the baseline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from narrsim_core.methods.base import Fitting, Method
from narrsim_core.stories import Story
from narrsim_core.text.document import View

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from narrsim_core.encoders.lexicon import Bags


class Tfidf(Method):
    """The cosine of word and bigram TF-IDF over the whole text."""

    name = "tfidf"
    label = "Shared words"
    published = True

    @property
    def acts(self) -> int:
        """The blocks that a story is cut into."""
        return 1

    @staticmethod
    def units(view: View) -> list[str]:
        """The text to count, in the pieces that acts are made of."""
        return [view.text]

    def fit(self, corpus: Fitting) -> None:
        from narrsim_core.encoders.lexicon import Lexicon, numbered  # A cached study needs no SciPy.

        name = (self.units.__qualname__, self.mask, self.tagged)
        self.lexicon = corpus.once(
            name, lambda: Lexicon(corpus.stored(name, lambda: numbered(self._texts(corpus.stories), {})))
        )

    def corpus_features(self) -> Bags:
        return self.lexicon.own(self.acts)

    def features(self, stories: Sequence[Story]) -> Bags:
        return self.lexicon.bags(self._texts(stories), self.acts)

    def as_unseen(self, features: Bags, kin: csr_array) -> Bags:
        return self.lexicon.as_unseen(features, kin)

    def score(self, a: Bags, b: Bags) -> np.ndarray:
        return a.cosines(b)[:, 0, :, 0]

    def explain(self, a: Story, b: Story) -> dict[str, float]:
        return self.lexicon.shared_terms(self._texts([a, b]))

    def _texts(self, stories: Sequence[Story]) -> Iterator[list[str]]:
        return map(self.units, self.views(stories))
