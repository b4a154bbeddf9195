"""One story's narrative graph, with its table and exports."""

import streamlit as st

from narrsim_core.present.figures.lens_graph import graph_page
from narrsim_core.stories import Story
from narrsim_core.tasks.lens.story import StoryGraph, inspect_story
from narrsim_core.ui.display import download, table
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background
from narrsim_core.ui.text import backends, finding, warnings


def show_graph(app: App, story: Story, slot: str) -> None:
    """Extract in the background, then draw."""
    key = ("lens graph", slot, app.settings, story.digest, story.title)
    result = background(
        "Graph", key, lambda: inspect_story(story, app.settings), private=story.private, texts=1
    )
    if result:
        _draw(result, f"lens_graph_{slot}")


def _draw(result: StoryGraph, name: str) -> None:
    finding(result.finding)
    warnings(list(result.warnings))
    page = graph_page(result)
    st.iframe(page)
    st.caption(
        "Hover over a node for its full text, the sentences it came from and all its edges. **Influence** is "
        "the angle by which the story's graph vector turns when the node is taken out; the shipped "
        "checkpoint gives the first action and the outcomes extra weight by design."
        + (
            " Letters stand for names, which LENS never sees. Themes and the kind of ending are the closest "
            "entries of a model-written list, so they can be wrong."
            if result.graph.extractor == "local"
            else " Each node is tied to the sentence that it most resembles."
        )
    )
    with st.container(horizontal=True):
        download("JSON", result.to_json, f"{name}.json")
        download("GraphML", result.to_graphml, f"{name}.graphml")
        download("HTML", page.encode, f"{name}.html")
    with st.expander("Every node, and the text it came from"):
        table(result.rows(), name, wrap=True)
    backends(dict(result.backends))
