"""`plot`: the probability that two stories share a plot. Beside it, its shortlist and `setting`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from narrsim_core.methods.base import Method
from narrsim_core.plot.model import backends, chance, shipped
from narrsim_core.plot.profile import Profile, profiles
from narrsim_core.plot.verdict import log_odds
from narrsim_core.progress import batches
from narrsim_core.stories import Story
from narrsim_core.text.document import Document

_AT_ONCE, _REMEMBERED = 500, 1500  # Profiles. One holds two vectors for each sentence.


class Profiles:
    """Stories' profiles, made when they are needed, so that a large corpus is never held whole."""

    def __init__(self, stories: Sequence[Story], memo: dict[int, Profile], places: np.ndarray) -> None:
        self._stories, self._memo, self._places = stories, memo, places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, places: np.ndarray) -> Profiles:
        return Profiles(self._stories, self._memo, self._places[places])

    def blocks(self) -> Iterator[list[Profile]]:
        """The profiles, a few hundred at a time."""
        for start in range(0, len(self), _AT_ONCE):
            places, known = self._places[start : start + _AT_ONCE].tolist(), self._memo.copy()
            new = [place for place in places if place not in known]
            known |= zip(new, profiles([Document.of(self._stories[place]) for place in new]), strict=True)
            if len(known) > _REMEMBERED:
                self._memo.clear()
            self._memo.update((place, known[place]) for place in places)
            yield [known[place] for place in places]


class ProfileMethod(Method):
    """A method on the shipped plot model. It learns nothing from the corpus and never sees a name."""

    needs = ("encoder",)
    blind = True

    def backends(self) -> dict[str, str]:
        return backends()

    @cached_property
    def key(self) -> Hashable:
        """The same under every mask."""
        return type(self)


class VectorMethod(ProfileMethod):
    """The cosine of one vector of two profiles."""

    part: str

    def features(self, stories: Sequence[Story]) -> np.ndarray:
        blocks = (stories[part] for part in batches(len(stories), _AT_ONCE, "Reading plots"))
        found = (profile for block in blocks for profile in profiles([*map(Document.of, block)]))
        return np.array([getattr(profile, self.part) for profile in found], np.float32)

    def corpus_features(self) -> np.ndarray:
        name = (self.part, shipped().reader.encoder.identity)
        return self.corpus.stored(name, lambda: {"rows": self.features(self.corpus.stories)})["rows"]

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b.T

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.features(stories)


class Setting(VectorMethod):
    """The cosine of two stories' worlds and subjects."""

    name = part = "setting"
    label = "Setting and subject"


class PlotLikeness(VectorMethod):
    """The cosine of what happens in two stories, in any order."""

    name, part = "plot-likeness", "plot"
    label = "Plot, roughly and in any order"
    hubness = True


class PlotEvidence(ProfileMethod):
    """The plot score as log odds, which can be added to other scores."""

    name = "plot-evidence"
    label = "Plot, as the weight of evidence"
    rough = PlotLikeness

    def features(self, stories: Sequence[Story]) -> Profiles:
        return Profiles(stories, {}, np.arange(len(stories)))

    def score(self, a: Profiles, b: Profiles) -> np.ndarray:
        return np.block(
            [
                [log_odds(list(product(mine, theirs)))[:, 0].reshape(len(mine), -1) for theirs in b.blocks()]
                for mine in a.blocks()
            ]
        )

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return PlotLikeness().features(stories)


class Plot(PlotEvidence):
    """The plot score of the verdict."""

    name = "plot"
    calibrated = True
    label = "Plot, whatever the setting"

    def score(self, a: Profiles, b: Profiles) -> np.ndarray:
        return chance(super().score(a, b))
