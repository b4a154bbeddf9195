"""Training and adaptation as background jobs, with live curves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from narrsim_core.datasets import catalog
from narrsim_core.errors import InputError
from narrsim_core.lens.checkpoint import check_new_name, checkpoint_names
from narrsim_core.lens.recipes import PRESETS, STRONG_CORAL_WEIGHT, Adaptation
from narrsim_core.present.figures.lens_charts import curve_chart
from narrsim_core.present.wording.lens import card_rows
from narrsim_core.settings import Settings
from narrsim_core.store.jobs import Job
from narrsim_core.training.lens.workflows import Saved, TripleSet, adapt_checkpoint, train_checkpoint
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.jobs import background, shared_jobs
from narrsim_core.ui.lens_triples import count_texts, triples_of
from narrsim_core.ui.state import arrived, publish
from narrsim_core.ui.text import finding, literal, warnings

_TASKS = {
    "train": "Train a new network",
    "coral": "Adapt to other stories (CORAL)",
    "pseudo": "Adapt to its own answers (pseudo-labelling)",
}
_ABOUT = {
    "train": "An epoch is one pass over the triples. A tenth is held out, and the epoch with the lowest "
    "error (loss) on it is kept. Training loss runs higher, as it is measured on disturbed graphs.",
    "coral": "Adapts the sidebar's checkpoint so that its vectors spread alike on source and target. "
    "The target's labels are never read.",
    "pseudo": "Adapts the sidebar's checkpoint to its own confident answers. No label is read.",
}
_PRESETS = {
    "default": "Learn a small correction to the untrained summary (default)",
    "published": "Learn from nothing, as LENS's authors did; slow (published)",
    "every-action": "The same, reading every action; slow (every-action)",
}
_KEPT: dict[str, Any] = {"persist_state": "session"}


@dataclass(frozen=True, eq=False)
class _Training:
    """A run as it was started, whatever the form says since. It is its job's key."""

    work: Callable[[], Saved]
    texts: int


@st.cache_resource(show_spinner=False)
def _trainings() -> dict[str, _Training]:
    """The latest run for each checkpoint's name."""
    return {}


def show_training(settings: Settings) -> None:
    """The form, and the run that the URL or the session names, so that it is found again."""
    state, runs = st.session_state, _trainings()
    task = st.radio(
        "Task", list(_TASKS), format_func=_TASKS.__getitem__, horizontal=True, key="task", **_KEPT
    )
    st.caption(f"{_ABOUT[task]} The SemEval test triples are refused.")
    work, sets = _form(task, settings)
    busy = [name for name, run in runs.items() if getattr(shared_jobs().get(run), "running", False)]
    taken = [*checkpoint_names(), *busy]
    free = next(name for n in range(1, len(taken) + 2) if (name := f"my-lens-{n}") not in taken)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Name of the new checkpoint", placeholder=free, width=320, key="new name")
        clicked = st.button("Start", type="primary")
    name = arrived("job") or state.get("training", "")
    if clicked:
        state["training"] = ""
        publish("job", None)
        if (name := check_new_name(typed.strip() or free)) in busy:
            raise InputError(f"“{name}” is being trained now. Cancel that first, or choose another name.")
        texts = count_texts(triple for one in sets for triple in triples_of(one))
        runs[name] = _Training(partial(work, name), texts)
    if name in runs and (clicked or shared_jobs().get(runs[name])):
        state["training"] = name
        publish("job", name)
        _follow(name, runs[name])


def _form(task: str, settings: Settings) -> tuple[Callable[[str], Saved], list[str]]:
    """The work for a checkpoint's name, and the sets of triples that it reads."""
    names = [name for name in catalog.triple_set_names() if name != "semeval-test"]
    left, middle, right = st.columns([2, 3, 1])
    data = left.selectbox(
        "Labelled triples" if task == "train" else "Target triples", names, key="data", **_KEPT
    )
    if task == "train":
        preset = middle.selectbox("Preset", list(PRESETS), format_func=_preset, key="preset", **_KEPT)
        epochs = right.number_input("Epochs", 1, 200, PRESETS[preset].epochs, key=f"epochs:{preset}", **_KEPT)
        recipe = PRESETS[preset].changed(epochs=epochs)
        return lambda name: train_checkpoint(_open(data), recipe, name, settings.extractor), [data]
    source, adaptation = None, Adaptation()
    if task == "coral":
        source = middle.selectbox("Labelled source triples", names, len(names) - 1, key="source", **_KEPT)
        epochs = right.number_input("Epochs", 1, 200, adaptation.coral_epochs, key="epochs", **_KEPT)
        weights = {STRONG_CORAL_WEIGHT: "large enough to act", adaptation.coral_weight: "as published"}
        weight = st.radio(
            "Weight of the difference in spread (covariance gap)",
            list(weights),
            format_func=lambda value: f"{value:g}, {weights[value]}",
            horizontal=True,
            help="The gap is about a billionth of the triplet loss, so the published weight has no effect.",
            key="gap weight",
            **_KEPT,
        )
        adaptation = adaptation.changed(coral_epochs=epochs, coral_weight=weight)
    else:
        label = "Least margin to take a triple"
        confidence = middle.number_input(label, 0.0, 2.0, adaptation.confidence, key="confidence", **_KEPT)
        rounds = right.number_input("Rounds", 1, 50, adaptation.rounds, key="rounds", **_KEPT)
        adaptation = adaptation.changed(confidence=confidence, rounds=rounds)

    def adapt(name: str) -> Saved:
        labelled = _open(source) if source else None
        return adapt_checkpoint(task, _open(data), labelled, settings, adaptation, name)

    return adapt, [data, *([source] if source else [])]


def _preset(name: str) -> str:
    return _PRESETS.get(name, name)


def _open(name: str) -> TripleSet:
    return TripleSet(name, catalog.open_triples(name))


def _follow(name: str, run: _Training) -> None:
    if not (saved := background(f"Training “{name}”", run, run.work, texts=run.texts, live=_live)):
        if getattr(shared_jobs().get(run), "cancelled", False):
            literal("No checkpoint was saved. Starting again begins at the first epoch.", "small")
        return
    if name not in checkpoint_names():
        literal(f"The checkpoint “{name}” of this run has since been removed.", "warning")
    elif saved.learned:
        finding(f"Saved the checkpoint “{name}”. To evaluate it, choose it in the sidebar, under LENS.")
    warnings(saved.warnings)
    chart(curve_chart(saved.curve), "lens_curve")
    table(saved.rows(), "lens_curve")
    table(card_rows(saved.card), "lens_new_card", wrap=True)


def _live(job: Job[Saved]) -> None:
    if job.curve:
        chart(curve_chart(list(job.curve)), "lens_live_curve")
