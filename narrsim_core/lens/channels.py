"""Stories to LENS's two unit vectors, and their fusion."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.encoders.vectors import embed_groups, sentence_vectors
from narrsim_core.lens.background import centre
from narrsim_core.lens.checkpoint import Checkpoint, open_checkpoint
from narrsim_core.lens.extraction import EncodedGraph, encode_graphs, get_extractor
from narrsim_core.lens.extractor import Extractor
from narrsim_core.progress import report
from narrsim_core.settings import Settings
from narrsim_core.store.cache import code_version, key
from narrsim_core.stories import Story
from narrsim_core.text.document import Document

if TYPE_CHECKING:
    from narrsim_core.lens.network import Network

_STORIES_AT_ONCE = 1000  # Bounds the sentence vectors held in memory.


class Channels:
    """LENS under some settings. Nothing is fitted on the stories that it reads.

    `mask` governs what Ollama and Gemini are sent. The local extractor and local encoders always
    read the story with all names hidden.
    """

    def __init__(self, settings: Settings, mask: str = "none") -> None:
        self.settings = settings
        self.mask = mask
        self.text_encoder = get_encoder(settings.encoder)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        """The chosen checkpoint, which also decides the node encoder."""
        return open_checkpoint(self.settings.checkpoint)

    @cached_property
    def extractor(self) -> Extractor:
        """The chosen extractor."""
        card = self.checkpoint.card
        encoder = get_encoder(card.node_encoder)
        return get_extractor(self.settings.extractor, encoder, self.mask, capitals=card.capitals)

    @property
    def weight(self) -> float:
        """The graph's share of the score."""
        return self.checkpoint.card.graph_weight

    @property
    def network(self) -> Network:
        """The checkpoint's network, shared and not to be trained."""
        return _load(self.checkpoint)

    def encoded(self, stories: Sequence[Story]) -> list[EncodedGraph]:
        """Each story's graph, ready for the network."""
        return encode_graphs(self.extractor.encoder, stories, self.extractor.graphs(stories))

    def embed(self, graphs: Sequence[EncodedGraph], without: Sequence[str] = ()) -> np.ndarray:
        """A unit row for each graph, with the edge types in `without` removed."""
        for encoder in {graph.encoder for graph in graphs}:
            self.checkpoint.require_encoder(encoder)
        return self.network.embed(graphs, without)

    def graph(self, stories: Sequence[Story]) -> np.ndarray:
        """ĝ: a unit row for each story's graph."""
        return np.vstack([self.embed(self.encoded(part)) for part in _parts(stories)])

    def text(self, stories: Sequence[Story]) -> np.ndarray:
        """t̂: a unit row for each story's text."""
        return text_vectors(self.text_encoder, stories, self.mask, capitals=self.checkpoint.card.capitals)

    def fused(self, stories: Sequence[Story]) -> np.ndarray:
        """z: both channels in one row."""
        return fuse(self.graph(stories), self.text(stories), self.weight)

    def identity(self) -> str:
        """Changes with the LENS code, the checkpoint's content, the extractor and the encoders."""
        return key(
            code_version("lens"), self.checkpoint.digest, self.extractor.identity, self.text_encoder.identity
        )

    def graph_backends(self) -> dict[str, str]:
        """What makes the graph vectors, by role."""
        return {
            "Extractor": str(self.extractor),
            "Node encoder": str(self.extractor.encoder),
            "Checkpoint": self.checkpoint.name,
        }

    def text_backends(self) -> dict[str, str]:
        """What makes the text vectors, by role."""
        return {"Text encoder": str(self.text_encoder)}

    def backends(self) -> dict[str, str]:
        """What makes both."""
        return self.graph_backends() | self.text_backends()

    def mismatch(self) -> str | None:
        """A caution if the network learned from another extractor's graphs."""
        trained = self.checkpoint.card.extractor
        if trained.lower() == self.extractor.name.lower():
            return None
        return (
            f"The checkpoint “{self.checkpoint.name}” learned from graphs of the {trained} extractor, "
            f"and these are from {self.extractor.name}. Its graph scores are untested on them."
        )


def text_vectors(
    encoder: Encoder, stories: Sequence[Story], mask: str = "none", *, capitals: bool = False
) -> np.ndarray:
    """The centred mean of each story's sentences with all names hidden; from Gemini, the whole text."""
    if encoder.remote:
        documents = [Document.of(story, capitals=capitals) for story in stories]
        texts = [[document.view(mask).passage(0, len(document.text))] for document in documents]
        return np.vstack(embed_groups(encoder, stories, texts))
    means = [
        rows.mean(axis=0)
        for part in _parts(stories)
        for rows in sentence_vectors(encoder, part, "all", capitals=capitals)
    ]
    return unit(np.array(means) - centre(encoder))


def padded(graph: np.ndarray, text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both channels at one length, the shorter padded with zeros."""
    size = max(graph.shape[-1], text.shape[-1])
    first, second = (np.pad(rows, ((0, 0), (0, size - rows.shape[-1]))) for rows in (graph, text))
    return first, second


def weighted(graph: np.ndarray, text: np.ndarray, weight: float) -> tuple[np.ndarray, np.ndarray]:
    """The two parts of z: √(w/2) ĝ and √((1 − w)/2) t̂. At the published w = ½, each is a half."""
    return padded(graph * (weight / 2) ** 0.5, text * ((1 - weight) / 2) ** 0.5)


def fuse(graph: np.ndarray, text: np.ndarray, weight: float) -> np.ndarray:
    """z, not normalised again."""
    return np.add(*weighted(graph, text, weight))


def _parts(stories: Sequence[Story]) -> list[Sequence[Story]]:
    return [stories[start : start + _STORIES_AT_ONCE] for start in range(0, len(stories), _STORIES_AT_ONCE)]


@lru_cache(maxsize=2)
def _load(checkpoint: Checkpoint) -> Network:
    report("Loading the graph network")
    from narrsim_core.lens.network import Network

    return Network.from_checkpoint(checkpoint)
