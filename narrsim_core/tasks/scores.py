"""Every story of a corpus against every other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.index.index import blocks
from narrsim_core.index.space import Space
from narrsim_core.methods import OneMethod

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_STORIES = 5000


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """`scores[i, j]` is the pair's own score, as Compare gives it, with no correction for hubness."""

    ids: list[str]
    scores: np.ndarray
    method: str
    backends: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim scores --json` prints."""
        return vars(self) | {"scores": self.scores.tolist()}

    def to_frame(self) -> DataFrame:
        """The matrix, with the ids as its index and its columns."""
        from pandas import DataFrame

        return DataFrame(self.scores, self.ids, self.ids).rename_axis("id")


def score_all(space: Space, method: OneMethod) -> ScoreTable:
    """Every pair, with no shortlist."""
    stories = space.corpus.stories
    if len(stories) > MOST_STORIES:
        raise InputError(
            f"A table of all pairs is limited to {MOST_STORIES:,} stories. Choose some with --where."
        )
    index = space.index(method)
    scores = np.vstack([index.scores(stories[part]) for part in blocks(len(stories), len(stories))])
    return ScoreTable([story.id for story in stories], scores, str(index.method), index.method.backends())
