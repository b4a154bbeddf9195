"""Name mask: is it only the names?"""

import streamlit as st

from narrsim_core.present.wording.study import mask_finding
from narrsim_core.tasks.study.plans import lexical_only, mask_methods
from narrsim_core.ui import masks
from narrsim_core.ui.frame import frame, messages
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.state import tabs
from narrsim_core.ui.studies import choose_setup
from narrsim_core.ui.text import backends, finding, literal, warnings

TABS = ["With names and without", "Masks on a story", "What each mask misses", "Answers that change"]

with frame("Name mask", "Is it only the names?") as app:
    explain(
        "Retellings often keep their characters' names, so a method can find them without following the "
        "plot. A [method] that follows the plot should find as many when a [mask] hides the names."
    )
    setup = choose_setup(app)
    with st.container():
        setup.filter.describe()
        methods = mask_methods(setup.app.corpus, app.mask)
        if study := setup.best_so_far(methods, lexical_only(methods)):
            finding(mask_finding(study, ["tfidf", "fusion"], app.mask))
            literal(app.corpus.note, "small")
            warnings(study.warnings)

    effect, story, leaks, flips = tabs(TABS, "mask tab").values()
    if effect.open and study:
        with effect:
            masks.show_effect(study)
    if story.open or (effect.open and not study):
        with story if story.open else effect, messages():
            masks.show_story(app)
    if leaks.open:
        with leaks:
            masks.show_leaks(setup.app)
    if flips.open and study:
        with flips:
            masks.show_flips(setup, study)
    backends(study.backends if study else {})
