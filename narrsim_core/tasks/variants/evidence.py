"""What speaks for grouping two stories: each score, read against the two stories' usual scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.index.index import SAMPLE_SIZE, Index, blocks
from narrsim_core.plot.model import Measures
from narrsim_core.plot.profile import Profile, lemmas
from narrsim_core.plot.verdict import log_odds
from narrsim_core.progress import batches, track
from narrsim_core.settings import SEED
from narrsim_core.stories import fold
from narrsim_core.text.document import Document

Pairs = np.ndarray  # Two rows of places, the lower above.
_QUANTILES = (0.15, 0.5, 0.75)


class Usual:
    """Each story's usual score, and how far its scores stray, from its `table` against the `sample`.

    Quantiles, so that a few relatives do not count. Nor do many, if a wide gap parts them from the rest.
    """

    def __init__(self, table: np.ndarray, sample: np.ndarray) -> None:
        ordered, table = np.sort(table), table.astype(float)
        table[sample, np.arange(len(sample))] = np.median(table[sample], axis=1)
        low, self.level, high = quantiles = np.quantile(table, _QUANTILES, axis=1)
        gaps, below = np.diff(ordered), np.arange(1, len(sample))
        # Enough stories on both sides that neither is an outlier, or a family that the quantiles pass over.
        inner = (below >= max(2, 0.1 * len(sample))) & (below <= min(len(sample) - 3, 0.8 * len(sample)))
        wide = inner & (2 * gaps > np.ptp(ordered, axis=1, keepdims=True))
        for row, last in np.argwhere(wide):
            quantiles[:, row] = np.quantile(ordered[row, : last + 1], _QUANTILES)
        least = 0.1 * table.std() + 0.3 * gaps[wide].sum() / len(table) + 1e-12
        self.spread = (high - low + np.median(high - low)) / 2 + least

    def standing(self, scores: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """How far `scores` stand above those usual for the stories at `a` and `b`, with the top drawn in."""
        level, spread = self.level[a] + self.level[b], self.spread[a] + self.spread[b]
        return np.arcsinh((2 * scores - level) / spread / 2)


class Evidence(ABC):
    """One way to compare `count` stories."""

    count: int

    @abstractmethod
    def rough(self, rows: slice) -> np.ndarray:
        """Quick scores of some stories against all, by which their neighbours are chosen."""

    @abstractmethod
    def measure(self, pairs: Pairs) -> Measures:
        """The measures of these pairs."""

    def neighbours(self, each: int) -> Pairs:
        """Every story with its nearest few, each pair once."""
        each, found = min(each, self.count - 1), []
        for part in blocks(self.count, self.count):
            places, scores = np.arange(self.count)[part], self.rough(part).astype(float)
            scores[np.arange(len(places)), places] = -np.inf
            nearest = np.argpartition(-scores, each - 1, axis=1)[:, :each]
            found.append([np.repeat(places, each), nearest.ravel()])
        return np.unique(np.sort(np.hstack(found), axis=0), axis=1)


class ByPlot(Evidence):
    """The verdict on each pair, and how unusual its plot, subject, words and names are in this corpus."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles, self.count = profiles, len(profiles)
        words = [lemmas(profile.document) for profile in track(profiles, "Counting words")]
        named = [seen + names(profile.document) for seen, profile in zip(words, profiles, strict=True)]
        self.views = {
            "plot": _centred([profile.plot for profile in profiles]),
            "details": _centred([profile.details for profile in profiles]),
            "words": _weighted(words),
            "words and names": _weighted(named),
        }
        self._columns = {name: v.T.tocsr() if hasattr(v, "tocsr") else v.T for name, v in self.views.items()}
        sample = np.sort(np.random.default_rng(SEED).permutation(self.count)[:SAMPLE_SIZE])
        self.usual = {name: Usual(_dense(v @ v[sample].T), sample) for name, v in self.views.items()}

    def rough(self, rows: slice) -> np.ndarray:
        places = np.arange(self.count)
        standings = (
            self.usual[name].standing(_dense(view[rows] @ self._columns[name]), places[rows, None], places)
            for name, view in self.views.items()
        )
        return np.asarray(sum(standings))

    def measure(self, pairs: Pairs) -> Measures:
        found = {name: self.usual[name].standing(_dots(v, pairs), *pairs) for name, v in self.views.items()}
        return found | {"verdict": self.verdicts(pairs)}

    def verdicts(self, pairs: Pairs) -> np.ndarray:
        """Compare's log odds for one plot."""
        return log_odds([(self.profiles[a], self.profiles[b]) for a, b in pairs.T])[:, 0]


class BySetting(Evidence):
    """The verdict on each pair's setting."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles, self.count = profiles, len(profiles)
        self.vectors = np.array([profile.setting for profile in profiles])

    def rough(self, rows: slice) -> np.ndarray:
        return self.vectors[rows] @ self.vectors.T

    def measure(self, pairs: Pairs) -> Measures:
        return {"verdict": log_odds([(self.profiles[a], self.profiles[b]) for a, b in pairs.T])[:, 1]}


class ByMethod(Evidence):
    """Any method's scores, on whatever scale. Those of a pair's two orders are averaged."""

    def __init__(self, index: Index) -> None:
        self.index, self.count = index, len(index.texts.stories)
        self.usual = Usual(index.table, index.texts.sample)
        self._whole = self.count == len(index.texts.sample)

    def rough(self, rows: slice) -> np.ndarray:
        return (
            self.index.table[rows] if self._whole else self.index.candidates(self.index.texts.stories[rows])
        )

    def measure(self, pairs: Pairs) -> Measures:
        orders = [pairs] if self.index.method.symmetric else [pairs, pairs[::-1]]
        return {"score": self.usual.standing(np.mean([self._scores(*o) for o in orders], axis=0), *pairs)}

    def _scores(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if self._whole:
            return self.index.table[a, b]
        features, found = self.index.features, np.zeros(len(a))
        for row in track(np.unique(a).tolist(), "Scoring neighbours"):
            found[a == row] = self.index.method.score(features[np.array([row])], features[b[a == row]])[0]
        return found


def names(document: Document) -> Counter[str]:
    """How often each word of a name occurs. They are set in capitals, apart from the lemmas."""
    spans = document.view("all").hidden
    return Counter(word for start, end in spans for word in fold(document.text[start:end]).upper().split())


def _centred(vectors: list[np.ndarray]) -> np.ndarray:
    """Without what the whole corpus shares, such as its genre."""
    return unit(np.array(vectors) - np.mean(vectors, axis=0))


def _weighted(counts: list[Counter[str]]) -> Any:
    """TF-IDF, by each word's rarity in this corpus."""
    from sklearn.feature_extraction import FeatureHasher
    from sklearn.feature_extraction.text import TfidfTransformer

    table = FeatureHasher(alternate_sign=False).transform(counts)
    return TfidfTransformer(sublinear_tf=True).fit_transform(table)


def _dense(table: Any) -> np.ndarray:
    return table.toarray() if hasattr(table, "toarray") else table


def _dots(view: Any, pairs: Pairs) -> np.ndarray:
    times = np.multiply if isinstance(view, np.ndarray) else type(view).multiply
    parts = (pairs[:, part] for part in batches(pairs.shape[1], 10_000, "Comparing neighbours"))
    return np.concatenate([np.asarray(times(view[a], view[b]).sum(axis=1)).ravel() for a, b in parts])
