"""What a similarity method is: stories to features, and two sets of features to scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from narrsim_core.progress import batches
from narrsim_core.stories import Story

if TYPE_CHECKING:
    from narrsim_core.methods.space import Space

T = TypeVar("T")

# Anything with a row for each story, where `features[array of places]` selects rows.
Features = Any

_PAIRS_PER_BLOCK = 200_000


class Scorer(ABC):
    """One method under one mask, fitted (without labels) on the corpus of `space`."""

    def __init__(self, space: Space, mask: str) -> None:
        self.space = space
        self.mask = mask

    @abstractmethod
    def features(self, stories: Sequence[Story]) -> Features:
        """Features that can be scored against each other, and against `index`."""

    @abstractmethod
    def scores(self, a: Features, b: Features) -> np.ndarray:
        """A finite score for each story of `a` against each of `b`; higher is more alike."""

    def build_index(self) -> Features:
        """The corpus's own features. Override where there is a quicker way to them."""
        return self.features(self.space.corpus.stories)

    def backends(self) -> dict[str, str]:
        """The models behind the scores, by their role, as shown to the user."""
        return {}

    def vectors(self, stories: Sequence[Story]) -> np.ndarray | None:
        """One dense row a story, if this method has such a thing."""
        return None

    def candidates(self, a: Features) -> np.ndarray:
        """What the corpus is ranked by for `a`: scores less `handicap`, perhaps for a shortlist only."""
        return self.scores(a, self.index)

    @property
    def handicap(self) -> np.ndarray:
        """What each story of the corpus loses as a candidate."""
        return np.zeros(len(self.space.corpus))

    def build(self) -> tuple[Features, ...]:
        """Do all the work on the corpus now, so that a first query is quick."""
        return self.index, self.handicap, self.cohort_scores, self.stranger_scores

    @property
    def index(self) -> Features:
        """The corpus's features, built once."""
        return self.once("index", self.build_index)

    @property
    def cohort_scores(self) -> np.ndarray:
        """Every story of the space's cohort against every other."""
        return self.once("cohort scores", self.score_cohort)

    @property
    def stranger_scores(self) -> np.ndarray:
        """The same as if no story or relative of a pair were in the corpus, as is so for pasted stories."""
        return self.once("stranger scores", self.score_strangers)

    @cached_property
    def cohort(self) -> Features:
        """The features of the space's cohort."""
        places = self.space.cohort
        return self.index if len(places) == len(self.space.corpus) else self.index[places]

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed once for this scorer however many jobs ask."""
        return self.space.once((type(self), self.mask, name), make)

    def against_cohort(self, features: Features, count: int) -> np.ndarray:
        """The scores of `count` stories against the cohort, computed in blocks."""
        rows = np.arange(count)
        return np.vstack(
            [self.scores(features[rows[part]], self.cohort) for part in blocks(count, len(self.space.cohort))]
        )

    def score_cohort(self) -> np.ndarray:
        """Compute `cohort_scores`. Override where there is a quicker way to them."""
        return self.against_cohort(self.cohort, len(self.space.cohort))

    def score_strangers(self) -> np.ndarray:
        """Compute `stranger_scores`. Override where being in the corpus changes a score."""
        return self.cohort_scores


def remembered(stories: Sequence[Story], key: Hashable, make: Callable[[], T]) -> T:
    """`make()`, kept with a private one of `stories`: methods that share a part then compute it once."""
    keeper = next((story for story in stories if story.private), None)
    return keeper.derive((key, *(story.digest for story in stories)), make) if keeper else make()


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of `rows` small enough to score against `columns` stories at once."""
    return batches(rows, min(64, max(1, _PAIRS_PER_BLOCK // columns)), "Scoring pairs")


class Bundle:
    """Several kinds of features for the same stories."""

    def __init__(self, *parts: Features) -> None:
        self.parts = parts

    def __getitem__(self, places: np.ndarray) -> Bundle:
        return Bundle(*(part[places] for part in self.parts))
