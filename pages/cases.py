"""Cases: where does a method fail, and why?"""

from collections import Counter

import streamlit as st

from narrsim_core.present.wording.labels import method_name
from narrsim_core.tasks.study.cases import cases, select
from narrsim_core.ui.cases import OUTCOMES, case_table, choose_case, show_case
from narrsim_core.ui.frame import frame
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.state import choice
from narrsim_core.ui.studies import HOW, choose_method, choose_setup
from narrsim_core.ui.text import backends, finding, literal

with frame("Cases", "Where does a method fail, and why?") as app:
    explain(HOW)
    first, second, third = st.columns([2, 2, 1.1], vertical_alignment="bottom")
    with third:
        setup = choose_setup(app)
    with first:
        a = choose_method("First method", setup.method_names(), "method_a", "three-act")
    with second:
        b = choose_method("Second method", setup.method_names(), "method_b", "orderless")
    setup.filter.describe()

    if study := setup.study(list(dict.fromkeys([a, b, "tfidf"]))):
        found = cases(study, a, b)
        counts = Counter(case.outcome for case in found) + Counter(all=len(found))
        finding(
            f"Of {len(found):,} queries, {method_name(a)} gets {counts['fixed']} right that {method_name(b)} "
            f"gets wrong, and {counts['broken']} wrong that it gets right. Plain shared words (TF-IDF) get "
            f"{study.results['tfidf'].correct:,} right in all."
        )
        outcome = choice(
            "Which method is right",
            list(OUTCOMES),
            "outcome",
            default="fixed" if counts["fixed"] else "all",
            show=lambda name: f"{OUTCOMES[name]} ({counts[name]:,})",
            widget=st.segmented_control,
            required=True,
            wrap=True,
        )
        left, right = st.columns([3, 1])
        title = right.text_input("Title contains", key="title filter", persist_state="session")
        if shown := select(found, None if outcome == "all" else outcome, title):
            with left:
                case = choose_case(app, shown)
            show_case(setup, study, case, a, b)
            case_table(setup, shown, a, b)
        else:
            literal("No query fits these filters.", "warning")
        backends(study.backends)
