"""`fusion`: words, passages, order and roles together."""

from collections.abc import Iterable
from typing import ClassVar

from narrsim_core.methods.base import Blend, Method
from narrsim_core.methods.dtw import Dtw
from narrsim_core.methods.lemma import Lemma
from narrsim_core.methods.passages import Passages
from narrsim_core.methods.roles import Roles


class Fusion(Blend):
    """Only `words` follows the mask. The other channels never see a name."""

    name = "fusion"
    label = "Words, passages, order and roles together"
    needs = ("encoder",)
    hubness = standardised = True
    # Chosen on the remakes' development queries and Tell-Me-Again; docs/methods.md has the procedure.
    weights: ClassVar = {"words": 0.35, "passages": 0.35, "order": 0.2, "roles": 0.1}

    def parts(self) -> list[Method]:
        return [self.sibling(Lemma), *(kind("all", self.settings) for kind in (Passages, Dtw, Roles))]

    def rivals(self, present: Iterable[Method]) -> list[str]:
        """The published study's best method, and its best without names."""
        masked = [str(other) for other in present if type(other) is Lemma and other.mask != "none"]
        return ["hybrid", *masked[:1]]
