"""Which stories are asked about, and which of them may be used for tuning."""

import math
from dataclasses import dataclass

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.settings import SEED
from narrsim_core.stats.resampling import BOOTSTRAP, RANDOMIZATIONS
from narrsim_core.stories import Corpus

SPLITS = {"pilot": "Hold out a fifth of the families for tuning", "all": "Query every story with a relative"}
_TEST_SHARE = 0.8
_MOST_DRAWS = 10_000_000


@dataclass(frozen=True)
class Design:
    """A study's split and resampling. `seed` drives both."""

    split: str = "pilot"
    seed: int = SEED
    bootstrap: int = BOOTSTRAP
    randomizations: int = RANDOMIZATIONS

    def __post_init__(self) -> None:
        if self.split not in SPLITS:
            raise InputError(f"There is no split “{self.split}”. Choose from {', '.join(SPLITS)}.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be 0 to {2**32 - 1}, not {self.seed}.")
        for name, draws in (("bootstrap", self.bootstrap), ("randomizations", self.randomizations)):
            if not 1 <= draws <= _MOST_DRAWS:
                raise InputError(f"{name} must be 1 to {_MOST_DRAWS:,}, not {draws}.")


@dataclass(frozen=True)
class Queries:
    """Places in the corpus. No family has queries in both."""

    dev: np.ndarray
    test: np.ndarray


def split_queries(corpus: Corpus, design: Design) -> Queries:
    """The pilot's split, which equals scikit-learn's `GroupShuffleSplit(test_size=0.8)`, or all."""
    _check_labels(corpus)
    released = corpus.queries if design.split == "pilot" else None
    places = [corpus.positions[name] for name in released or corpus.positions if name in corpus.positions]
    families = {place: str(corpus.stories[place].family) for place in places if _has_relative(corpus, place)}
    asked = np.array(list(families), dtype=int)
    if not len(asked):
        raise InputError(f"No released query of {corpus.name} has a relative. Use the split “all”.")
    if design.split == "all":
        return Queries(asked[:0], asked)
    labels = sorted(set(families.values()))
    if all(label.isdecimal() and len(label) < 100 for label in labels):
        labels.sort(key=int)
    drawn = np.random.RandomState(design.seed).permutation(len(labels))
    tested = {labels[index] for index in drawn[: math.ceil(_TEST_SHARE * len(labels))]}
    is_test = np.array([family in tested for family in families.values()])
    return Queries(asked[~is_test], asked[is_test])


def _has_relative(corpus: Corpus, place: int) -> bool:
    family = corpus.stories[place].family
    return family is not None and corpus.families[family] > 1


def _check_labels(corpus: Corpus) -> None:
    still = "Search, Compare and the graph work without them."
    if not corpus.families:
        raise InputError(
            f"{corpus.name} has no family labels, and a study needs them to know a right answer. "
            f"Add a column that says which stories belong together. {still}"
        )
    if max(corpus.families.values()) < 2:
        raise InputError(
            f"No family of {corpus.name} has two stories, so no query has a right answer. {still}"
        )
    if max(corpus.families.values()) == len(corpus):
        raise InputError(
            f"Every story of {corpus.name} is in one family, so every answer would be right. "
            "A study needs stories from other families too."
        )
