"""The glossary, read from docs/glossary.md, and the captions that link to it."""

import re
from functools import cache

import streamlit as st

from narrsim_core.store.paths import SITE
from narrsim_core.ui.state import address
from narrsim_core.ui.text import finding


def explain(text: str) -> None:
    """A caption in our own Markdown. Each `[term]` links to the glossary, and shows its meaning on hover."""
    st.caption(_linked(text))


def lead(text: str) -> None:
    """The same at full size, for the sentence that a page begins with."""
    st.container(key="lead").markdown(_linked(text))


def _linked(text: str) -> str:
    def link(found: re.Match[str]) -> str:
        term = word if (word := found[1].lower()) in _meanings() else word.removesuffix("s")
        meaning = _meanings()[term][1].replace('"', '\\"')
        return f'{found[0]}({address("glossary", term=term)} "{meaning}")'

    return re.sub(r"\[([^]]+)]", link, text)


def show_glossary(term: str) -> None:
    """The term that was followed, if any, and then them all."""
    if term in _meanings():
        heading, meaning = _meanings()[term]
        finding(meaning, lead=heading)
    with st.container(key="glossary"):
        st.markdown(_source().partition("\n")[2], anchors=False)


@cache
def _source() -> str:
    return (SITE / "docs" / "glossary.md").read_text("utf-8")


@cache
def _meanings() -> dict[str, tuple[str, str]]:
    """By term in lower case: its row's heading and meaning, as plain text."""
    rows = re.findall(r"^\| (\*\*.*?) \| (.*) \|$", _source(), re.MULTILINE)
    plain = [[re.sub(r"[*`]", "", cell) for cell in row] for row in rows]
    return {term.lower(): (heading, meaning) for heading, meaning in plain for term in heading.split(", ")}
