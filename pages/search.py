"""Search: where have I heard this before?"""

import streamlit as st

from narrsim_core.methods import known_methods
from narrsim_core.tasks.search import search_corpus, search_finding
from narrsim_core.text.cautions import check_story
from narrsim_core.ui import search
from narrsim_core.ui.frame import frame, stop
from narrsim_core.ui.jobs import background
from narrsim_core.ui.picker import PICK, pick_story
from narrsim_core.ui.readiness import prepared
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import backends, finding, literal, warnings

with frame("Search", "Where have I heard this before?") as app:
    story = pick_story(app.corpus, "a", "Your story", height=130, opens_on=PICK)
    first, second, third = st.columns([3, 2, 1])
    with first:
        known = {name: kind for name, kind in known_methods().items() if kind.general}
        method = choice(
            "Method",
            list(known),
            "method",
            default="fusion",
            show=lambda name: f"{name}: {known[name].label}",
        )
    with second:
        names = choice(
            "Names",
            ["count", "ignore"],
            "names",
            show=str.capitalize,
            widget=st.segmented_control,
            required=True,
        )
    top = third.number_input("Hits", 1, 50, 5, key="hits", persist_state="session")
    check_story(story)

    space, chosen = app.space, known[method]("none" if names == "count" else app.plain_mask)
    if not prepared(app, space, [str(chosen)]):
        if not chosen.needs:
            stop()
        literal(f"{chosen} is not ready, so these hits are by shared words (TF-IDF).", "warning")
        chosen = known["tfidf"](chosen.mask)
    name = str(chosen)
    key = ("search", app.key, story, name, top)
    if found := background(
        "Searching", key, lambda: search_corpus(space, story, name, top), private=story.private
    ):
        finding(search_finding(found))
        warnings(found.warnings)
        search.show_hits(app, story, found)
        st.subheader("Map of the corpus", anchor=False)
        search.show_map(app, story, found)
        backends(found.backends)
