"""`lens`, `lens-graph` and `lens-text`. None is fitted on the corpus that it scores.

With the local extractor and a local encoder, LENS always hides all names, so every mask gives the
same scores. The mask decides only what Ollama and Gemini are sent.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.lens.channels import Channels, fuse
from narrsim_core.methods.base import Scorer
from narrsim_core.stories import Story


class Lens(Scorer):
    """The cosine of the fused vectors."""

    @cached_property
    def channels(self) -> Channels:
        """LENS under this space's settings."""
        return Channels(self.space.settings, self.mask)

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return fuse(self.channels.graph(stories), self.channels.text(stories))

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        return unit(self.vectors(stories))

    def scores(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b.T

    def backends(self) -> dict[str, str]:
        return self.channels.backends()


class LensGraph(Lens):
    """The cosine of the graph vectors."""

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.channels.graph(stories)

    def backends(self) -> dict[str, str]:
        return self.channels.graph_backends()


class LensText(Lens):
    """The cosine of the text vectors."""

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.channels.text(stories)

    def backends(self) -> dict[str, str]:
        return self.channels.text_backends()
