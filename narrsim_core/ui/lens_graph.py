"""One story's narrative graph, with its table and exports."""

import streamlit as st

from narrsim_core.present.figures.lens_events import overview, timeline
from narrsim_core.present.figures.lens_graph import cast_map, graph_page, map_height
from narrsim_core.present.wording import lens_story as words
from narrsim_core.stories import Story
from narrsim_core.tasks.lens.story import StoryGraph, inspect_story
from narrsim_core.ui.display import download, table
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background
from narrsim_core.ui.text import backends, finding, literal, warnings


def show_graph(app: App, story: Story, slot: str) -> None:
    """Extract in the background, then draw."""
    key = ("lens graph", slot, app.key, story.digest, story.title)
    result = background(
        f"Graph {slot.upper()}",
        key,
        lambda: inspect_story(story, app.settings),
        private=story.private,
        texts=1,
    )
    if result:
        _draw(result, f"lens_graph_{slot}")


def _draw(result: StoryGraph, name: str) -> None:
    finding(result.finding)
    literal(words.graph_share(result.checkpoint), "small")
    warnings(list(result.warnings))
    left, right = st.columns([3, 2], gap="medium") if result.links else (None, st.container())
    if left:
        left.iframe(cast_map(result), height=map_height(result))
        left.caption(words.MAP)
    right.html(overview(result))
    every, main = result.graph.places("action"), result.main
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader("What happens", anchor=False, width="content")
        labels = {False: f"The {len(main)} main events", True: f"All {len(every)}"}
        whole = main == every or st.segmented_control(
            "Events shown",
            list(labels),
            default=False,
            format_func=labels.__getitem__,
            required=True,
            key=f"{name}:whole",
            label_visibility="collapsed",
        )
    st.html(timeline(result, every if whole else main))
    literal(words.limits(result), "small")
    with st.container(horizontal=True):
        download("Page (HTML)", lambda: graph_page(result).encode(), f"{name}.html")
        download("JSON", result.to_json, f"{name}.json")
        download("GraphML", result.to_graphml, f"{name}.graphml")
    with st.expander("The whole graph as a table"):
        table(result.rows(), name, wrap=True)
    backends(dict(result.backends))
