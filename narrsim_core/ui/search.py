"""The parts of the Search page."""

from dataclasses import asdict

import numpy as np
import streamlit as st

from narrsim_core.present.figures.corpus_map import corpus_map
from narrsim_core.stories import Story
from narrsim_core.tasks import corpus_map as atlas
from narrsim_core.tasks.compare.reading import percent
from narrsim_core.tasks.search import Search
from narrsim_core.ui.display import chart, csv_button
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.jobs import background
from narrsim_core.ui.text import literal


def show_hits(app: App, story: Story, found: Search) -> None:
    """Each hit with its best passage, and a link to Compare."""
    for rank, hit in enumerate(found.hits, 1):
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                literal(f"{rank}. {hit.title}", "title")
                link(
                    "Compare", "Compare", **app.query, **({} if story.private else {"a": story.id}), b=hit.id
                )
            literal(f"“{hit.passage}”")
            literal(f"Matches your “{hit.query_passage}”", "small")
            scale = "" if hit.percentile is None else f", above {percent(hit.percentile)} of unrelated pairs"
            literal(
                f"Score {hit.score:.3f}{scale}." + (f" Family: {hit.family}." if hit.family else ""), "small"
            )
    csv_button([asdict(hit) for hit in found.hits], "hits")


def show_map(app: App, story: Story, found: Search) -> None:
    """The sample laid out by the search's method, with the query and its hits marked."""
    space, method = app.space, found.method
    points = background("Mapping the corpus", ("map", app.key, method), lambda: atlas.layout(space, method))
    if points is None:
        return

    def place() -> np.ndarray:
        hits = [space.corpus.story(hit.id) for hit in found.hits]
        return np.vstack([atlas.locate(space, method, points, some) for some in ([story], hits) if some])

    key = ("map places", app.key, story, method, len(found.hits))
    if (marked := background("Placing your story", key, place, private=story.private)) is not None:
        chart(corpus_map(space.sample, points, marked), "corpus_map")
        sample = (
            "" if len(points) == len(space.corpus) else f" It shows a fixed sample of {len(points)} stories."
        )
        st.caption(
            f"Stories that `{method}` finds alike lie close together (t-SNE); long distances mean nothing. "
            f"A family has one colour and is joined by lines; colours repeat.{sample}"
        )
