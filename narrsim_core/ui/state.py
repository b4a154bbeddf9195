"""Choices that hold across pages and stand in the URL, so that a view can be sent to someone."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from narrsim_core.ui.text import literal


def choice(
    label: str,
    options: Sequence[str],
    key: str,
    *,
    default: str | None = None,
    show: Callable[[str], str] = str,
    widget: Callable[..., Any] = st.selectbox,
    **more: Any,
) -> str:
    """One of `options`, kept in the URL under `key`. Only a selectbox may show users' text."""
    state, asked = st.session_state, arrived(key)
    if asked in options:
        state[key] = asked
    elif asked is not None:
        literal(f"This link asks for “{asked}” ({label.lower()}), which is not available here.", "warning")
    if state.get(key) not in options:
        state[key] = default if default in options else options[0]
    value = widget(label, options, format_func=show, key=key, persist_state="session", **more)
    publish(key, value)
    return value


def arrived(key: str) -> str | None:
    """The URL's value for `key`, if a link brought it and the page has not seen it yet."""
    value = st.query_params.get(key)
    return None if value == st.session_state.get(f"url:{key}") else value


def publish(key: str, value: str | None) -> None:
    """Put `value` in the URL, or take `key` out of it."""
    st.session_state[f"url:{key}"] = value
    if value is None:
        if key in st.query_params:
            del st.query_params[key]
    elif st.query_params.get(key) != value:
        st.query_params[key] = value


def address(page: str, **query: str) -> str:
    """A relative URL, for a table's link column."""
    return f"{page}?{urlencode(query)}"
