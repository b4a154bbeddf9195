"""Compare: are these two the same story?"""

import streamlit as st

from narrsim_core.present.wording.comparison import NO_VERDICT
from narrsim_core.ui import compare
from narrsim_core.ui.frame import frame
from narrsim_core.ui.picker import submitted_pair
from narrsim_core.ui.state import tabs
from narrsim_core.ui.text import backends, finding, literal, warnings

with frame("Compare", "Are these two the same story?") as app:
    pair = submitted_pair(app.corpus)
    with pair.results():
        top = st.container()
        if found := compare.run(app, pair.a, pair.b):
            with top:
                finding(found.reading.reasons, lead=found.reading.headline)
                warnings(found.warnings)
            with pair.tools:
                compare.report_button(app, found)
            names = ["Passages", "Who plays whom", "Order"] if found.meaning else []
            names += ["Scores", "Shared words", "Acts", "Graph and text"]
            for name, tab in tabs(names, "compare tab").items():
                if tab.open:
                    with tab:
                        compare.SECTIONS[name](app, found)
            literal(f"Percentiles are among {found.background}. {NO_VERDICT}", "small")
            backends(found.backends)
