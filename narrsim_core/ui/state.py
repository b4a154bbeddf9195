"""Choices that hold across pages and stand in the URL, so that a view can be sent to someone."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_tab_container import TabContainer

from narrsim_core.stories import Story
from narrsim_core.ui.text import literal


@dataclass
class Run:
    """What one run of a page's script gathers, for the frame to act on at its end."""

    page: str = ""
    entered: bool = False  # Whether the last finished run was of another page.
    top: DeltaGenerator | None = None  # Where notices stand.
    url: dict[str, str | None] = field(default_factory=dict)
    jobs: dict[Hashable, Any] = field(default_factory=dict)
    texts: int = 0  # The stories in play: the corpus's, and the user's own on this page.
    outdated: bool = False  # Whether what is being drawn belongs to earlier inputs.


_run: ContextVar[Run | None] = ContextVar("run", default=None)


def this_run() -> Run:
    """The run that is drawing the page."""
    return _run.get() or Run()


@contextmanager
def running(page: str) -> Iterator[Run]:
    """One run of `page`. The URL changes once, at its end."""
    state = st.session_state
    run = Run(page, entered=state.get("last page") != page)
    token = _run.set(run)
    try:
        yield run
    finally:
        _run.reset(token)
    now = st.query_params.to_dict()
    query = {key: value for key, value in (now | run.url).items() if value is not None}
    if query != now:
        st.query_params.from_dict(query)
    state.update({f"url:{key}": value for key, value in run.url.items()} | {"last page": page})


def choice(
    label: str,
    options: Sequence[str],
    key: str,
    *,
    default: str | None = None,
    show: Callable[[str], str] = str,
    widget: Callable[..., Any] = st.selectbox,
    stored: bool = False,
    **more: Any,
) -> str:
    """One of `options`, kept in the URL under `key`. Only a selectbox may show users' text.

    `stored` options can be removed from this machine, and the user is told if the chosen one was.
    """
    state, asked = st.session_state, arrived(key)
    before, fault = state.get(key), None
    if asked in options:
        state[key] = asked
    elif asked is not None:
        fault = f"This link asks for “{asked}” ({label.lower()}), which is not available here."
    elif stored and before is not None and before not in options:
        fault = f"“{before}” ({label.lower()}) is no longer on this machine."
    if state.get(key) not in options:
        state[key] = default if default in options else options[0]
    value = widget(label, options, format_func=show, key=key, persist_state="session", **more)
    notice(key, fault and f"{fault} “{show(value)}” is shown instead.", value)
    publish(key, value)
    return value


def choices(
    label: str,
    options: Sequence[str],
    key: str,
    *,
    default: Sequence[str] = (),
    show: Callable[[str], str] = str,
    between: str = ",",
    **more: Any,
) -> list[str]:
    """Any of `options`, kept in the URL under `key` with `between` between them."""
    state, asked = st.session_state, arrived(key)
    wanted = state.get(key, default) if asked is None else list(filter(None, asked.split(between)))
    state[key] = [name for name in dict.fromkeys(wanted) if name in options]
    value = st.multiselect(label, options, format_func=show, key=key, persist_state="session", **more)
    lost = ", ".join(f"“{name}”" for name in wanted if name not in options)
    notice(key, lost and f"{label}: not available here, and left out: {lost}.", value)
    publish(key, between.join(value))
    return value


def tabs(names: Sequence[str], key: str) -> dict[str, TabContainer]:
    """Tabs by name. The chosen one stays open through new results, a change of page and a reload.

    Draw only in the one that is `.open`. A page has one such set, and `key` is its own.
    """
    state, chosen = st.session_state, f"chosen:{key}"
    if (asked := arrived("tab")) is not None:
        state[chosen] = asked
    if state.get(chosen) in names:
        state[key] = state[chosen]
    made = st.tabs(names, key=key, on_change=lambda: state.update({chosen: state[key]}))
    publish("tab", state.get(chosen))
    return dict(zip(names, made, strict=True))


def notice(key: str, message: str | None, value: object) -> None:
    """A warning at the top of the page, which stays until `value` changes or it is dismissed."""
    notices = st.session_state.setdefault("notices", {})
    if message:
        notices[key] = (message, value)
    if key in notices and notices[key][1] != value:
        del notices[key]
    if key in notices:
        with (this_run().top or st).container(horizontal=True, vertical_alignment="center"):
            literal(notices[key][0], "warning")
            st.button("Dismiss", f"dismiss:{key}", type="tertiary", on_click=notices.pop, args=(key, None))


def kept(name: str, story: Story) -> Story:
    """The session's earlier copy of an unchanged story, with all that was derived from it."""
    if st.session_state.get(name) != story:
        st.session_state[name] = story
    return st.session_state[name]


def arrived(key: str) -> str | None:
    """The URL's value for `key`, if a link brought it and the page has not seen it yet."""
    value = st.query_params.get(key)
    return None if value == st.session_state.get(f"url:{key}") else value


def publish(key: str, value: str | None) -> None:
    """Put `value` in the URL, or take `key` out of it."""
    st.session_state[f"url:{key}"] = st.query_params.get(key)
    this_run().url[key] = value


def published() -> Mapping[str, str]:
    """The link to the page as it has been drawn so far."""
    return {key: value for key, value in this_run().url.items() if value is not None}


def address(page: str, **query: str) -> str:
    """A relative URL, for a table's link column."""
    return f"{page}?{urlencode(query)}"
