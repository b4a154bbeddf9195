"""`hybrid`: the baseline plus the temporal residual."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.methods.base import Bundle, Scorer
from narrsim_core.methods.lexicon import cosines
from narrsim_core.methods.orderless import Orderless
from narrsim_core.methods.tfidf import Tfidf
from narrsim_core.methods.three_act import ThreeAct
from narrsim_core.stories import Story

WEIGHTS = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
DEFAULT_WEIGHT = 1.0  # The choice of the remakes' development families.


class Hybrid(Scorer):
    """`tfidf` + w × (`three-act` − `orderless`)."""

    @property
    def _parts(self) -> list[Tfidf]:
        return [self.space.fitted(kind, self.mask) for kind in (Tfidf, ThreeAct)]

    def build_index(self) -> Bundle:
        return Bundle(*(part.index for part in self._parts))

    def features(self, stories: Sequence[Story]) -> Bundle:
        return Bundle(*(part.features(stories) for part in self._parts))

    def terms(self, a: Bundle, b: Bundle) -> tuple[np.ndarray, np.ndarray]:
        """The baseline and the temporal residual, which the weight multiplies."""
        words, acts = (cosines(mine, theirs) for mine, theirs in zip(a.parts, b.parts, strict=True))
        count = self.space.settings.acts
        return words[:, 0, :, 0], np.einsum("akbk->ab", acts) / count - np.einsum("akbl->ab", acts) / count**2

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        baseline, residual = self.terms(a, b)
        return baseline + DEFAULT_WEIGHT * residual

    def score_strangers(self) -> np.ndarray:
        kinds = (Tfidf, ThreeAct, Orderless)
        baseline, in_place, anywhere = (self.space.fitted(kind, self.mask).stranger_scores for kind in kinds)
        return baseline + DEFAULT_WEIGHT * (in_place - anywhere)
