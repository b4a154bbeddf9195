"""The extractor that needs no LLM: actions are the story's events, and themes are ranked."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.lens.actions import action_nodes, strongest
from narrsim_core.lens.background import centre
from narrsim_core.lens.extractor import Extractor
from narrsim_core.lens.graph import NarrativeGraph, Node
from narrsim_core.lens.headlines import shorten
from narrsim_core.lens.themes import Themes
from narrsim_core.stories import Story
from narrsim_core.text.document import Document, read_all

MOST_ACTIONS = 240


class LocalExtractor(Extractor):
    """Labels have the characters' names. The texts that are encoded have none."""

    name = "local"
    batch = 200

    @property
    def identity(self) -> str:
        return self._identity("local.py", "actions.py")

    def extract(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        documents = list(map(self.document, stories))
        read_all(documents)
        vectors, middle = sentence_vectors(self.encoder, stories, "all"), centre(self.encoder)
        themes = Themes(self.encoder)
        return [self._graph(d, rows - middle, themes) for d, rows in zip(documents, vectors, strict=True)]

    def _graph(self, document: Document, rows: np.ndarray, themes: Themes) -> NarrativeGraph:
        passages, actions, note = document.view("all").passages, action_nodes(document), ""
        found = themes.suggest(rows, list(range(len(passages))))

        def quoted(kind: str, place: int) -> Node:
            return Node(kind, passages[place], shorten(document.originals[place]), (place,))

        if len(actions) > MOST_ACTIONS:
            note = (
                f"The story has {len(actions):,} events in {len(passages):,} sentences. The graph keeps the "
                f"weightiest of each of {MOST_ACTIONS} equal stretches. Themes and the text score read the "
                "whole story."
            )
            actions = [actions[place] for place in strongest(actions, MOST_ACTIONS)]
        nodes = (
            quoted("narrative", int(found.typical.argmax())),
            *found.themes,
            *actions,
            quoted("outcome", len(passages) - 1),
            *found.endings,
        )
        cast = tuple(character.name for character in document.cast)
        return NarrativeGraph(nodes, found.plot_type, self.name, note, cast)
