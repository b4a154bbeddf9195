"""Work that runs behind the pages. Each job is on every page, with progress, time left and Cancel."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

import streamlit as st

from narrsim_core.encoders.remote import Destination, Unasked, allowing
from narrsim_core.store.cache import key as digest
from narrsim_core.store.jobs import Job, Jobs, running
from narrsim_core.ui.state import published, this_run
from narrsim_core.ui.text import literal

T = TypeVar("T")

_PATIENCE = 0.7  # Seconds to wait before the page is drawn without the result.
# Seconds between looks at a job. At each, the browser draws every chart again, which slows the job.
_OFTEN, _SELDOM, _YOUNG = 0.6, 2.0, 4


@st.cache_resource(show_spinner=False)
def shared_jobs() -> Jobs:
    """Jobs on corpora. They outlive a reload, and every tab shares them."""
    return Jobs(capacity=64)


def jobs(*, private: bool = False) -> Jobs:
    """Where a job's result is kept: that of one on pasted text belongs to its visitor's session."""
    return st.session_state.setdefault("private jobs", Jobs(capacity=16)) if private else shared_jobs()


def background(
    title: str,
    key: Hashable,
    work: Callable[[], T],
    *,
    private: bool = False,
    texts: int | None = None,
    live: Callable[[Job[T]], None] | None = None,
) -> T | None:
    """The result of `work`, or None while it runs or after it has stopped, which is then shown.

    `work` runs once for each `key`, off the page's thread, so it must not call Streamlit. `title` is our
    own words: a job gives way when its page asks for another of that title instead. Before text goes to
    Gemini or Ollama, the job waits for a click that names `texts`, the most stories that it reads; by
    default, those of the corpus and the page. `live` draws under the progress bar.
    """
    home, name, place = jobs(private=private), digest(key), st.container()
    permits = st.session_state.setdefault("permits", WeakKeyDictionary())

    def start(allowed: tuple[Destination, ...] = ()) -> Job[T]:
        def run() -> T:
            with allowing(allowed):
                return work()

        return home.start(key, title, run)

    def restart(*allowed: Destination) -> None:
        if home.get(key) is job:  # Or another tab has clicked first.
            home.forget(key)
            again = start(allowed)
            if allowed:
                permits[again] = allowed

    job = start()
    is_new = _visitor() not in job.watchers
    job.watchers.add(_visitor())
    this_run().jobs[home, key] = job
    with place:
        if not job.wait(_PATIENCE if is_new else 0):
            pace = _pace(job)
            st.fragment(_follow, run_every=pace)(job, name, live, pace)
        elif isinstance(job.cancelled, Unasked):
            where, count = job.cancelled.destination, texts or this_run().texts
            literal(
                f"{title} needs {where.service}, and waits for you. At most {where.notice(count)}", "warning"
            )
            label = f"Send up to {count:,} texts" if count != 1 else "Send 1 text"
            allowed = (*permits.get(job, ()), where)
            st.button(f"{label} to {where.service}", f"allow:{name}", on_click=restart, args=allowed)
        elif job.error or job.cancelled:
            literal(job.error or f"{title}: cancelled.", "error" if job.error else "warning")
            st.button("Try again" if job.error else "Start again", f"again:{name}", on_click=restart)
        else:
            return job.result
    return None


def stop_sending() -> None:
    """Cancel what this visitor has allowed to reach a service."""
    for job in st.session_state.pop("permits", {}):
        job.cancel()


def show_other_jobs(link: Callable[..., None]) -> None:
    """At the end of a run: stop the jobs that it replaced, and list those that it did not draw."""
    run = this_run()
    for job in run.jobs.values():
        job.origin = (run.page, published())
    _drop_replaced()
    for message in st.session_state.pop("ended jobs", []):
        st.toast(message)
    if others := [job for job in running() if job not in run.jobs.values()]:
        with st.bottom:
            _list(others, link)


def _drop_replaced() -> None:
    run = this_run()
    asked = st.session_state.setdefault(f"jobs of {run.page}", {})
    titles = {job.title for job in run.jobs.values()}
    for (home, key), job in list(asked.items()):
        if (home, key) not in run.jobs and job.title in titles:
            job.watchers.discard(_visitor())
            if job.running and not job.watchers and home.get(key) is job:
                home.forget(key)
        if not job.running or _visitor() not in job.watchers:
            del asked[home, key]
    asked |= {name: job for name, job in run.jobs.items() if job.running}


def _visitor() -> str:
    return st.session_state.setdefault("visitor", uuid4().hex)


def _pace(job: Job[Any]) -> float:
    return _OFTEN if time.monotonic() - job.started < _YOUNG else _SELDOM


def _follow(job: Job[Any], name: str, live: Callable[[Job[Any]], None] | None, pace: float) -> None:
    if not job.running or _pace(job) != pace:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _progress(job, name)
    if live:
        live(job)


@st.fragment(run_every=_SELDOM)
def _list(others: list[Job[Any]], link: Callable[..., None]) -> None:
    if ended := [job for job in others if not job.running]:
        st.session_state["ended jobs"] = [
            f"{job.title}: {'failed' if job.error else 'finished'}." for job in ended if not job.cancelled
        ]
        st.rerun()
    with st.container(key="jobs", gap="xsmall"):
        for job in others:
            with st.container(horizontal=True, vertical_alignment="center"):
                _progress(job, str(id(job)))
                if job.origin and not job.stopping:
                    link(job.origin[0], "Show", **job.origin[1])


def _progress(job: Job[Any], name: str) -> None:
    step, left = job.step, job.seconds_left or 0
    wait = f", about {left:.0f} s left" if left < 90 else f", about {left / 60:.0f} min left"
    share = min(step.done / step.total, 1.0) if step.total else 0.0
    st.progress(share, f"{job.title} · {step.label}{wait if left >= 3 else ''}")
    label = "Stopping…" if job.stopping else "Cancel"
    st.button(label, f"cancel:{name}", on_click=job.cancel, disabled=job.stopping)
