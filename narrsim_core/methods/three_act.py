"""`three-act`: content in its place."""

import numpy as np

from narrsim_core.methods.lemma import Lemma
from narrsim_core.methods.lexicon import Bags, cosines
from narrsim_core.methods.space import Space


class ThreeAct(Lemma):
    """The mean cosine of matching acts, in the `lemma` space. `Settings.acts` sets their number."""

    def __init__(self, space: Space, mask: str) -> None:
        super().__init__(space, mask)
        self.acts = space.settings.acts

    def scores(self, a: Bags, b: Bags) -> np.ndarray:
        return np.einsum("akbk->ab", cosines(a, b)) / self.acts
