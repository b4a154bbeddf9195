"""What a task works in: a labelled corpus, the settings, and the way to each method's index."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from narrsim_core.index.index import Index, Texts
from narrsim_core.methods import OneMethod, parse_method
from narrsim_core.methods.base import Method
from narrsim_core.settings import Settings
from narrsim_core.store.cache import code_version
from narrsim_core.stories import Corpus, Story
from narrsim_core.text.masks import check_mask

M = TypeVar("M", bound=Method)


class Space:
    """Cheap to make: spaces of the same texts share whatever is fitted."""

    def __init__(self, corpus: Corpus, settings: Settings | None = None) -> None:
        self.corpus, self.settings, self.texts = corpus, settings or Settings(), Texts.of(corpus.stories)

    def index(self, method: OneMethod) -> Index:
        """`method` fitted on the corpus as plain text, which is how a user's own story is read."""
        method = parse_method(method, self.settings)
        check_mask(method.mask, annotated=False)
        return self.texts.index(method)

    def fitted(self, method: M) -> M:
        """The fitted copy of `method`."""
        return cast(M, self.index(method).method)

    def result(self, kind: str, make: Callable[[], Any], *parts: object, method: Method | None = None) -> Any:
        """A task's JSON result on this labelled corpus, from the disk if it was made before."""
        code = code_version("tasks", "stats")
        name = self.texts.key(self.corpus.digest, code, method and method.key, *parts)
        return self.texts.cache(kind, method).json(name, make)

    def is_unseen(self, story: Story) -> bool:
        """Whether `story` is neither one of the corpus's nor a copy of one in the sample."""
        return self.corpus.place(story) is None and not self.texts.copies([story]).any()

    @cached_property
    def sample(self) -> list[Story]:
        """The stories that give scores their scale."""
        return [self.corpus.stories[place] for place in self.texts.sample]

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each story's family; a story without one is a family of its own."""
        numbers = {family: number for number, family in enumerate(self.corpus.families)}
        stories = enumerate(self.corpus.stories)
        return np.array([-1 - place if s.family is None else numbers[s.family] for place, s in stories])

    @cached_property
    def unrelated(self) -> np.ndarray:
        """Which pairs of the sample differ in both family and text."""
        groups = self.groups[self.texts.sample]
        return (groups[:, None] != groups) & ~self.texts.sample_copies

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each unrelated pair once: its row, its column, and its two log lengths, the shorter first."""
        rows, columns = np.nonzero(np.triu(self.unrelated))
        lengths = np.log([max(story.words, 1) for story in self.sample])
        return rows, columns, np.sort([lengths[rows], lengths[columns]], axis=0)
