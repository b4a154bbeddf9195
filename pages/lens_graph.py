"""What does LENS see? A story's graph, and a pair's score split into graph, text and cross."""

import streamlit as st

from narrsim_core.tasks.lens.pair import explain_pair
from narrsim_core.text.cautions import check_story
from narrsim_core.ui.frame import frame, stop
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.lens_graph import show_graph
from narrsim_core.ui.lens_split import show_split
from narrsim_core.ui.mask_editor import edit_masks
from narrsim_core.ui.picker import pick_story, submitted_pair
from narrsim_core.ui.state import choice, publish
from narrsim_core.ui.text import literal, warnings

VIEWS = {"story": "One story", "pair": "A pair"}

with frame("LENS graph", "Who does what to whom?") as app:
    explain("A story's [cast], events and themes. They make the graph by which [LENS] compares stories.")
    view = choice(
        "Show",
        list(VIEWS),
        "view",
        default="pair" if "b" in st.query_params else "story",
        show=VIEWS.__getitem__,
        widget=st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    if view == "story":
        publish("b", None)
        [story] = edit_masks({"a": pick_story(app.corpus, "a", "Story", height=110)})
        with st.container(key="current"):
            if story.text:
                check_story(story)
                show_graph(app, story, "a")
            else:
                st.info("Paste, upload or pick a story to see its graph.")
        stop()

    pair = submitted_pair(app.corpus)
    a, b = pair.a, pair.b
    with pair.results():
        if not (a.text and b.text):
            st.info("Paste, upload or pick two stories, then press Compare.")
            stop()
        warnings(check_story(a) + check_story(b))
        key = ("lens split", app.key, a.digest, b.digest)
        private = a.private or b.private
        if explained := background("LENS", key, lambda: explain_pair(app.space, a, b), private=private):
            show_split(explained)
            for slot, story in (("a", a), ("b", b)):
                st.subheader(label := f"Story {slot.upper()}", anchor=False)
                if story.title != label:
                    literal(story.title, "title")
                show_graph(app, story, slot)
