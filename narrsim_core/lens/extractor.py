"""What every extractor offers: stories in, narrative graphs out, each made once."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict

from narrsim_core.encoders.base import Encoder
from narrsim_core.lens.graph import NarrativeGraph, Node
from narrsim_core.progress import batches
from narrsim_core.store.cache import Cache, key
from narrsim_core.stories import Story


class Extractor(ABC):
    """`encoder` is the node encoder, which also ties nodes to sentences."""

    name: str
    batch = 1  # Stories between two writes to the cache.

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    @property
    @abstractmethod
    def identity(self) -> str:
        """Changes whenever the graphs could."""

    @abstractmethod
    def extract(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        """A fresh graph for each story."""

    def graphs(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        """A graph for each story. Finished ones are kept: on disk, or with a private story in memory."""
        cache, identity = Cache("graphs"), self.identity
        names = [key(identity, story.digest) for story in stories]
        found = {name: _decode(value) for name, value in cache.get_many(names).items()}
        for story in stories:
            found |= _kept(story)
        missing = [
            (name, story)
            for name, story in dict(zip(names, stories, strict=True)).items()
            if name not in found
        ]
        for places in batches(len(missing), self.batch, "Extracting graphs"):
            part = missing[places]
            fresh = self.extract([story for _, story in part])
            public = {}
            for (name, story), graph in zip(part, fresh, strict=True):
                found[name] = graph
                if story.private:
                    _kept(story)[name] = graph
                else:
                    public[name] = json.dumps(asdict(graph)).encode()
            cache.put_many(public)
        return [found[name] for name in names]


def _kept(story: Story) -> dict[str, NarrativeGraph]:
    return story.derive("graphs", dict)


def _decode(value: bytes) -> NarrativeGraph:
    fields = json.loads(value)
    nodes = tuple(Node(**node | {"sentences": tuple(node["sentences"])}) for node in fields.pop("nodes"))
    return NarrativeGraph(nodes, **fields)
