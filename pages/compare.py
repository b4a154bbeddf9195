"""Compare: are these two the same story?"""

import streamlit as st

from narrsim_core.present.wording.comparison import NO_VERDICT
from narrsim_core.ui import compare
from narrsim_core.ui.frame import frame
from narrsim_core.ui.mask_editor import edit_masks
from narrsim_core.ui.picker import example_menu, pick_pair
from narrsim_core.ui.text import backends, finding, literal, warnings

with frame("Compare", "Are these two the same story?") as app:
    a, b = pick_pair(app.corpus)
    tools = st.container(horizontal=True)
    with tools:
        example_menu()
        a, b = edit_masks({"a": a, "b": b})

    top = st.container()
    if found := compare.run(app, a, b):
        with top:
            finding(found.reading.reasons, lead=found.reading.headline)
            warnings(found.warnings)
        with tools:
            compare.report_button(app, found)
        names = ["Passages", "Who plays whom", "Order"] if found.meaning else []
        names += ["Scores", "Shared words", "Acts", "Graph and text"]
        tabs = st.tabs(names, key="compare tab", on_change="rerun")
        for name, tab in zip(names, tabs, strict=True):
            if tab.open:
                with tab:
                    compare.SECTIONS[name](app, found)
        literal(f"Percentiles are among {found.background}. {NO_VERDICT}", "small")
        backends(found.backends)
