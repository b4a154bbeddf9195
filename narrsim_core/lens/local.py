"""The extractor that needs no LLM: events are the story's masked sentences, themes are ranked."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.lens.background import centre
from narrsim_core.lens.extractor import Extractor
from narrsim_core.lens.graph import NarrativeGraph, Node
from narrsim_core.lens.headlines import headlines
from narrsim_core.lens.inventory import entries, entry_vectors
from narrsim_core.store.cache import code_version, key
from narrsim_core.stories import Story
from narrsim_core.text.document import Document, View

MOST_THEMES = 5
MOST_ACTIONS = 40

_CLEAR_ENDING = 0.25  # Below this cosine an abstract ending is too often wrong to show.
_SOURCES = ("local.py", "headlines.py", "background.py", "graph.py", "data/inventory.txt", "data/centre.npy")
_ABOUT_THE_WORK = re.compile(
    r"\b(?:film|movie|novel|book|series)\b.{0,30}\b(?:was|is) (?:directed|shot|filmed|released|published|"
    r"produced|adapted|dedicated|nominated|based on)\b|\bbox office\b"
)


class LocalExtractor(Extractor):
    """Reads the story with all names hidden, and encodes nothing but its sentences."""

    name = "local"
    batch = 200

    @property
    def identity(self) -> str:
        code = code_version(
            "text", *(f"lens/{file}" for file in _SOURCES), libraries=("sentencex", "simplemma")
        )
        return key(self.name, self.encoder.identity, code)

    def extract(self, stories: Sequence[Story]) -> list[NarrativeGraph]:
        vectors, middle = sentence_vectors(self.encoder, stories, "all", capitals=True), centre(self.encoder)
        phrases = {section: entry_vectors(self.encoder, section) for section in ("themes", "endings")}
        phrases = {section: unit(rows - rows.mean(axis=0)) for section, rows in phrases.items()}
        return [
            _graph(Document.of(story, capitals=True).view("all"), rows - middle, phrases)
            for story, rows in zip(stories, vectors, strict=True)
        ]


def _graph(view: View, rows: np.ndarray, phrases: dict[str, np.ndarray]) -> NarrativeGraph:
    passages, labels = view.passages, headlines(view)
    events = [i for i, text in enumerate(passages) if not _ABOUT_THE_WORK.search(text)] or [0]
    centrality = rows @ rows[events].mean(axis=0)

    def quoted(kind: str, place: int) -> Node:
        return Node(kind, passages[place], labels[place], (place,))

    def phrase(kind: str, section: str, number: int, places: list[int]) -> Node:
        entry, fit = entries(section)[number], rows[places] @ phrases[section][number]
        sources = sorted(places[i] for i in np.argsort(-fit)[:2] if fit[i] >= min(fit.max(), fit.max() / 2))
        return Node(kind, entry.text, entry.label, tuple(sources))

    # A theme counts for fitting the whole, and for fitting one sentence closely.
    fits = rows[events] @ phrases["themes"].T
    strength = fits.mean(axis=0) + 0.3 * fits.max(axis=0)
    ranking = np.argsort(-strength, kind="stable")[:MOST_THEMES]
    themes = [n for rank, n in enumerate(ranking) if rank < 2 or strength[n] >= 0.7 * strength.max()]
    resolution = events[-max(2, len(events) // 8) :]
    endings = phrases["endings"] @ unit(rows[events[-1]] + rows[resolution].mean(axis=0))
    ending = [int(endings.argmax())] if endings.max() >= _CLEAR_ENDING else []

    actions, note = events[:-1] or events, ""
    if len(actions) > MOST_ACTIONS:
        stretches = np.array_split(np.array(actions), MOST_ACTIONS)
        actions = [int(stretch[centrality[stretch].argmax()]) for stretch in stretches]
        note = (
            f"The story has {len(passages):,} sentences. Each action is the most typical sentence of one "
            f"of {MOST_ACTIONS} equal stretches. Themes and the text channel read the whole story."
        )
    nodes = (
        quoted("narrative", max(events, key=lambda place: centrality[place])),
        *(phrase("theme", "themes", number, events) for number in themes),
        *(quoted("action", place) for place in actions),
        quoted("outcome", events[-1]),
        *(phrase("outcome", "endings", number, resolution) for number in ending),
    )
    votes: dict[str, float] = defaultdict(float)
    for number in themes:
        votes[entries("themes")[number].plot_type] += strength[number]
    return NarrativeGraph(nodes, max(votes, key=votes.__getitem__), LocalExtractor.name, note)
