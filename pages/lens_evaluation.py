"""What does the graph add? Accuracy on triples, diagnostics, ablations, and training."""

import streamlit as st

from narrsim_core.tasks.lens.analysis import analyse
from narrsim_core.ui import lens_results
from narrsim_core.ui.frame import frame, messages
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.lens_training import show_training
from narrsim_core.ui.lens_triples import choose_triples
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import backends, finding, warnings

SECTIONS = {
    "Accuracy": "How often it is right",
    "Triples": "Each question",
    "Ablations": "Which links matter",
    "Diagnostics": "Diagnostics",
    "Training": "Train your own",
    "Submission": "SemEval files",
}

with frame("LENS evaluation", "Does LENS's graph add anything?") as app:
    explain(
        "[LENS] reads a story twice: as text, and as a graph of its events, themes and outcome. It is tested "
        "on [triples]: given one story, the [anchor], which of two others is closer to it?"
    )
    chosen = choose_triples(app)
    key = (app.key, chosen.name, chosen.stamp)
    with st.container():
        analysis = background(
            "LENS evaluation",
            ("lens", *key),
            lambda: analyse(chosen.space, chosen.triples),
            texts=chosen.texts,
        )
        if analysis:
            finding(analysis.finding)
            warnings(list(analysis.report.warnings))

    section = choice(
        "Section",
        list(SECTIONS),
        "section",
        show=SECTIONS.__getitem__,
        wrap=True,
        widget=st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    with messages():
        if section == "Training":
            show_training(app.settings)
        elif analysis and section == "Accuracy":
            lens_results.show_accuracy(analysis)
        elif analysis and section == "Diagnostics":
            lens_results.show_diagnostics(analysis)
        elif analysis and section == "Ablations":
            lens_results.show_ablations(analysis)
        elif analysis and section == "Triples":
            lens_results.show_browser(analysis.report)
        elif analysis:
            lens_results.show_submission(chosen.space, chosen.rows, key)
    if analysis:
        backends(dict(analysis.report.backends))
