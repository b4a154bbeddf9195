"""`plot-fusion`: `fusion`'s channels, and the plot model beside them."""

from typing import ClassVar

from narrsim_core.methods.base import Method
from narrsim_core.methods.fusion import Fusion
from narrsim_core.methods.plot import PlotEvidence


class PlotFusion(Fusion):
    """For finding versions of any kind, whether they keep the setting or not."""

    name = "plot-fusion"
    label = "Plot, words, passages, order and roles together"
    # Chosen on development data; docs/plot.md has the procedure.
    weights: ClassVar = {"words": 0.19, "passages": 0.19, "order": 0.11, "roles": 0.06, "plot": 0.45}

    def parts(self) -> list[Method]:
        return [*super().parts(), self.sibling(PlotEvidence)]

    def rivals(self, present: object) -> list[str]:
        """The same without the plot model."""
        return [self.masked(Fusion.name)]
