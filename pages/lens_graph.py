"""What does LENS see? A story's graph, and a pair's score split into graph, text and cross."""

import streamlit as st

from narrsim_core.tasks.lens.pair import explain_pair
from narrsim_core.text.cautions import check_story
from narrsim_core.ui.frame import frame
from narrsim_core.ui.jobs import background
from narrsim_core.ui.lens_graph import service_notice, show_graph
from narrsim_core.ui.lens_split import show_split
from narrsim_core.ui.picker import pick_story
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import literal, warnings

VIEWS = {"story": "One story", "pair": "A pair"}

with frame("LENS graph", "What does LENS see?") as app:
    service_notice(app)
    view = choice(
        "Show",
        list(VIEWS),
        "view",
        default="pair" if "b" in st.query_params else "story",
        show=VIEWS.__getitem__,
        widget=st.radio,
        horizontal=True,
        label_visibility="collapsed",
    )
    slots = {"a": "Story A", "b": "Story B"} if view == "pair" else {"a": "Story"}
    stories = {}
    for column, (slot, label) in zip(st.columns(len(slots)), slots.items(), strict=True):
        with column:
            stories[slot] = pick_story(app.corpus, slot, label, height=110)

    if not all(story.text for story in stories.values()):
        st.info("Paste, upload or pick a story to see its graph.")
    elif view == "story":
        check_story(stories["a"])
        show_graph(app, stories["a"], "a")
    else:
        a, b = stories.values()
        warnings(check_story(a) + check_story(b))
        key = ("lens split", app.key, a.digest, b.digest)
        private = a.private or b.private
        if explained := background("LENS", key, lambda: explain_pair(app.space, a, b), private=private):
            show_split(explained)
            for slot, story in stories.items():
                st.subheader(slots[slot], anchor=False)
                if story.title != slots[slot]:
                    literal(story.title, "title")
                show_graph(app, story, slot)
