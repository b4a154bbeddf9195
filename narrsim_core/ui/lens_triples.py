"""The choice of a set of triples."""

from collections.abc import Iterable
from dataclasses import dataclass

import streamlit as st

from narrsim_core.datasets import catalog
from narrsim_core.index.space import Space
from narrsim_core.stories import Triple
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import literal


@dataclass(frozen=True)
class ChosenTriples:
    """`rows` has None for each skipped input row."""

    name: str
    stamp: str
    rows: tuple[Triple | None, ...]
    space: Space

    @property
    def triples(self) -> list[Triple]:
        """The rows that could be read."""
        return [row for row in self.rows if row]

    @property
    def texts(self) -> int:
        """The number of different stories."""
        return count_texts(self.triples)


def count_texts(triples: Iterable[Triple]) -> int:
    """The number of different stories in `triples`."""
    return len({story.text for triple in triples for story in (triple.anchor, triple.a, triple.b)})


def choose_triples(app: App) -> ChosenTriples:
    """A selectbox, the set's credit, and the way to more sets."""
    notes = {dataset.name: dataset.note for dataset in catalog.datasets() if dataset.triples}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choice(
            "Questions (triples)",
            list(notes),
            "triples",
            default="semeval-test",
            stored=True,
            width=320,
        )
        link("Data", "Fetch or upload triples")
    literal(notes[name], "small")
    stamp = catalog.stamp(name)
    return ChosenTriples(name, stamp, _rows(name, stamp), app.space)


def triples_of(name: str) -> list[Triple]:
    """A set's triples, read once."""
    return [row for row in _rows(name, catalog.stamp(name)) if row]


@st.cache_resource(max_entries=3, show_spinner="Opening the triples")
def _rows(name: str, stamp: str) -> tuple[Triple | None, ...]:
    return catalog.load_triple_rows(name)
