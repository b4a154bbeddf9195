"""What every extractor offers: stories in, narrative graphs out, each made once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from pydantic import TypeAdapter

from narrsim_core.encoders.base import Encoder
from narrsim_core.lens.graph import NarrativeGraph
from narrsim_core.progress import batches
from narrsim_core.store.cache import Cache, code_version, key
from narrsim_core.stories import Story
from narrsim_core.text.document import Document

_JSON = TypeAdapter(NarrativeGraph)
_SHARED = ("themes.py", "headlines.py", "background.py", "graph.py", "data/inventory.txt", "data/centre.npy")


class Extractor(ABC):
    """`encoder` is the node encoder, which also ties nodes to sentences."""

    name: str
    batch = 1  # Stories between two writes to the cache.
    capitals = False  # Whether it reads a story by its capitals, as `narrsim-lens-1` expects.

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def __str__(self) -> str:
        return self.name

    @property
    @abstractmethod
    def identity(self) -> str:
        """Changes whenever the graphs could."""

    @abstractmethod
    def extract(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        """A fresh graph for each story."""

    def document(self, story: Story) -> Document:
        """The reading whose sentences the nodes point to."""
        return Document.of(story, capitals=self.capitals)

    def graphs(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        """A graph for each story. Finished ones are kept: on disk, or with a private story in memory."""
        cache, identity = Cache("graphs"), self.identity
        names = [key(identity, story.digest) for story in stories]
        found = {name: _JSON.validate_json(value) for name, value in cache.get_many(names).items()}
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
                    public[name] = _JSON.dump_json(graph)
            cache.put_many(public)
        return [found[name] for name in names]

    def _identity(self, *files: str) -> str:
        """For an extractor whose own code is in these files."""
        sources = (f"lens/{file}" for file in (*files, *_SHARED))
        code = code_version("text", *sources, libraries=("sentencex", "simplemma", "spacy"))
        return key(self.name.lower(), self.capitals, self.encoder.identity, code)


def _kept(story: Story) -> dict[str, NarrativeGraph]:
    return story.derive("graphs", dict)
