"""`passages`: does each part of one story turn up somewhere in the other?"""

from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.encoders.whitening import Ragged
from narrsim_core.methods.embedding import Embedding, SentenceMethod
from narrsim_core.stories import Story

CONTEXT = 0.4  # Two tellers seldom end their sentences in the same places.
_CELLS_PER_BLOCK = 4_000_000


class Passages(SentenceMethod):
    """Each sentence's best cosine in the other story, averaged, both ways.

    A sentence is read with `CONTEXT` of each of its neighbours.
    """

    name = "passages"
    label = "Each sentence's best match, in any order"
    rough = Embedding

    def describe(self, stories: Sequence[Story], sentences: Ragged) -> Ragged:
        return Ragged.from_parts([_in_context(rows) for rows in sentences.parts()])

    def score(self, a: Ragged, b: Ragged) -> np.ndarray:
        owners = np.repeat(np.arange(len(a)), np.diff(a.starts))
        forward = np.zeros((len(a), len(b)))
        backward = np.full((len(a), len(b.rows)), -1, np.float32)
        step = max(1, _CELLS_PER_BLOCK // len(b.rows))
        for start in range(0, len(a.rows), step):
            cosines, owned = a.rows[start : start + step] @ b.rows.T, owners[start : start + step]
            best = np.maximum.reduceat(cosines, b.starts[:-1], axis=1)
            for owner in range(owned[0], owned[-1] + 1):
                rows = slice(*np.searchsorted(owned, [owner, owner + 1]))
                forward[owner] += best[rows].sum(axis=0)
                np.maximum(backward[owner], cosines[rows].max(axis=0), out=backward[owner])
        back = np.add.reduceat(backward, b.starts[:-1], axis=1) / np.diff(b.starts)
        return (forward / np.diff(a.starts)[:, None] + back) / 2


def _in_context(rows: np.ndarray) -> np.ndarray:
    mixed = rows.copy()
    mixed[1:] += CONTEXT * rows[:-1]
    mixed[:-1] += CONTEXT * rows[1:]
    return unit(mixed)
