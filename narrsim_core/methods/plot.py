"""`plot`: the probability that two stories share a plot. Beside it, its shortlist and `setting`."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.methods.base import Method
from narrsim_core.plot.model import backends, chance
from narrsim_core.plot.profile import Profile, profiles
from narrsim_core.plot.verdict import log_odds
from narrsim_core.stories import Story
from narrsim_core.text.document import Document


class ProfileMethod(Method):
    """A method on the shipped plot model. It learns nothing from the corpus and never sees a name."""

    needs = ("encoder",)
    blind = True

    def profiles(self, stories: Sequence[Story]) -> list[Profile]:
        """Each story's profile."""
        return profiles([Document.of(story) for story in stories])

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b.T

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.features(stories)

    def backends(self) -> dict[str, str]:
        return backends()


class Setting(ProfileMethod):
    """The cosine of what two stories are about."""

    name = "setting"
    label = "Setting and subject"

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        return np.array([profile.setting for profile in self.profiles(stories)])


class PlotLikeness(ProfileMethod):
    """The cosine of what happens in two stories, in any order."""

    name = "plot-likeness"
    label = "Plot, roughly and in any order"
    hubness = True

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        return np.array([profile.plot for profile in self.profiles(stories)])


class PlotEvidence(ProfileMethod):
    """The plot score as log odds, which can be added to other scores."""

    name = "plot-evidence"
    label = "Plot, as the weight of evidence"
    rough = PlotLikeness

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        return np.fromiter(self.profiles(stories), object)

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return log_odds([(x, y) for x in a for y in b])[:, 0].reshape(len(a), len(b))

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return PlotLikeness().features(stories)


class Plot(PlotEvidence):
    """The plot score of the verdict."""

    name = "plot"
    calibrated = True
    label = "Plot, whatever the setting"

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return chance(super().score(a, b))
