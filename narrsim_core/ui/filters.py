"""A filter by the corpus's columns. It holds on every page that offers it, and stands in the URL."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.present.wording.labels import family_names
from narrsim_core.stories import Corpus, fold
from narrsim_core.ui.frame import App
from narrsim_core.ui.state import arrived, choices, publish
from narrsim_core.ui.text import literal

_MOST_VALUES = 500  # Listed for one column. Any other can be typed.
_KEY, _BETWEEN = "where", "\n"


@dataclass(frozen=True)
class Filter:
    """`where` is for `Corpus.where`, and can be part of a job's key. `app` holds only the stories kept."""

    where: tuple[str, ...]
    app: App
    among: int

    @property
    def query(self) -> dict[str, str]:
        """The part of a link that restores the filter."""
        return {_KEY: _BETWEEN.join(self.where)} if self.where else {}

    def describe(self) -> None:
        """Say what is kept, if anything is left out."""
        if self.where:
            shown = partial(_shown, family_names(self.app.corpus.stories))
            kept = f"{len(self.app.corpus):,} of {self.among:,} stories"
            literal(f"Filtered to {kept}: {'; '.join(map(shown, self.where))}.", "small")


def choose_filter(app: App) -> Filter:
    """One box of conditions, drawn only if the corpus has something to filter by."""
    corpus = app.corpus
    options = _conditions(corpus, corpus.digest)
    asked = (arrived(_KEY) or "").split(_BETWEEN) + st.session_state.get(_KEY, [])
    typed = [one for one in asked if one and one not in options and _matches(corpus, one)]
    if not options and not any(asked):
        return Filter((), app, len(corpus))
    where = choices(
        "Only stories with",
        list(dict.fromkeys([*options, *typed])),
        _KEY,
        show=partial(_shown, family_names(corpus.stories)),
        between=_BETWEEN,
        placeholder="Any value in any column",
        accept_new_options=True,
        select_all=False,
        help="A story must match every column chosen, in any one of its values. You can also type "
        "COLUMN=VALUE: case and accents are ignored.",
    )
    if not where:
        publish(_KEY, None)
        return Filter((), app, len(corpus))
    kept = _narrowed(corpus, corpus.name, corpus.digest, tuple(where))
    return Filter(tuple(where), replace(app, space=Space(kept, app.settings)), len(corpus))


def _shown(families: dict[str, str], condition: str) -> str:
    column, _, value = condition.partition("=")
    value = families.get(value, value) if column == "family" else value
    return f"{column}: {value or '(blank)'}"


def _matches(corpus: Corpus, condition: str) -> bool:
    try:
        return bool(corpus.matching(condition))
    except InputError:
        return False


@st.cache_resource(max_entries=4, show_spinner=False)
def _conditions(_corpus: Corpus, digest: str) -> list[str]:
    """Each column's commonest values, each in its commonest spelling."""
    found = []
    for column in (*_corpus.columns, *(["family"] if _corpus.families else [])):
        spellings: dict[str, str] = {}
        for cell, _ in Counter(_corpus.column(column)).most_common(_MOST_VALUES):
            spellings.setdefault(fold(cell), " ".join(cell.split()))
        found += [f"{column}={cell}" for _, cell in sorted(spellings.items()) if len(cell) <= 120]
    return found


@st.cache_resource(max_entries=4, show_spinner=False)
def _narrowed(_corpus: Corpus, name: str, digest: str, where: tuple[str, ...]) -> Corpus:
    return _corpus.where(where)
