"""Triples as the network learns from them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.lens.extraction import EncodedGraph, encode_graphs
from narrsim_core.lens.extractor import Extractor
from narrsim_core.lens.triples import distinct_stories, refuse_test_triples
from narrsim_core.stories import Story, Triple


@dataclass(frozen=True)
class Examples:
    """Rows of `index` are places in `graphs`: anchor, closer, further; or anchor, a, b when unlabelled."""

    graphs: Sequence[EncodedGraph]
    index: np.ndarray
    stories: Sequence[Story] = ()  # One for each graph.

    @classmethod
    def unlabelled(cls, triples: Sequence[Triple], extractor: Extractor) -> Examples:
        """`triples` as they stand. No label is read."""
        refuse_test_triples(triples)
        stories, index = distinct_stories(triples)
        return cls(encode_graphs(extractor.encoder, stories, extractor.graphs(stories)), index, stories)

    @classmethod
    def labelled(cls, triples: Sequence[Triple], extractor: Extractor) -> Examples:
        """`triples` with the closer story second."""
        if missing := sum(triple.a_is_closer is None for triple in triples):
            raise InputError(f"{missing} of these triples have no label. Training needs text_a_is_closer.")
        return cls.unlabelled(
            [t if t.a_is_closer else Triple(t.anchor, t.b, t.a) for t in triples], extractor
        )

    def __len__(self) -> int:
        return len(self.index)

    def rows(self, chosen: np.ndarray) -> Examples:
        """Some of the triples."""
        return replace(self, index=self.index[chosen])

    def used(self) -> list[EncodedGraph]:
        """The graphs that these triples refer to, in order of place."""
        return [self.graphs[place] for place in np.unique(self.index)]

    def families(self) -> np.ndarray:
        """A number for each graph, shared by all that are linked as anchor and closer story."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        links = coo_array((np.ones(len(self)), self.index.T[:2]), shape=(len(self.graphs),) * 2)
        return connected_components(links, directed=False)[1]

    def split(self, share: float, seed: int) -> tuple[Examples, Examples]:
        """Training and held-out triples. No story of a held-out family is in a training triple."""
        names = self._shuffled_families(seed)
        return self._holding_out(names[: max(1, round(share * len(names)))])

    def folds(self, count: int, seed: int) -> Iterator[tuple[Examples, Examples]]:
        """Up to `count` such splits, which hold out each triple once."""
        parts = np.array_split(self._shuffled_families(seed), count)
        return (self._holding_out(names) for names in parts if len(names))

    def _shuffled_families(self, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).permutation(np.unique(self.families()[self.index[:, 0]]))

    def _holding_out(self, names: np.ndarray) -> tuple[Examples, Examples]:
        held = np.isin(self.families()[self.index], names)
        untouched = np.flatnonzero(~held.any(axis=1))
        if not len(untouched):
            raise InputError("These triples are too few, or too interlinked, to hold some out. Add more.")
        return self.rows(untouched), self.rows(held[:, 0])
