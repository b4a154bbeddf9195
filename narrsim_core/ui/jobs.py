"""Work that runs behind a page, with progress, time left and Cancel."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from narrsim_core.store.cache import key as digest
from narrsim_core.store.jobs import Job, Jobs
from narrsim_core.ui.text import literal

T = TypeVar("T")

_PATIENCE = 0.7  # Seconds to wait before the page is drawn without the result.


@st.cache_resource(show_spinner=False)
def shared_jobs() -> Jobs:
    """Jobs on corpora. They outlive a reload, and every tab shares them."""
    return Jobs(capacity=64)


def jobs(*, private: bool = False) -> Jobs:
    """Where a job lives: one on pasted text belongs to its visitor's session."""
    return st.session_state.setdefault("private jobs", Jobs(capacity=16)) if private else shared_jobs()


def background(
    title: str,
    key: Hashable,
    work: Callable[[], T],
    *,
    private: bool = False,
    live: Callable[[Job[T]], None] | None = None,
) -> T | None:
    """The result of `work`, or None while it runs or after it has failed, which is then shown.

    `work` runs once for each `key`, off the page's thread, so it must not call Streamlit. `title` is
    our own words. `live` draws under the progress bar, for instance from `job.curve`.
    """
    home = jobs(private=private)
    is_new = home.get(key) is None
    job = home.start(key, title, work)
    if not job.wait(_PATIENCE if is_new else 0):
        _progress(job, digest(key), live)
        return None
    if not job.error and not job.cancelled:
        return job.result
    literal(
        job.error or f"{title}: cancelled. What was finished is kept.", "error" if job.error else "warning"
    )
    st.button(
        "Try again" if job.error else "Resume", key=f"again:{digest(key)}", on_click=home.forget, args=(key,)
    )
    return None


@st.fragment(run_every=0.6)
def _progress(job: Job[Any], name: str, live: Callable[[Job[Any]], None] | None) -> None:
    if not job.running:
        st.rerun()
    step, left = job.step, job.seconds_left
    wait = (
        ""
        if left is None or left < 3
        else f", about {left:.0f} s left"
        if left < 90
        else f", about {left / 60:.0f} min left"
    )
    bar, stop = st.columns([6, 1], vertical_alignment="bottom")
    bar.progress(min(step.done / step.total, 1.0) if step.total else 0.0, f"{job.title} · {step.label}{wait}")
    label = "Stopping…" if job.stopping else "Cancel"
    stop.button(label, key=f"cancel:{name}", on_click=job.cancel, disabled=job.stopping, width="stretch")
    if live:
        live(job)
