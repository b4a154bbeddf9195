"""The parts of the Variants page, but for the review of its groups."""

from dataclasses import replace
from functools import partial

import streamlit as st

from narrsim_core.datasets import catalog, edits
from narrsim_core.methods.base import Method
from narrsim_core.present.exports.variants import variants_report
from narrsim_core.present.wording import variants as words
from narrsim_core.store.cache import key as digest
from narrsim_core.stories import Corpus
from narrsim_core.tasks.variants.run import Variants, find_variants
from narrsim_core.ui.display import download, table
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.state import choice
from narrsim_core.ui.story_editor import perform
from narrsim_core.ui.text import literal

_STRICTNESS = {"usual": "The usual", "strict": "Fewer, surer groups", "loose": "More groups, less sure"}
_COLUMNS = {
    "group": "Group",
    "id": "Id",
    "title": "Title",
    "family": "Filed under (family)",
    "strength": "Strength",
    "tie": "Tie",
    "doubtful": "Doubtful",
    "copy_of": "A copy of",
    "decision": "Your decision",
}


def choose_strictness() -> str:
    """How readily two stories are linked."""
    return choice("Strictness", list(_STRICTNESS), "strictness", show=_STRICTNESS.__getitem__, width=220)


def run(app: App, method: Method, strictness: str) -> Variants | None:
    """The groups, once they are there. The job's key has no label in it, so a decision regroups nothing."""
    key = ("variants", digest(app.corpus.column("id"), [s.digest for s in app.corpus.stories]), method.key)
    work = partial(find_variants, app.space, method, strictness)
    found = background("Finding the variants", (*key, strictness), work, private=not method.cacheable)
    return found and replace(found, corpus=app.corpus)


def show_copies(found: Variants) -> None:
    """Exact and near copies."""
    if not found.copies:
        literal("No story is a copy of another.")
        return
    literal(
        "An exact copy differs only in case, accents, punctuation or what was set aside. A near copy has "
        "other names, or up to about one word in ten changed. Copies count as one story in grouping."
    )
    table(words.copy_rows(found), "copies")
    link("Data", "Delete stories on the Data page")


def show_agreement(found: Variants, whole: Corpus) -> None:
    """The groups against the families, and a way to refile a story. `whole` is the unfiltered corpus."""
    if not found.agreement or not (sentence := words.agreement_sentence(found)):
        literal("No two stories share a family label yet. Accept a group to give its stories one.")
        return
    literal(sentence)
    literal("Labels that you accepted here agree with the groups as a matter of course.", "small")
    if not (suspects := found.agreement.suspects):
        literal("No story looks mislabelled.")
        return
    st.subheader("Perhaps mislabelled", anchor=False)
    rows = words.suspect_rows(found)
    if not catalog.is_editable(whole.name):
        table(rows, "mislabelled")
        return
    ticks = table(rows, "mislabelled", key=f"suspects:{digest(rows)}", on_select="rerun")
    labels = {suspects[row].id: suspects[row].suggested for row in ticks.selection.rows}
    act = partial(edits.set_families, whole.name, labels, whole)
    st.button("Refile the ticked stories", disabled=not labels, on_click=perform, args=("variants", act))


def show_table(found: Variants, where: tuple[str, ...]) -> None:
    """A row for each story, and the sentence that says how it was made."""
    explain(
        "A row for each story. [Strength] is its group's, and [tie] its own; both run from 0 to 1. A story "
        "with no group stands alone."
    )
    labels = {name: st.column_config.Column(label) for name, label in _COLUMNS.items()}
    table(words.table_rows(found), "variants", column_config=labels)
    st.subheader("For a paper", anchor=False)
    literal(words.citation(found, where), "story")
    download("Report (HTML)", lambda: variants_report(found, where), "variants.html", type="secondary")
