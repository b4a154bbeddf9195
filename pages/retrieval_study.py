"""Retrieval study: does order matter, and which method wins?"""

import streamlit as st

from narrsim_core.present.wording.study import study_finding
from narrsim_core.tasks.study.plans import extended_methods, lexical_only, pilot_methods
from narrsim_core.ui import retrieval
from narrsim_core.ui.frame import frame
from narrsim_core.ui.state import choice
from narrsim_core.ui.studies import best_so_far, choose_design, method_names
from narrsim_core.ui.text import backends, finding, literal, warnings

SETS = {"all": "Pilot and new methods", "pilot": "The pilot's table", "own": "Choose"}

with frame("Retrieval study", "Does order matter? Which method wins?") as app:
    with st.container(horizontal=True):
        chosen = choice(
            "Methods",
            list(SETS),
            "methods",
            show=SETS.__getitem__,
            widget=st.segmented_control,
            required=True,
            label_visibility="collapsed",
        )
        with st.popover("Settings", icon=":material/tune:"):
            design, acts = choose_design()

    pilot = pilot_methods(app.corpus, design.split)
    methods = pilot if chosen == "pilot" else extended_methods(app.corpus, app.plain_mask, design.split)
    if chosen == "own":
        others = [name for name in method_names(app, design) if name != "tfidf"]
        picked = st.multiselect(
            "Methods beside TF-IDF",
            others,
            ["embedding:all", "fusion"],
            key="own methods",
            persist_state="session",
        )
        methods = ["tfidf", *picked]

    if study := best_so_far(app, methods, lexical_only(methods) if chosen == "own" else pilot, design, acts):
        finding(study_finding(study))
        warnings(study.warnings)
        tabs = st.tabs(list(retrieval.SECTIONS), key="study tab", on_change="rerun")
        for section, tab in zip(retrieval.SECTIONS.values(), tabs, strict=True):
            if tab.open:
                with tab:
                    section(app, study)
        literal(app.corpus.note, "small")
        backends(study.backends)
