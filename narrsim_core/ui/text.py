"""Text on a page. Anything that may hold users' words goes through here, never through Markdown."""

import html

import streamlit as st

from narrsim_core.present.figures import markup


def add_style() -> None:
    """The classes that the rest of this module and `figures.markup` use."""
    st.html(f"<style>{markup.STYLE}</style>")


def literal(text: str, kind: str = "") -> None:
    """`text` exactly as given. `kind` is `finding`, `title`, `small`, `story`, `warning` or `error`."""
    role = ' role="alert"' if kind in ("warning", "error") else ""
    st.html(f'<div class="ns {kind}"{role}>{html.escape(text)}</div>')


def finding(text: str, lead: str = "") -> None:
    """The computed sentence that a page or section opens with, under a bold `lead` if there is one."""
    st.html(markup.finding(text, lead))


def warnings(messages: list[str]) -> None:
    """Cautions about a result."""
    for message in messages:
        literal(message, "warning")


def backends(used: dict[str, str]) -> None:
    """The models that really ran."""
    if used:
        literal("; ".join(f"{role}: {name}" for role, name in used.items()), "small")
