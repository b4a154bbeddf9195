"""Training and adaptation as background jobs, with live curves."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from narrsim_core.datasets import catalog
from narrsim_core.lens.checkpoint import check_new_name, checkpoint_names
from narrsim_core.lens.recipes import PRESETS, STRONG_CORAL_WEIGHT, Adaptation
from narrsim_core.present.figures.lens_charts import curve_chart
from narrsim_core.present.wording.lens import card_rows
from narrsim_core.settings import Settings
from narrsim_core.store.jobs import Job
from narrsim_core.training.lens.workflows import (
    ADAPTATIONS,
    Saved,
    TripleSet,
    adapt_checkpoint,
    train_checkpoint,
)
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.jobs import background, shared_jobs
from narrsim_core.ui.state import publish
from narrsim_core.ui.text import finding, warnings

_TASKS = {"train": "Train"} | ADAPTATIONS
_ABOUT = {
    "train": "Trains a new network, and keeps the epoch with the lowest loss on a held-out tenth. Training "
    "loss runs higher, as it is measured on disturbed graphs.",
    "coral": "Adapts the sidebar's checkpoint so that its vectors spread alike on source and target. "
    "The target's labels are never read.",
    "pseudo": "Adapts the sidebar's checkpoint to its own confident answers. No label is read.",
}
_PRESETS = {
    "default": "default: a frozen start and a small residual",
    "published": "published: LENS's own settings (slow)",
    "every-action": "every-action: published, with every action read (slow)",
}


def show_training(settings: Settings) -> None:
    """The form, and the job that the URL names, so that a reload finds it again."""
    task = st.radio("Task", list(_TASKS), format_func=_TASKS.__getitem__, horizontal=True)
    st.caption(f"{_ABOUT[task]} The SemEval test triples are refused.")
    work = _form(task, settings)
    taken = checkpoint_names()
    suggested = next(name for n in range(1, len(taken) + 2) if (name := f"my-lens-{n}") not in taken)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the new checkpoint", suggested, width=320).strip()
        clicked = st.button("Start", type="primary")
    if clicked:
        key = ("lens training", check_new_name(name))
        if (earlier := shared_jobs().get(key)) and not earlier.running:
            shared_jobs().forget(key)
        shared_jobs().start(key, _TASKS[task], partial(work, name))
        publish("job", name)
    if shared_jobs().get(key := ("lens training", name := st.query_params.get("job", ""))):
        _follow(key, name, partial(work, name))


def _form(task: str, settings: Settings) -> Callable[[str], Saved]:
    names = [name for name in catalog.triple_set_names() if name != "semeval-test"]
    left, middle, right = st.columns([2, 3, 1])
    data = left.selectbox("Labelled triples" if task == "train" else "Target triples", names)
    if task == "train":
        preset = middle.selectbox("Preset", list(PRESETS), format_func=_PRESETS.__getitem__)
        recipe = PRESETS[preset].changed(epochs=right.number_input("Epochs", 1, 200, PRESETS[preset].epochs))
        return lambda name: train_checkpoint(_open(data), recipe, name, settings.extractor)
    source, adaptation = None, Adaptation()
    if task == "coral":
        source = middle.selectbox("Labelled source triples", names, len(names) - 1)
        epochs = right.number_input("Epochs", 1, 200, adaptation.coral_epochs)
        weights = {STRONG_CORAL_WEIGHT: "large enough to act", adaptation.coral_weight: "as published"}
        weight = st.radio(
            "Weight of the covariance gap",
            list(weights),
            format_func=lambda value: f"{value:g}, {weights[value]}",
            horizontal=True,
            help="The gap is about a billionth of the triplet loss, so the published weight has no effect.",
        )
        adaptation = adaptation.changed(coral_epochs=epochs, coral_weight=weight)
    else:
        confidence = middle.number_input("Least margin to take a triple", 0.0, 2.0, adaptation.confidence)
        rounds = right.number_input("Rounds", 1, 50, adaptation.rounds)
        adaptation = adaptation.changed(confidence=confidence, rounds=rounds)
    return lambda name: adapt_checkpoint(
        task, _open(data), _open(source) if source else None, settings, adaptation, name
    )


def _open(name: str) -> TripleSet:
    return TripleSet(name, catalog.open_triples(name))


def _follow(key: tuple[str, str], name: str, work: Callable[[], Saved]) -> None:
    if saved := background("Training", key, work, live=_live):
        finding(f"Saved the checkpoint “{name}”. Choose it under LENS in the sidebar to evaluate it.")
        warnings(saved.warnings)
        chart(curve_chart(saved.curve), "lens_curve")
        table(saved.rows(), "lens_curve")
        table(card_rows(saved.card), "lens_new_card", wrap=True)


def _live(job: Job[Saved]) -> None:
    if job.curve:
        chart(curve_chart(list(job.curve)), "lens_live_curve")
