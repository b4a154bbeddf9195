"""The local graphs that `narrsim-lens-1` checkpoints learned from: each action is a masked sentence.

Users' checkpoints score as they did only while the nodes' texts stay as they are.
"""

import re
from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.lens.background import centre
from narrsim_core.lens.extractor import Extractor
from narrsim_core.lens.graph import NarrativeGraph, Node
from narrsim_core.lens.headlines import shorten
from narrsim_core.lens.themes import Themes
from narrsim_core.stories import Story

MOST_ACTIONS = 40

_ABOUT_THE_WORK = re.compile(
    r"\b(?:film|movie|novel|book|series)\b.{0,30}\b(?:was|is) (?:directed|shot|filmed|released|published|"
    r"produced|adapted|dedicated|nominated|based on)\b|\bbox office\b"
)


class SentenceExtractor(Extractor):
    """Needs no parser, and encodes nothing but the story's sentences."""

    name = "local"
    batch = 200
    capitals = True

    def __str__(self) -> str:
        return "local, by whole sentences (narrsim-lens-1)"

    @property
    def identity(self) -> str:
        return self._identity("sentence_graphs.py")

    def extract(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        vectors, middle = sentence_vectors(self.encoder, stories, "all", capitals=True), centre(self.encoder)
        themes = Themes(self.encoder)
        return [self._graph(s, rows - middle, themes) for s, rows in zip(stories, vectors, strict=True)]

    def _graph(self, story: Story, rows: np.ndarray, themes: Themes) -> NarrativeGraph:
        document = self.document(story)
        passages = document.view("all").passages
        told = [i for i, text in enumerate(passages) if not _ABOUT_THE_WORK.search(text)] or [0]
        found, actions, notes = themes.suggest(rows, told), told[:-1] or told, []

        def quoted(kind: str, place: int) -> Node:
            return Node(kind, passages[place], shorten(document.originals[place]), (place,))

        if left_out := sorted(set(range(len(passages))) - set(told)):
            notes.append(
                "This older checkpoint leaves out sentences that seem to be about the making of the work: "
                f"number {', '.join(str(place + 1) for place in left_out)}."
            )
        if len(actions) > MOST_ACTIONS:
            stretches = np.array_split(np.array(actions), MOST_ACTIONS)
            actions = [int(stretch[found.typical[stretch].argmax()]) for stretch in stretches]
            notes.append(
                f"The story has {len(passages):,} sentences. Each event is the most typical sentence of one "
                f"of {MOST_ACTIONS} equal stretches. Themes and the text score read the whole story."
            )
        nodes = (
            quoted("narrative", max(told, key=lambda place: found.typical[place])),
            *found.themes,
            *(quoted("action", place) for place in actions),
            quoted("outcome", told[-1]),
            *found.endings,
        )
        return NarrativeGraph(nodes, found.plot_type, self.name, " ".join(notes))
