"""Name mask: is it only the names?"""

import streamlit as st

from narrsim_core.present.wording.study import mask_finding
from narrsim_core.tasks.study.plans import lexical_only, mask_methods
from narrsim_core.ui import masks
from narrsim_core.ui.frame import frame, messages
from narrsim_core.ui.studies import best_so_far, choose_design
from narrsim_core.ui.text import backends, finding, literal, warnings

with frame("Name mask", "Is it only the names?") as app:
    top = st.container()
    effect, story, leaks, flips = st.tabs(
        ["Each method's drop", "Masks on a story", "What each mask leaks", "Queries that flip"],
        key="mask tab",
        on_change="rerun",
    )
    footer = st.container()
    with footer, st.popover("Study settings", icon=":material/tune:"):
        design, acts = choose_design()

    with top:
        methods = mask_methods(app.corpus, app.mask)
        study = best_so_far(app, methods, lexical_only(methods), design, acts)
        if study:
            finding(mask_finding(study, ["tfidf", "fusion"], app.mask))
            warnings(study.warnings)
    if effect.open and study:
        with effect:
            masks.show_effect(study)
    if story.open or (effect.open and not study):
        with story if story.open else effect, messages():
            masks.show_story(app)
    if leaks.open:
        with leaks:
            masks.show_leaks(app)
    if flips.open and study:
        with flips:
            masks.show_flips(app, study)
    with footer:
        literal(app.corpus.note, "small")
        backends(study.backends if study else {})
