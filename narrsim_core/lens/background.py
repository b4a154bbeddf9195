"""The average story, which is subtracted so that what all plot summaries share does not count."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from narrsim_core.encoders import FLOAT32
from narrsim_core.encoders.base import Encoder
from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.lens.inventory import DATA, entry_vectors
from narrsim_core.settings import DEFAULT_ENCODER
from narrsim_core.stories import Story

SHIPPED = DATA / "centre.npy"


def centre(encoder: Encoder) -> np.ndarray:
    """The shipped centre for the default encoder; for any other, the mean of the theme inventory.

    Neither depends on the stories being scored.
    """
    if encoder.name.removesuffix(FLOAT32) == DEFAULT_ENCODER:
        return _shipped()
    return entry_vectors(encoder, "themes").mean(axis=0)


def measure_centre(encoder: Encoder, stories: Sequence[Story]) -> np.ndarray:
    """The mean over `stories` of their mean masked sentence vector."""
    return np.mean(
        [rows.mean(axis=0) for rows in sentence_vectors(encoder, stories, "all", capitals=True)], axis=0
    )


@cache
def _shipped() -> np.ndarray:
    return np.load(SHIPPED)
