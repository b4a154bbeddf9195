"""Sentence vectors with the corpus's common voice taken out: the input of every neural method."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.base import unit
from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.methods.base import Features, remembered
from narrsim_core.methods.hubness import Corrected
from narrsim_core.methods.space import Space
from narrsim_core.store.cache import Arrays
from narrsim_core.stories import Story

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


class Sentences:
    """Centres and partly whitens sentence vectors on the cohort's, without reading a label."""

    def __init__(self, space: Space, mask: str) -> None:
        self.encoder, self.mask = get_encoder(space.settings.encoder), mask
        self._fit = space.cache("features").arrays(
            space.key("neural", "sentences", mask), lambda: self._fitted(space)
        )
        self._key = (space.token, Sentences, mask)
        self.corpus = Ragged(self._fit["rows"], self._fit["starts"])

    def of(self, stories: Sequence[Story]) -> Ragged:
        """A unit row for each sentence of each story."""
        return remembered(
            stories,
            self._key,
            lambda: _whitened(sentence_vectors(self.encoder, stories, self.mask), self._fit),
        )

    def _fitted(self, space: Space) -> Arrays:
        vectors = sentence_vectors(self.encoder, space.corpus.stories, self.mask)
        sample = np.concatenate([vectors[place] for place in space.cohort])
        centre = sample.mean(axis=0)
        variances, axes = np.linalg.eigh((sample - centre).T @ (sample - centre) / len(sample))
        scale = (np.maximum(variances, 0) + _FLOOR * variances.mean() + 1e-9) ** -_WHITENING
        fit = {"centre": centre, "matrix": ((axes * scale) @ axes.T).astype(np.float32)}
        corpus = _whitened(vectors, fit)
        return fit | {"rows": corpus.rows, "starts": corpus.starts}


def _whitened(vectors: Sequence[np.ndarray], fit: Arrays) -> Ragged:
    return Ragged.from_parts([unit((rows - fit["centre"]) @ fit["matrix"]) for rows in vectors])


class SentenceScorer(Corrected):
    """A method whose features are made from a story's sentence vectors."""

    @property
    def sentences(self) -> Sentences:
        """The fitted sentence vectors, shared by every method under this mask."""
        return self.space.fitted(Sentences, self.mask)

    @abstractmethod
    def describe(self, stories: Sequence[Story], sentences: Ragged) -> Features:
        """The features of `stories`, given their sentence vectors."""

    def features(self, stories: Sequence[Story]) -> Features:
        key = (self.space.token, type(self), self.mask)
        return remembered(stories, key, lambda: self.describe(stories, self.sentences.of(stories)))

    def build_index(self) -> Features:
        return self.describe(self.space.corpus.stories, self.sentences.corpus)

    def backends(self) -> dict[str, str]:
        return {"Encoder": str(get_encoder(self.space.settings.encoder))}
