"""What a score means: its place among unrelated pairs of about the same lengths."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.methods.base import Features, Scorer
from narrsim_core.methods.space import Space
from narrsim_core.settings import Settings
from narrsim_core.stories import Story

FEWEST_PAIRS = 300
_NEAREST_SHARE, _NEAREST_LEAST = 0.04, 2000
_OUT_OF_RANGE = 2.0  # Times longer or shorter than the background's pairs.


@dataclass(frozen=True)
class Background:
    """Unrelated pairs of `space`'s cohort, as rows and columns of a scorer's `cohort_scores`.

    A story's relatives change the weights of its words. So the background's pairs are scored
    as `strangers` to the corpus to the degree that the pair being judged is: 0, ½ or 1.
    """

    space: Space
    rows: np.ndarray
    columns: np.ndarray
    strangers: float
    warnings: list[str]

    def scores(self, scorer: Scorer) -> np.ndarray:
        """Each pair's score."""
        own, others = (
            table[self.rows, self.columns] for table in (scorer.cohort_scores, scorer.stranger_scores)
        )
        return own + self.strangers * (others - own)

    def percentile(self, scorer: Scorer, score: float) -> float:
        """The share of these pairs that score lower."""
        return float(np.mean(self.scores(scorer) < score - 1e-9))

    def __str__(self) -> str:
        labelled = "unrelated" if self.space.corpus.families else "unlabelled"
        return (
            f"the {len(self.rows):,} {labelled} pairs closest in length in the corpus "
            f"“{self.space.corpus.name}”"
        )


def scale_space(space: Space) -> Space:
    """The space that gives a pair its scale: this one as plain text, or the demo's if it is too small."""
    return space.raw if len(_pairs(space.raw)[0]) >= FEWEST_PAIRS else _demo_space(space.settings)


def background(space: Space, a: Story, b: Story) -> Background:
    """The unrelated pairs whose shorter and longer story are nearest in length to this pair's."""
    scale, warnings = scale_space(space), []
    if scale is not space.raw:
        warnings.append(
            f"{space.corpus.name} has under {FEWEST_PAIRS} pairs from different families, too few for a "
            "percentile. The demo corpus is the background instead."
        )
    elif not scale.corpus.families:
        warnings.append(
            f"{space.corpus.name} has no family labels, so all its pairs are taken to be unrelated."
        )
    rows, columns, lengths = _pairs(scale)
    wanted = np.sort(_log_lengths([a, b]))
    distances = np.hypot(lengths[0] - wanted[0], lengths[1] - wanted[1])
    count = min(len(rows), max(_NEAREST_LEAST, int(_NEAREST_SHARE * len(rows))))
    nearest = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    usual = np.median(lengths[:, nearest], axis=1)
    if np.abs(usual - wanted).max() > np.log(_OUT_OF_RANGE):
        shorter, longer = np.exp(usual).round(-1)
        warnings.append(
            f"The background has few pairs of these lengths: its nearest have about {shorter:,.0f} and "
            f"{longer:,.0f} words. Percentiles are rough, and run high for longer texts. A corpus of texts "
            "like these would give a fairer scale."
        )
    strangers = (is_stranger(scale, a) + is_stranger(scale, b)) / 2
    return Background(scale, rows[nearest], columns[nearest], strangers, warnings)


def is_stranger(space: Space, story: Story) -> bool:
    """Whether `story` is neither one of the corpus's nor a copy of one that gives the scale."""
    return not (story.id in space.corpus.positions or space.copies([story]).any())


def features_of(scorer: Scorer, stories: Sequence[Story]) -> Features:
    """The features of any stories, taken from the index when all of them are the corpus's own."""
    corpus = scorer.space.corpus
    places = [corpus.positions.get(story.id) for story in stories]
    own = [
        place
        for place, story in zip(places, stories, strict=True)
        if place is not None and corpus.stories[place] == story
    ]
    return scorer.index[np.array(own)] if len(own) == len(stories) else scorer.features(stories)


def _pairs(space: Space) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    def find() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, columns = np.nonzero(np.triu(space.unrelated))
        lengths = _log_lengths(space.cohort_stories)
        return rows, columns, np.sort([lengths[rows], lengths[columns]], axis=0)

    return space.once("unrelated pairs", find)


def _log_lengths(stories: Sequence[Story]) -> np.ndarray:
    return np.log([max(story.words, 1) for story in stories])


@cache
def _demo_space(settings: Settings) -> Space:
    return Space(demo_corpus(), settings)
