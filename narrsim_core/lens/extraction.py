"""Extractors by name, and graphs with their nodes encoded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from narrsim_core.encoders.base import Encoder
from narrsim_core.encoders.vectors import embed_groups
from narrsim_core.errors import InputError
from narrsim_core.lens.extractor import Extractor
from narrsim_core.lens.graph import KINDS, NarrativeGraph
from narrsim_core.lens.local import LocalExtractor
from narrsim_core.lens.ollama import DEFAULT_MODEL, OllamaExtractor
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


def get_extractor(name: str, encoder: Encoder, mask: str = "none") -> Extractor:
    """`local`, `ollama` or `ollama:MODEL`. An LLM reads the story under `mask`; `local` hides all names."""
    if name == LocalExtractor.name:
        return LocalExtractor(encoder)
    if model := ollama_model(name):
        return OllamaExtractor(encoder, model, mask)
    raise InputError(f"There is no extractor “{name}”. Choose local, ollama or ollama:MODEL.")


def encode_graphs(
    encoder: Encoder, stories: Sequence[Story], graphs: Sequence[NarrativeGraph]
) -> list[EncodedGraph]:
    """The node vectors of each story's graph."""
    vectors = embed_groups(encoder, stories, [[node.text for node in graph.nodes] for graph in graphs])
    return [
        EncodedGraph({kind: rows[graph.places(kind)] for kind in KINDS}, encoder.name)
        for graph, rows in zip(graphs, vectors, strict=True)
    ]
