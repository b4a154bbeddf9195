"""`three-act`: content in its place."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from narrsim_core.methods.base import FIRST, SECOND
from narrsim_core.methods.lemma import Lemma
from narrsim_core.stories import Story

if TYPE_CHECKING:
    from narrsim_core.encoders.lexicon import Bags


class ThreeAct(Lemma):
    """The mean cosine of matching acts, in the `lemma` space. `Settings.acts` sets their number."""

    name = "three-act"
    label = "Shared words, act by act"
    control: str | None = "orderless"
    ordered = True

    @property
    def acts(self) -> int:
        return self.settings.acts

    def act_weights(self) -> np.ndarray:
        """What each act of one story counts with each act of the other."""
        return np.eye(self.acts) / self.acts

    def score(self, a: Bags, b: Bags) -> np.ndarray:
        return np.einsum("akbl,kl->ab", a.cosines(b), self.act_weights())

    def act_cosines(self, a: Story, b: Story) -> np.ndarray:
        """The cosine of each act of `a` with each act of `b`."""
        both = self.features([a, b])
        return both[FIRST].cosines(both[SECOND])[0, :, 0, :]

    def explain(self, a: Story, b: Story) -> dict[str, float]:
        parts = np.ndenumerate(self.act_cosines(a, b) * self.act_weights())
        return {f"act {i + 1} with act {j + 1}": float(part) for (i, j), part in parts if part}

    def identity(self) -> object:
        return self.acts
