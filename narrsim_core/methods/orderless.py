"""`orderless`: the control for `three-act`."""

import numpy as np

from narrsim_core.methods.lexicon import Bags, cosines
from narrsim_core.methods.three_act import ThreeAct


class Orderless(ThreeAct):
    """The mean cosine of every pair of acts: the same content without position."""

    def build_index(self) -> Bags:
        return self.space.fitted(ThreeAct, self.mask).index

    def scores(self, a: Bags, b: Bags) -> np.ndarray:
        return np.einsum("akbl->ab", cosines(a, b)) / self.acts**2
