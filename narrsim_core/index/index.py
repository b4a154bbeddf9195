"""A method fitted on a corpus's texts. No title or label is read here, so changing one refits nothing."""

from __future__ import annotations

import re
import threading
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from narrsim_core.index import shortlist
from narrsim_core.index.hubness import handicaps
from narrsim_core.index.scale import Scale
from narrsim_core.methods.base import FIRST, SECOND, Blend, Bundle, Features, Method
from narrsim_core.progress import batches, report
from narrsim_core.settings import SEED
from narrsim_core.store.cache import Arrays, Cache, code_version, key
from narrsim_core.stories import Story

T = TypeVar("T")

SAMPLE_SIZE = 600
_PAIRS_PER_BLOCK = 200_000
_CODE = ("stories.py", "text", "encoders", "plot", "methods", "index")
_LIBRARIES = ("numpy", "sentencex", "simplemma", "spacy")
_NAME_OR_GAP = re.compile(r"\b[A-ZÀ-Þ][a-zß-ÿ]\w*|\W+")

_open: WeakValueDictionary[Hashable, Texts] = WeakValueDictionary()


class Texts:
    """What a corpus's indexes share. It holds nothing of a pasted story, so visitors share it too.

    `sample` has the places of the stories that give scores their scale: all, or a fixed few hundred,
    so that the cost of a scale does not grow with the corpus.
    """

    def __init__(self, stories: Sequence[Story]) -> None:
        self.stories = stories
        self.sample: np.ndarray = np.sort(np.random.default_rng(SEED).permutation(len(stories))[:SAMPLE_SIZE])
        self.places = {(story.id, story.digest): place for place, story in enumerate(stories)}
        self._digest = key([story.digest for story in stories])
        self._private = any(story.private for story in stories)
        self._made: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    @classmethod
    def of(cls, stories: Sequence[Story]) -> Texts:
        """The one in use for these texts, whatever their titles and labels are now."""
        return _open.setdefault(key([(s.id, s.digest, s.private) for s in stories]), cls(stories))

    def index(self, method: Method) -> Index:
        """`method`, fitted once."""
        return self.once(method.key, lambda: Index(self, method))

    def fitted(self, method: Method) -> Method:
        """The fitted copy of `method`."""
        return self.index(method).method

    def spread(self, method: Method) -> tuple[float, float]:
        """The mean and standard deviation of `method`'s scores between different stories."""
        index = self.index(method)
        found = index.kept(
            "spread", lambda: np.array(Scale(index.sample_scores[~self.sample_copies]).spread())
        )
        return float(found[0]), float(found[1])

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed once. A second job that asks meanwhile waits, and can be cancelled."""
        if name not in self._made:
            lock = self._locks.setdefault(name, threading.Lock())
            while not lock.acquire(timeout=0.5):
                report("Waiting for another job that is doing the same work")
            try:
                if name not in self._made:
                    self._made[name] = make()
            finally:
                lock.release()
        return self._made[name]

    def stored(self, name: object, make: Callable[[], Arrays]) -> Arrays:
        """`make()`, from the disk if it was made before for these texts by this code."""
        return self.cache("features").arrays(self.key(name), make)

    def cache(self, kind: str, method: Method | None = None) -> Cache:
        """Where results of this kind are kept. Those of private texts or outside code are not."""
        return Cache(kind, keep=not self._private and (method is None or method.cacheable))

    def key(self, *parts: object) -> str:
        """A cache key that covers the texts, the code that scores them, and `parts`."""
        return key(self._digest, code_version(*_CODE, libraries=_LIBRARIES), *parts)

    def copies(self, stories: Sequence[Story]) -> np.ndarray:
        """Which of the sample each of `stories` is a copy of, but for its names."""
        sampled = self.once("checksums", lambda: _checksums([self.stories[place] for place in self.sample]))
        return _checksums(stories)[:, None] == sampled

    @cached_property
    def sample_copies(self) -> np.ndarray:
        """`copies` for the sample itself."""
        return self.copies([self.stories[place] for place in self.sample])


class Index:
    """One method's features for a corpus, its scores against the sample, its hubness and its shortlist."""

    def __init__(self, texts: Texts, method: Method) -> None:
        self.texts, self.method = texts, copy(method)
        self.parts = list(map(texts.index, method.parts())) if isinstance(method, Blend) else []
        self._token = object()  # Stands for this index in a pasted story's memory, without keeping it alive.
        self.method.fit(texts)

    @property
    def features(self) -> Features:
        """The corpus's own features."""
        if self.parts:
            return Bundle(part.features for part in self.parts)
        return self._once("features", self.method.corpus_features)

    def prepare(self, groups: np.ndarray) -> None:
        """Work out now all that a search or a percentile will ask for."""
        _ = self.features, self.handicap
        if not self.method.calibrated:
            _ = self.sample_scores, self.unseen_scores(groups)

    def features_of(self, stories: Sequence[Story]) -> Features:
        """The features of any stories. A private story keeps its own, since several methods share a part."""
        if self.parts:
            return Bundle(part.features_of(stories) for part in self.parts)
        places = [self.texts.places.get((story.id, story.digest)) for story in stories]
        if None not in places:
            return self.features[np.array(places)]
        keeper = next((story for story in stories if story.private), None)
        name = (self._token, *(story.digest for story in stories))
        return (
            keeper.derive(name, lambda: self.method.features(stories))
            if keeper
            else self.method.features(stories)
        )

    def pair(self, a: Story, b: Story) -> float:
        """One pair's score."""
        both = self.features_of([a, b])
        return float(self.method.score(both[FIRST], both[SECOND])[0, 0])

    def scores(self, stories: Sequence[Story]) -> np.ndarray:
        """Each of `stories` against the whole corpus."""
        return self.method.score(self.features_of(stories), self.features)

    def candidates(self, stories: Sequence[Story], among: np.ndarray | None = None) -> np.ndarray:
        """What the corpus is ranked by: scores less `handicap`.

        If it `shortlists`, it does so `among` the given places, and the scores of the rest are rough.
        """
        if not self.shortlists:
            return self.scores(stories) - self.handicap
        parts = self.parts or [self]
        guides = [self.texts.index(p.method.sibling(p.method.rough)) if p.method.rough else p for p in parts]
        quick = {guide: guide.scores(stories) for guide in dict.fromkeys(guides)}
        mine = [part.features_of(stories) for part in parts]

        def exact(row: np.ndarray, places: np.ndarray) -> np.ndarray:
            scores = (
                quick[part][row][:, places]
                if part in quick
                else part.method.score(own[row], part.features[places])
                for part, own in zip(parts, mine, strict=True)
            )
            return self._total(list(scores)) - self.handicap[places]

        guesses = [
            part.rescaled(quick[guide], guide) if self.parts else quick[guide]
            for part, guide in zip(parts, guides, strict=True)
        ]
        return shortlist.rerank(self._total(guesses) - self.handicap, exact, among)

    @property
    def shortlists(self) -> bool:
        """Whether the method is too costly, on a corpus this large, to score every pair."""
        costly = any(part.method.rough for part in self.parts or [self])
        return costly and len(self.texts.stories) > shortlist.SCORE_ALL_UP_TO

    def rescaled(self, scores: np.ndarray, other: Index) -> np.ndarray:
        """`other`'s scores, moved to the mean and deviation of this index's."""
        if other is self:
            return scores
        (mean, deviation), (theirs, their_deviation) = (self.texts.spread(i.method) for i in (self, other))
        return mean + deviation * (scores - theirs) / their_deviation

    @property
    def handicap(self) -> np.ndarray:
        """What each story of the corpus loses as a candidate."""
        texts = self.texts
        if not self.method.hubness:
            return np.zeros(len(texts.stories))
        return self.kept("handicap", lambda: handicaps(self.table, texts.copies(texts.stories), texts.sample))

    @property
    def table(self) -> np.ndarray:
        """The whole corpus's scores against the sample."""
        if self.parts:
            return self._once("table", lambda: self._total([part.table for part in self.parts]))
        count = len(self.texts.stories)
        return self.kept("table", lambda: self.against_sample(self.features, count).astype(np.float32))

    @property
    def sample_scores(self) -> np.ndarray:
        """Every story of the sample against every other."""
        sample = self.texts.sample

        def score() -> np.ndarray:
            return (
                self.table[sample] if self.method.hubness else self.against_sample(self._sample, len(sample))
            )

        return self._once("sample scores", score)

    def unseen_scores(self, groups: np.ndarray) -> np.ndarray:
        """The same as if no story of a pair's `groups` had been fitted on, as is so for pasted stories."""
        from scipy.sparse import csr_array

        def score() -> np.ndarray:
            if self.parts:
                return self._total([part.unseen_scores(groups) for part in self.parts])
            kin = csr_array(groups[self.texts.sample, None] == groups, dtype=float)
            unseen = self.method.as_unseen(self._sample, kin)
            return self.sample_scores if unseen is self._sample else self.method.score(unseen, unseen)

        return self._once(("unseen scores", zlib.crc32(groups.tobytes())), score)

    def against_sample(self, features: Features, count: int) -> np.ndarray:
        """The scores of `count` stories against the sample, computed in blocks."""
        parts = blocks(count, len(self.texts.sample))
        return np.vstack(
            [self.method.score(features[np.arange(count)[part]], self._sample) for part in parts]
        )

    def kept(self, name: str, make: Callable[[], np.ndarray]) -> np.ndarray:
        """`make()`, computed once and kept on disk."""
        cache, stored = self.texts.cache("features", self.method), (self.method.key, name)
        return self._once(name, lambda: cache.arrays(self.texts.key(stored), lambda: {name: make()})[name])

    @cached_property
    def _sample(self) -> Features:
        places = self.texts.sample
        return self.features if len(places) == len(self.texts.stories) else self.features[places]

    def _once(self, name: Hashable, make: Callable[[], T]) -> T:
        return self.texts.once((self._token, name), make)

    def _total(self, scores: list[np.ndarray]) -> np.ndarray:
        return np.asarray(sum(self.method.weighted(scores))) if isinstance(self.method, Blend) else scores[0]


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of `rows` small enough to score against `columns` stories at once."""
    return batches(rows, min(64, max(1, _PAIRS_PER_BLOCK // columns)), "Scoring pairs")


def _checksums(stories: Sequence[Story]) -> np.ndarray:
    return np.array([story.derive(_checksum, partial(_checksum, story)) for story in stories])


def _checksum(story: Story) -> int:
    return int(key(_NAME_OR_GAP.sub("", story.text))[:15], 16)
