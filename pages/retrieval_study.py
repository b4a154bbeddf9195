"""Retrieval study: does order matter, and which method wins?"""

import streamlit as st

from narrsim_core.present.wording.labels import method_label, method_name
from narrsim_core.present.wording.study import study_finding
from narrsim_core.tasks.study.plans import BASELINE, extended_methods, lexical_only, pilot_methods
from narrsim_core.ui import retrieval, study_files
from narrsim_core.ui.frame import frame, messages
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.own_methods import upload_methods
from narrsim_core.ui.state import choice, choices, tabs
from narrsim_core.ui.studies import HOW, choose_setup
from narrsim_core.ui.text import backends, finding, literal, warnings

SETS = {"all": "Main methods", "pilot": "The published set", "own": "Choose methods"}
SECTIONS = {
    "Results": retrieval.show_results,
    "Does order matter?": retrieval.show_order,
    "Method against method": retrieval.show_differences,
    "By a column": retrieval.show_slices,
    "Each query": study_files.show_queries,
    "Data checks": retrieval.show_checks,
    "For a paper": study_files.show_files,
}

with frame("Retrieval study", "Does order matter? Which method wins?") as app:
    explain(HOW)
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = choice(
            "Methods",
            list(SETS),
            "methods",
            show=SETS.__getitem__,
            widget=st.segmented_control,
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
        setup = choose_setup(app)
        own = upload_methods()

    corpus, split = setup.app.corpus, setup.design.split
    interim = pilot_methods(corpus, split)
    methods = interim if chosen == "pilot" else extended_methods(corpus, app.plain_mask, split)
    with st.container():
        if chosen == "own":
            others = [name for name in setup.method_names() if name != BASELINE and name not in own]
            label, default = "Methods to set beside shared words (TF-IDF)", ["embedding:all", "fusion"]
            methods = [BASELINE, *choices(label, others, "with", default=default, show=method_label)]
            interim = lexical_only(methods)
        setup.filter.describe()

    with st.container():
        if study := setup.best_so_far([*methods, *own], [*interim, *own]):
            finding(study_finding(study, method_name))
            literal(corpus.note, "small")
            warnings(study.warnings)
    if study:
        for name, tab in tabs(list(SECTIONS), "study tab").items():
            if tab.open:
                with tab, messages():
                    SECTIONS[name](setup, study)
        backends(study.backends)
