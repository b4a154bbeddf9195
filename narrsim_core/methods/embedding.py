"""`embedding`: one vector for the whole story, with none of it cut off."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.base import unit
from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.encoders.whitening import Ragged, fit_whitening, whitened
from narrsim_core.methods.base import Features, Fitting, Method
from narrsim_core.stories import Story


class SentenceMethod(Method):
    """A method whose features are made from sentence vectors, whitened on the corpus."""

    needs = ("encoder",)
    hubness = True

    @abstractmethod
    def describe(self, stories: Sequence[Story], sentences: Ragged) -> Features:
        """The features of `stories`, given their sentence vectors."""

    def fit(self, corpus: Fitting) -> None:
        super().fit(corpus)
        name = ("sentences", self.mask, self.identity())
        self._fit = corpus.once(
            name,
            lambda: corpus.stored(name, lambda: fit_whitening(self._encode(corpus.stories), corpus.sample)),
        )
        self.own = Ragged(self._fit["rows"], self._fit["starts"])

    def sentences(self, stories: Sequence[Story]) -> Ragged:
        """A unit row for each sentence of each story."""
        return whitened(self._encode(stories), self._fit)

    def features(self, stories: Sequence[Story]) -> Features:
        return self.describe(stories, self.sentences(stories))

    def corpus_features(self) -> Features:
        return self.describe(self.corpus.stories, self.own)

    def backends(self) -> dict[str, str]:
        return {"Encoder": str(get_encoder(self.settings.encoder))}

    def identity(self) -> object:
        return get_encoder(self.settings.encoder).identity

    def _encode(self, stories: Sequence[Story]) -> list[np.ndarray]:
        return sentence_vectors(get_encoder(self.settings.encoder), stories, self.mask)


class Embedding(SentenceMethod):
    """The cosine of the means of two stories' sentence vectors."""

    name = "embedding"
    label = "Meaning of the whole story"

    def describe(self, stories: Sequence[Story], sentences: Ragged) -> np.ndarray:
        return unit(np.add.reduceat(sentences.rows, sentences.starts[:-1]))

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b.T

    def explain(self, a: Story, b: Story) -> dict[str, float]:
        mine, theirs = self.sentences([a, b]).parts()
        parts = mine @ unit(theirs.sum(axis=0)) / max(np.linalg.norm(mine.sum(axis=0)), 1e-9)
        return {f"sentence {number} of A": part for number, part in enumerate(parts.tolist(), 1)}

    def vectors(self, stories: Sequence[Story]) -> np.ndarray:
        return self.features(stories)
