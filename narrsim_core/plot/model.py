"""Everything that was learned: the encoder's update, whitenings, a table of words and four small models."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.encoders.quantised import QuantisedMiniLM
from narrsim_core.plot.encoder import PlotEncoder

SHIPPED = Path(__file__).with_name("data")
UPDATE, WHITENINGS, WORDS, ROUTES = (
    "update.safetensors",
    "whitenings.safetensors",
    "words.json",
    "routes.json",
)
_WORD_PRIOR = 10  # Added to every count, so that a word seen a few times weighs about as much as a new one.

Measures = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Routes:
    """A logistic regression, and beside it any number of routes that level off: a hidden layer of tanh."""

    weights: Mapping[str, list[float]]  # For each measure, its weight in the regression and in each route.
    biases: list[float]
    outputs: list[float] = field(default_factory=list)  # What each route can add to the log odds.

    def log_odds(self, measures: Measures) -> np.ndarray:
        """The evidence for yes, in the shape of each of `measures`."""
        table = np.stack(np.broadcast_arrays(*(measures[name] for name in self.weights)), axis=-1)
        sums = table @ np.array(list(self.weights.values())) + self.biases
        return sums[..., 0] + np.tanh(sums[..., 1:]) @ np.array(self.outputs)


def chance(log_odds: np.ndarray) -> np.ndarray:
    """Log odds as a probability."""
    return np.exp(-np.logaddexp(0, -log_odds))


@dataclass(frozen=True)
class Reader:
    """What turns a story into a profile. `words` counts, among `stories` stories, those with each lemma.

    Beside the whitenings' centres and matrices, `whitenings["worlds"]` has a row for each of `words`.
    """

    encoder: Encoder
    whitenings: Mapping[str, np.ndarray]
    words: Mapping[str, int]
    stories: int

    def whiten(self, name: str, vectors: np.ndarray) -> np.ndarray:
        """`vectors` without what all stories share, at length 1."""
        centred, matrix = vectors - self.whitenings[f"{name}.centre"], self.whitenings.get(f"{name}.matrix")
        return unit(centred if matrix is None else centred @ matrix)

    def world(self, lemmas: Mapping[str, int]) -> np.ndarray:
        """The place, period and kind of world that these counted words belong to, as a unit vector."""
        rows = {self._rows[lemma]: count for lemma, count in lemmas.items() if lemma in self._rows}
        return unit(np.array([*rows.values()], np.float32) @ self.whitenings["worlds"][[*rows]])

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {lemma: row for row, lemma in enumerate(self.words)}

    def rarity(self, lemma: str) -> float:
        """Its inverse document frequency."""
        return float(np.log1p(self.stories / (self.words.get(lemma, 0) + _WORD_PRIOR)))


@dataclass(frozen=True)
class Model:
    """A reader, and a model for each question that is asked of two profiles."""

    reader: Reader
    plot: Routes
    setting: Routes
    links: Routes
    roles: Routes


@cache
def shipped() -> Model:
    """The model that comes with narrsim."""
    from safetensors.numpy import load_file

    whitenings = {name: array.astype(np.float32) for name, array in load_file(SHIPPED / WHITENINGS).items()}
    reader = Reader(PlotEncoder(SHIPPED / UPDATE), whitenings, **json.loads((SHIPPED / WORDS).read_bytes()))
    routes = json.loads((SHIPPED / ROUTES).read_bytes())
    return Model(reader, **{name: Routes(**found) for name, found in routes.items()})


@cache
def stock_encoder() -> Encoder:
    """The unchanged MiniLM. It runs in int8 on every processor, since the models were fitted to that."""
    default = get_encoder()
    return default if isinstance(default, QuantisedMiniLM) else QuantisedMiniLM()


def backends() -> dict[str, str]:
    """The encoders behind a verdict, by their role, as shown to the user."""
    return {"Plot encoder": str(shipped().reader.encoder), "Setting encoder": str(stock_encoder())}
