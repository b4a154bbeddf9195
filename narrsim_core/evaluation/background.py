"""What a score means: its place among unrelated pairs of about the same lengths."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.evaluation import reference
from narrsim_core.methods import Spec
from narrsim_core.methods.base import Features, Scorer
from narrsim_core.methods.space import Space
from narrsim_core.settings import Settings
from narrsim_core.stories import Story

FEWEST_PAIRS = 300
_NEAREST_SHARE, _NEAREST_LEAST = 0.04, 2000
_OUT_OF_RANGE = np.log(2)  # Twice or half as long as the background's pairs.


@dataclass(frozen=True)
class Background:
    """Unrelated pairs of about the lengths of the pair being judged.

    `gaps` is, for each pair, the log lengths of its shorter and longer story less those being judged.
    `own` is the corpus's own pairs, where these are the `reference` instead.
    """

    space: Space
    source: str
    gaps: np.ndarray
    scores: Callable[[Spec], np.ndarray]
    warnings: list[str]
    own: Background | None = None

    def of(self, spec: Spec) -> Background:
        """The background that holds scores for `spec`."""
        return self.own if self.own and not reference.covers(self.space.settings, spec) else self

    @property
    def outgrown(self) -> bool:
        """Whether the pair is so much longer than these that a high percentile says nothing."""
        return bool(np.median(self.gaps, axis=0).mean() < -_OUT_OF_RANGE)

    def percentile(self, spec: Spec, score: float) -> float:
        """The share of the pairs that score lower."""
        return float(np.mean(self.of(spec).scores(spec) < score - 1e-9))

    @property
    def cautions(self) -> list[str]:
        """`warnings`, and one if the pair's lengths are out of range."""
        usual = np.median(self.gaps, axis=0)
        if np.abs(usual).max() <= _OUT_OF_RANGE:
            return self.warnings
        return [
            *self.warnings,
            f"The background has few pairs as {'long' if -usual.min() > usual.max() else 'short'} as this "
            "one, so percentiles are rough, and run high for long texts. A corpus of texts like these "
            "would give a fairer scale.",
        ]

    def __str__(self) -> str:
        return f"the {len(self.gaps):,} {self.source}"


def scale_space(space: Space) -> Space:
    """The space that gives a pair its scale: this one as plain text, or the demo's if it is too small."""
    return space.raw if len(_pairs(space.raw)[0]) >= FEWEST_PAIRS else _demo_space(space.settings)


def background(space: Space, a: Story, b: Story) -> Background:
    """The unrelated pairs whose shorter and longer story are nearest in length to this pair's."""
    scale, warnings = scale_space(space), []
    corpus, wanted = scale.corpus, np.sort(_log_lengths([a, b]))
    if scale is not space.raw:
        warnings.append(
            f"{space.corpus.name} has under {FEWEST_PAIRS} pairs from different families, too few for a "
            "percentile. The demo corpus is the background instead."
        )
    elif not corpus.families:
        warnings.append(f"{corpus.name} has no family labels, so all its pairs are taken to be unrelated.")
    rows, columns, lengths = _pairs(scale)
    nearest, gaps = _nearest(lengths, wanted)
    strangers = is_stranger(scale, a) + is_stranger(scale, b)

    def scores(spec: Spec) -> np.ndarray:
        """Relatives change a story's word weights, so these pairs are strangers as far as that one is."""
        scorer, places = scale.scorer(spec), (rows[nearest], columns[nearest])
        own, others = scorer.cohort_scores[places], scorer.stranger_scores[places]
        return own + strangers / 2 * (others - own)

    labelled = "unrelated" if corpus.families else "unlabelled"
    source = f"{labelled} pairs closest in length in the corpus “{corpus.name}”"
    own = Background(scale, source, gaps, scores, warnings)
    return _referred(own, wanted, strangers) if strangers and corpus.digest == demo_corpus().digest else own


def _referred(own: Background, wanted: np.ndarray, strangers: int) -> Background:
    shipped = reference.shipped()
    alike = np.flatnonzero(shipped["strangers"] == strangers)
    nearest, gaps = _nearest(np.log(shipped["words"][:, alike]), wanted)
    kind = "real film plots" if strangers == 2 else "a real film plot and a demo story"
    too_uniform = (
        "With these settings the scale is the demo's own pairs, which real plots often outscore by chance. "
        "For a fair one, choose the remakes or a corpus of your own."
    )
    return Background(
        own.space,
        f"unrelated pairs of {kind} closest in length, as scored with the corpus “demo”",
        gaps,
        lambda spec: shipped[reference.column(spec)][alike[nearest]].astype(float),
        own.warnings,
        replace(own, warnings=[*own.warnings, too_uniform]),
    )


def _nearest(lengths: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distances = np.hypot(lengths[0] - wanted[0], lengths[1] - wanted[1])
    count = min(len(distances), max(_NEAREST_LEAST, int(_NEAREST_SHARE * len(distances))))
    nearest = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return nearest, lengths[:, nearest].T - wanted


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
