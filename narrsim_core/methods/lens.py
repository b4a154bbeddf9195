"""`lens`, `lens-graph` and `lens-text`. None is fitted on the corpus that it scores.

With the local extractor and a local encoder, LENS always hides all names, so every mask gives the
same scores. The mask decides only what Ollama and Gemini are sent.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.methods.base import Method
from narrsim_core.stories import Story

if TYPE_CHECKING:
    from narrsim_core.lens.channels import Channels


class Lens(Method):
    """The cosine of the fused vectors."""

    name = "lens"
    label = "LENS: narrative graph and text"
    needs: tuple[str, ...] = ("encoder", "lens", "checkpoint")
    control: str | None = "lens-text"

    @cached_property
    def channels(self) -> Channels:
        """LENS under these settings. Only its users wait for its libraries."""
        from narrsim_core.lens.channels import Channels

        return Channels(self.settings, self.mask)

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.channels.fused(stories)

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        return unit(self.vectors(stories))

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b.T

    def backends(self) -> dict[str, str]:
        return self.channels.backends()

    def identity(self) -> object:
        return self.channels.identity()


class LensGraph(Lens):
    """The cosine of the graph vectors."""

    name = "lens-graph"
    label = "LENS: narrative graph alone"
    control = None

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.channels.graph(stories)

    def backends(self) -> dict[str, str]:
        return self.channels.graph_backends()


class LensText(Lens):
    """The cosine of the text vectors."""

    name = "lens-text"
    label = "LENS: text alone"
    needs = ("encoder", "lens")
    control = None

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.channels.text(stories)

    def backends(self) -> dict[str, str]:
        return self.channels.text_backends()
