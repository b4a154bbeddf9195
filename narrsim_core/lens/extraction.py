"""Extractors by name, and graphs with their nodes encoded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.encoders.vectors import embed_groups
from narrsim_core.errors import InputError
from narrsim_core.lens.extractor import Extractor
from narrsim_core.lens.graph import KINDS, NarrativeGraph
from narrsim_core.lens.local import LocalExtractor
from narrsim_core.lens.ollama import DEFAULT_MODEL, OllamaExtractor
from narrsim_core.lens.sentence_graphs import SentenceExtractor
from narrsim_core.stories import Story


@dataclass(frozen=True, eq=False)
class EncodedGraph:
    """A row for each node, by kind, from the node encoder called `encoder`."""

    rows: Mapping[str, np.ndarray]
    encoder: str


def ollama_model(extractor: str) -> str | None:
    """The model that an extractor's name asks Ollama for, if it does."""
    kind, _, model = extractor.partition(":")
    return model or DEFAULT_MODEL if kind == "ollama" else None


def get_extractor(name: str, encoder: Encoder, mask: str = "none", *, capitals: bool = False) -> Extractor:
    """`local`, `ollama` or `ollama:MODEL`. An LLM reads the story under `mask`; `local` encodes no name.

    With `capitals`, stories are read as they were for `narrsim-lens-1` checkpoints.
    """
    if name == LocalExtractor.name:
        return SentenceExtractor(encoder) if capitals else LocalExtractor(encoder)
    if model := ollama_model(name):
        return OllamaExtractor(encoder, model, mask, capitals=capitals)
    raise InputError(f"There is no extractor “{name}”. Choose local, ollama or ollama:MODEL.")


def encode_graphs(
    encoder: Encoder, stories: Sequence[Story], graphs: Sequence[NarrativeGraph]
) -> list[EncodedGraph]:
    """The node vectors of each story's graph. An event's lies halfway between its own and its sentence's."""
    texts = [[text for node in g.nodes for text in (node.text, node.context or node.text)] for g in graphs]
    encoded = []
    for graph, pairs in zip(graphs, embed_groups(encoder, stories, texts), strict=True):
        rows = unit(pairs[0::2] + pairs[1::2])
        encoded.append(EncodedGraph({kind: rows[graph.places(kind)] for kind in KINDS}, encoder.name))
    return encoded
