"""A corpus and settings, with the scorers that have been fitted on them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from narrsim_core.methods import METHODS, Spec
from narrsim_core.progress import report
from narrsim_core.settings import SEED, Settings
from narrsim_core.store.cache import Cache, code_version, key
from narrsim_core.stories import Corpus, Story
from narrsim_core.text.document import Document
from narrsim_core.text.masks import check_mask

if TYPE_CHECKING:
    from narrsim_core.methods.base import Scorer

T = TypeVar("T")

COHORT_SIZE = 600
_TEXT_CODE = ("stories.py", "text", "methods", "tasks", "stats")
_LIBRARIES = ("numpy", "sentencex", "simplemma")


class Space:
    """Holds nothing of a pasted story, so visitors and jobs can share it."""

    def __init__(self, corpus: Corpus, settings: Settings | None = None) -> None:
        self.corpus = corpus
        self.settings = settings or Settings()
        self.token = object()  # Stands for this space in a story's memory, without keeping it alive.
        self._made: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def scorer(self, spec: Spec | str) -> Scorer:
        """The scorer for a method and mask.

        Only the pilot's methods and its `entities` mask read annotations. The others read plain
        text, and so behave on the remakes as they do on a user's own stories.
        """
        spec = Spec.parse(spec) if isinstance(spec, str) else spec
        check_mask(spec.mask, annotated=self.corpus.annotated)
        module, name = METHODS[spec.method].scorer.split(".")
        space = self if spec.group == "lexical" or spec.mask == "entities" else self.raw
        return space.fitted(getattr(import_module(f"{__package__}.{module}"), name), spec.mask)

    @property
    def raw(self) -> Space:
        """This space without annotations: the one that pasted stories are scored in."""
        corpus = self.corpus.raw
        return self if corpus is self.corpus else self.once("raw", lambda: Space(corpus, self.settings))

    def with_acts(self, acts: int) -> Space:
        """This space with another number of acts."""
        if acts == self.settings.acts:
            return self
        return self.once(("acts", acts), lambda: Space(self.corpus, replace(self.settings, acts=acts)))

    def fitted(self, kind: Callable[[Space, str], T], mask: str) -> T:
        """The one instance of `kind` for this space and mask."""
        return self.once((kind, mask), lambda: kind(self, mask))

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

    def cache(self, kind: str) -> Cache:
        """Where results of this kind on this corpus are kept."""
        return Cache(kind, keep=not self.corpus.private)

    def key(self, group: str, *parts: object) -> str:
        """A cache key that covers the corpus, the code, and the models that `group` needs."""
        models: list[str] = []
        if group != "lexical":
            from narrsim_core.encoders import get_encoder

            models += [get_encoder(self.settings.encoder).identity, code_version("encoders")]
        if group == "lens":
            from narrsim_core.lens.identity import identity

            models.append(identity(self.settings))
        return key(self.corpus.digest, code_version(*_TEXT_CODE, libraries=_LIBRARIES), models, *parts)

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each story's family; a story without one is a family of its own."""
        numbers = {family: number for number, family in enumerate(self.corpus.families)}
        stories = enumerate(self.corpus.stories)
        return np.array(
            [-1 - place if story.family is None else numbers[story.family] for place, story in stories]
        )

    @cached_property
    def unrelated(self) -> np.ndarray:
        """Which pairs of the cohort differ in both family and text."""
        groups = self.groups[self.cohort]
        return (groups[:, None] != groups) & ~self.copies(self.cohort_stories)

    @cached_property
    def cohort_stories(self) -> list[Story]:
        """The stories at the places in `cohort`."""
        return [self.corpus.stories[place] for place in self.cohort]

    def copies(self, stories: Sequence[Story]) -> np.ndarray:
        """Which of the cohort each of `stories` is a copy of, but for its names."""

        def checksums(some: Sequence[Story]) -> np.ndarray:
            if some is not self.corpus.stories and some is not self.cohort_stories:
                return np.array(list(map(_checksum, some)))
            name = self.key("lexical", "copies", len(some))
            return np.array(
                self.once(name, lambda: self.cache("words").json(name, lambda: list(map(_checksum, some))))
            )

        return checksums(stories)[:, None] == checksums(self.cohort_stories)

    @cached_property
    def cohort(self) -> np.ndarray:
        """The places of the stories that give scores their scale: all, or a fixed sample.

        Every score is measured against these alone, so its cost does not grow with the corpus.
        """
        order = np.random.default_rng(SEED).permutation(len(self.corpus))
        return np.sort(order[:COHORT_SIZE])


def _checksum(story: Story) -> int:
    return story.derive(
        "checksum", lambda: int(key(Document.of(story.raw(), tagged=True).view("all").passages)[:15], 16)
    )
