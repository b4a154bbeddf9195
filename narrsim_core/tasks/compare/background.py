"""What a score means: its place among unrelated pairs of about the same lengths."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.methods.base import Method
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.tasks.compare import reference
from narrsim_core.text.language import language
from narrsim_core.text.layout import is_script

FEWEST_PAIRS = 300
_NEAREST_SHARE, _NEAREST_LEAST = 0.04, 2000
_OUT_OF_RANGE = np.log(2)  # Twice or half as long as the background's pairs.
_FEW_PAIRS = 100
_KIND_SAMPLE, _RARE_KIND = 40, 0.2
_TOO_UNIFORM = (
    "With these settings the scale is the demo's own pairs, which real plots often outscore by chance. "
    "For a fair one, choose the remakes or a corpus of your own."
)


@dataclass(frozen=True)
class Background:
    """Unrelated pairs of about the lengths of the pair being judged.

    `own` is the corpus's own pairs, where these are the `reference` instead.
    """

    space: Space
    source: str
    scale: Callable[[Method], Scale]
    warnings: list[str]
    own: Background | None = None

    def of(self, method: Method) -> Background:
        """The background that holds scores for `method`."""
        return self.own if self.own and not reference.covers(method) else self

    def percentile(self, method: Method, score: float) -> float:
        """The share of the pairs that score lower."""
        return self.of(method).scale(method).percentile(score)

    def __str__(self) -> str:
        return self.source


def scale_space(space: Space) -> Space:
    """The space that gives a pair its scale: this one, or the demo's if it is too small."""
    return space if len(space.pairs[0]) >= FEWEST_PAIRS else _demo_space(space.settings)


def background(space: Space, a: Story, b: Story) -> Background:
    """The unrelated pairs whose shorter and longer story are nearest in length to this pair's."""
    scale, warnings = scale_space(space), []
    corpus, wanted = scale.corpus, np.sort(np.log([max(story.words, 1) for story in (a, b)]))
    if scale is not space:
        warnings.append(
            f"{space.corpus.name} has under {FEWEST_PAIRS} pairs from different families, too few for a "
            "percentile. The demo corpus is the background instead."
        )
    elif not corpus.families:
        warnings.append(
            f"{corpus.name} has no family labels, so its pairs are taken to be unrelated unless they stand "
            "far out. Loose retellings among them make percentiles run low."
        )
    rows, columns, lengths = scale.pairs
    nearest, gaps = _nearest(lengths, wanted)
    unseen = scale.is_unseen(a) + scale.is_unseen(b)

    def scores(method: Method) -> Scale:
        """Relatives change a story's word weights, so these pairs are unseen as far as that one is."""
        index, places = scale.index(method), (rows[nearest], columns[nearest])
        own, others = index.sample_scores[places], index.unseen_scores(scale.groups)[places]
        found = Scale(own + unseen / 2 * (others - own))
        return found if corpus.families else found.without_outliers()

    labelled = "unrelated" if corpus.families else "unlabelled"
    source = f"the {len(nearest):,} {labelled} pairs closest in length in the corpus “{corpus.name}”"
    warnings += _out_of_domain(scale, a, b)
    own = Background(scale, source, scores, warnings + _rough(gaps))
    if not unseen or corpus.digest != demo_corpus().digest:
        return own

    shipped = reference.shipped()
    alike = np.flatnonzero(shipped["unseen"] == unseen)
    chosen, gaps = _nearest(np.log(shipped["words"][:, alike]), wanted)
    kind = "real film plots" if unseen == 2 else "a real film plot and a demo story"
    return Background(
        scale,
        f"the {len(chosen):,} unrelated pairs of {kind} closest in length, as scored with the corpus “demo”",
        lambda method: Scale(shipped[reference.column(method)][alike[chosen]]),
        warnings + _rough(gaps),
        replace(own, warnings=[*own.warnings, _TOO_UNIFORM]),
    )


def _nearest(lengths: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest pairs, and the log lengths of each one's two stories less those `wanted`."""
    distances = np.hypot(lengths[0] - wanted[0], lengths[1] - wanted[1])
    count = min(len(distances), max(_NEAREST_LEAST, int(_NEAREST_SHARE * len(distances))))
    nearest = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return nearest, lengths[:, nearest].T - wanted


def _rough(gaps: np.ndarray) -> list[str]:
    too_long = np.median(gaps, axis=0).mean() < -_OUT_OF_RANGE
    if not too_long and np.sum(np.abs(gaps).max(axis=1) <= _OUT_OF_RANGE) >= _FEW_PAIRS:
        return []
    bias = ", and run high" if np.median(gaps, axis=0).mean() < 0 else ""
    return [
        f"The background has few pairs of these lengths, so percentiles are rough{bias}. A corpus of texts "
        "like these would give a fairer scale."
    ]


def _out_of_domain(space: Space, a: Story, b: Story) -> list[str]:
    """A warning if both stories are what few of the corpus's are: any two such texts look alike."""
    sample = space.sample[:: max(1, len(space.texts.sample) // _KIND_SAMPLE)]
    for name, kind, usual in (("texts in this language", language, "en"), ("scripts", is_script, False)):
        if (
            usual != (shared := kind(a)) == kind(b)
            and np.mean([kind(s) == shared for s in sample]) < _RARE_KIND
        ):
            return [f"The corpus has few {name}, so any two of them get high percentiles, related or not."]
    return []


@cache
def _demo_space(settings: Settings) -> Space:
    return Space(demo_corpus(), settings)
