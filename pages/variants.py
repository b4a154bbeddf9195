"""Variants: which of my stories are one tale?"""

import streamlit as st

from narrsim_core.present.wording.variants import variants_finding
from narrsim_core.ui import variants
from narrsim_core.ui.filters import choose_filter
from narrsim_core.ui.frame import frame, link
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.groups import show_groups
from narrsim_core.ui.search import choose_method
from narrsim_core.ui.state import tabs
from narrsim_core.ui.story_editor import show_outcome
from narrsim_core.ui.text import backends, finding, warnings

with frame("Variants", "Which of my stories are one tale?") as app:
    with st.container(horizontal=True, vertical_alignment="center"):
        explain(
            "narrsim sorts the sidebar's [corpus] into [groups] by the texts alone, and you judge each. A "
            "story's [tie] to its group runs from 0 to 1."
        )
        link("Data", "Use your own stories")
    left, right = st.columns(2)
    with left:
        method = choose_method(app, "Group", "group")
    with right, st.container(horizontal=True):
        kept = choose_filter(app)
        strictness = variants.choose_strictness()
    if found := variants.run(kept.app, method, strictness):
        finding(variants_finding(found))
        kept.describe()
        warnings(found.warnings)
        show_outcome("variants")
        parts = {
            "Groups": lambda: show_groups(app, found),
            "Copies": lambda: variants.show_copies(found),
            "Against the labels": lambda: variants.show_agreement(found, app.corpus),
            "Table": lambda: variants.show_table(found, kept.where),
        }
        for name, tab in tabs(list(parts), "variants tab").items():
            if tab.open:
                with tab:
                    parts[name]()
        backends(found.backends)
