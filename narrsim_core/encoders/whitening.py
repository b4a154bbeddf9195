"""Sentence vectors with the corpus's common voice taken out: the input of every neural method."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.store.cache import Arrays

# Halfway between centring (0) and full whitening (0.5), which both did worse on development data.
_WHITENING = 0.25
_FLOOR = 0.1  # Of the mean variance: keeps faint directions from being blown up.


@dataclass(frozen=True)
class Ragged:
    """The rows of several stories in one array; story i has `rows[starts[i]:starts[i + 1]]`."""

    rows: np.ndarray
    starts: np.ndarray

    @classmethod
    def from_parts(cls, parts: Sequence[np.ndarray]) -> Ragged:
        """One array from each story's own."""
        return cls(np.concatenate(parts), np.cumsum([0, *map(len, parts)]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, places: np.ndarray) -> Ragged:
        return Ragged.from_parts([self.part(place) for place in places])

    def part(self, place: int) -> np.ndarray:
        """One story's rows."""
        return self.rows[self.starts[place] : self.starts[place + 1]]

    def parts(self) -> list[np.ndarray]:
        """Every story's rows."""
        return [self.part(place) for place in range(len(self))]


def fit_whitening(vectors: Sequence[np.ndarray], sample: np.ndarray) -> Arrays:
    """A centre and a matrix from the stories at `sample`, with every story's whitened rows."""
    rows = np.concatenate([vectors[place] for place in sample])
    centre = rows.mean(axis=0)
    variances, axes = np.linalg.eigh((rows - centre).T @ (rows - centre) / len(rows))
    scale = (np.maximum(variances, 0) + _FLOOR * variances.mean() + 1e-9) ** -_WHITENING
    fit = {"centre": centre, "matrix": ((axes * scale) @ axes.T).astype(np.float32)}
    return fit | vars(whitened(vectors, fit))


def whitened(vectors: Sequence[np.ndarray], fit: Arrays) -> Ragged:
    """A unit row for each sentence of each story."""
    return Ragged.from_parts([unit((rows - fit["centre"]) @ fit["matrix"]) for rows in vectors])
