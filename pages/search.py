"""Search: where have I heard this before?"""

import streamlit as st

from narrsim_core.present.wording.answer import CHANCE
from narrsim_core.present.wording.search import search_finding
from narrsim_core.tasks.search.run import search_corpus
from narrsim_core.text.cautions import check_story
from narrsim_core.ui import search
from narrsim_core.ui.filters import choose_filter
from narrsim_core.ui.frame import frame
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.mask_editor import edit_masks
from narrsim_core.ui.picker import PICK, pick_story
from narrsim_core.ui.text import backends, finding, literal, warnings

with frame("Search", "Where have I heard this before?") as app:
    explain("Finds the stories of the sidebar's [corpus] that share your story's [plot], or its [setting].")
    [story] = edit_masks({"a": pick_story(app.corpus, "a", "Your story", height=130, opens_on=PICK)})
    left, right = st.columns([3, 2])
    with left:
        asked = search.choose_method(app)
    with right, st.container(horizontal=True):
        where = choose_filter(app).where
        top = st.number_input("Stories to list", 1, 50, 5, key="hits", persist_state="session", width=120)
    check_story(story)

    method = search.ready(app, asked)
    key, private = ("search", app.key, story, method.key, top, where), story.private or not method.cacheable
    if found := background(
        "Searching", key, lambda: search_corpus(app.space, story, method, top, where), private=private
    ):
        finding(search_finding(found))
        if any(hit.verdict for hit in found.hits):
            literal(f"{CHANCE} Open Compare, and read the episodes, before you trust a hit.", "small")
        warnings(found.warnings)
        search.show_hits(app, story, found)
        st.subheader("Map of the corpus", anchor=False)
        search.show_map(app, story, method, found)
        backends(found.backends)
