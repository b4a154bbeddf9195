"""Studies for the pages: run once in the background, with the lexical part shown first."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from narrsim_core.index.space import Space
from narrsim_core.methods import known_methods
from narrsim_core.settings import ACTS, SEED
from narrsim_core.tasks.study.design import Design
from narrsim_core.tasks.study.plans import RELEASED
from narrsim_core.tasks.study.run import Study, run_study
from narrsim_core.text.masks import masks_for
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background, shared_jobs
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import literal

_SPLITS = {"pilot": "Hold out a fifth for tuning", "all": "Query every story"}


def choose_design() -> tuple[Design, int]:
    """The split, the seed and the number of acts, which every study page shares and links carry."""
    first, second, third = st.columns(3)
    with first:
        split = choice(
            "Split", list(_SPLITS), "split", show=_SPLITS.__getitem__, help="Families are never divided."
        )
    with second:
        acts = choice("Acts", [str(acts) for acts in ACTS], "study_acts", default="3")
    with third:
        asked = st.query_params.get("seed", "")
        known = [str(SEED), asked if asked.isdecimal() else "", st.session_state.get("seed", "")]
        seed = choice(
            "Seed",
            list(dict.fromkeys(filter(None, known))),
            "seed",
            accept_new_options=True,
            help="Type another to redraw the split.",
        )
    return Design(split, int(seed) if seed.isdecimal() and len(seed) < 20 else -1), int(acts)


def design_query() -> dict[str, str]:
    """The part of a link that restores `choose_design`."""
    return {key: st.session_state[key] for key in ("split", "study_acts", "seed")}


def method_names(app: App, design: Design) -> list[str]:
    """Every method under every mask that this corpus allows."""
    names = [
        str(method(mask))
        for method in known_methods().values()
        if method.general
        for mask in masks_for(annotated=app.corpus.annotated)
    ]
    return names + ([RELEASED] if app.corpus.predictions and design.split == "pilot" else [])


def study_of(app: App, methods: Sequence[str], design: Design, acts: int) -> Study | None:
    """The study of exactly these methods."""
    space = Space(app.corpus, replace(app.settings, acts=acts))
    return background(
        "Running the study", _key(app, methods, design, acts), lambda: run_study(space, methods, design)
    )


def best_so_far(
    app: App, methods: Sequence[str], interim: Sequence[str], design: Design, acts: int
) -> Study | None:
    """The study of `methods`; until that is ready, or if it cannot be, that of the lexical `interim`."""
    if list(methods) == list(interim) or not interim:
        return study_of(app, methods, design, acts)
    if study := getattr(shared_jobs().get(_key(app, methods, design, acts)), "result", None):
        return study
    if (early := study_of(app, interim, design, acts)) is None:
        return None
    if study := study_of(app, methods, design, acts):
        return study
    literal("Only the lexical methods are shown, as the others are not ready.", "small")
    return early


def _key(app: App, methods: Sequence[str], design: Design, acts: int) -> tuple[object, ...]:
    return "study", app.key, tuple(methods), design, acts
