"""Cases: where does a method fail, and why?"""

from collections import Counter

import streamlit as st

from narrsim_core.tasks.study.cases import OUTCOMES, cases, select
from narrsim_core.ui.cases import case_table, choose_case, show_case
from narrsim_core.ui.frame import frame
from narrsim_core.ui.state import choice
from narrsim_core.ui.studies import choose_design, method_names, study_of
from narrsim_core.ui.text import backends, finding, literal

with frame("Cases", "Where does it fail, and why?") as app:
    first, second, third = st.columns([2, 2, 1], vertical_alignment="bottom")
    with third, st.popover("Settings", icon=":material/tune:", width="stretch"):
        design, acts = choose_design()
    with first:
        a = choice("Method", method_names(app, design), "method_a", default="three-act")
    with second:
        b = choice("Against", method_names(app, design), "method_b", default="orderless")

    if study := study_of(app, list(dict.fromkeys([a, b, "tfidf"])), design, acts):
        found = cases(study, a, b)
        counts = Counter(case.outcome for case in found)
        finding(
            f"Of {len(found):,} queries, {a} fixes {counts['fixed']} that {b} gets wrong, and breaks "
            f"{counts['broken']} that it gets right. Plain TF-IDF gets "
            f"{study.results['tfidf'].correct:,} right."
        )
        left, right = st.columns([3, 1], vertical_alignment="bottom")
        with left:
            outcome = choice(
                "Outcome",
                [*OUTCOMES.values(), "all"],
                "outcome",
                default="fixed" if counts["fixed"] else "all",
                show=lambda name: f"{name.capitalize()} ({counts[name] if name != 'all' else len(found)})",
                widget=st.segmented_control,
                required=True,
                wrap=True,
            )
        shown = select(
            found,
            None if outcome == "all" else outcome,
            right.text_input("Title contains", key="title filter"),
        )
        if shown:
            show_case(app, choose_case(app, shown), a, b)
            case_table(app, shown, a, b)
        else:
            literal("No query fits these filters.", "warning")
        backends(study.backends)
