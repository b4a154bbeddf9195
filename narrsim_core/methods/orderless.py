"""`orderless`: the control for `three-act`."""

import numpy as np

from narrsim_core.methods.three_act import ThreeAct


class Orderless(ThreeAct):
    """The mean cosine of every pair of acts: the same content without position."""

    name = "orderless"
    label = "Shared words, any act with any"
    control = None
    ordered = False

    def act_weights(self) -> np.ndarray:
        return np.full((self.acts, self.acts), self.acts**-2.0)
