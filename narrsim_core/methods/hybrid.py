"""`hybrid`: the baseline plus the temporal residual."""

from typing import ClassVar

import numpy as np

from narrsim_core.methods.base import Blend, Method
from narrsim_core.methods.tfidf import Tfidf
from narrsim_core.methods.three_act import ThreeAct


class Residual(ThreeAct):
    """`three-act` − `orderless`."""

    def act_weights(self) -> np.ndarray:
        return super().act_weights() - self.acts**-2.0


class Hybrid(Blend):
    """`tfidf` + w × (`three-act` − `orderless`). The remakes' development families choose w = 1."""

    name = "hybrid"
    label = "Shared words, plus what their order adds"
    control = "tfidf"
    published = True
    weights: ClassVar = {"words": 1.0, "order": 1.0}
    grid = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)

    def parts(self) -> list[Method]:
        return [self.sibling(Tfidf), self.sibling(Residual)]
