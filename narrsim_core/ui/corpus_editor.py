"""Browse the sidebar's corpus; undo, relabel, rename, copy and export it."""

from collections import Counter
from functools import partial

import streamlit as st

from narrsim_core.datasets import catalog, edits, exports
from narrsim_core.datasets.tables import one_line
from narrsim_core.errors import InputError
from narrsim_core.present.wording.labels import corpus_size
from narrsim_core.store import library
from narrsim_core.store.cache import key as digest
from narrsim_core.stories import Corpus, Story, fold
from narrsim_core.ui import story_editor
from narrsim_core.ui.story_editor import perform, show_outcome
from narrsim_core.ui.text import finding, literal

_MOST_ROWS = 2000
_MOST_VALUES = 500
_SUGGESTIONS = 5
_FORMATS = {"xlsx": "Excel", "csv": "CSV", "jsonl": "JSON Lines", "parquet": "Parquet"}


def show_corpus(corpus: Corpus) -> None:
    """Any corpus can be read, copied and exported. Only the user's own can be changed."""
    editable = catalog.is_editable(corpus.name)
    unlabelled = sum(story.family is None for story in corpus.stories)
    labels = f", {unlabelled:,} of them in none" * bool(unlabelled and corpus.families)
    finding(
        f"“{corpus.name}” has {corpus_size(corpus)}{labels}." + " To change it, make a copy." * (not editable)
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        _export(corpus)
        ask_name(corpus, "corpus", copy=True)
        if editable:
            ask_name(corpus, "corpus", copy=False)
            offer_undo(corpus, "corpus")
    show_outcome("corpus")
    if editable:
        _suggest_merges(corpus)
    shown = _filter(corpus)
    if not shown:
        st.caption("No story matches.")
        return
    chosen = _browse(corpus, shown)
    if len(chosen) > 1 and editable:
        story_editor.edit_several(corpus, chosen)
    else:
        story_editor.show_story(corpus, chosen[0], editable=editable)


def _export(corpus: Corpus) -> None:
    with st.popover("Export", icon=":material/download:"):
        st.caption(
            "Every story and column, with your name corrections. The file imports again as it is here."
        )
        for kind, label in _FORMATS.items():
            try:
                exports.check(corpus, kind)
            except InputError as error:
                literal(str(error), "small")
            else:
                make = partial(exports.export, corpus, kind)
                st.download_button(label, make, f"{corpus.name}.{kind}", on_click="ignore", width="stretch")


def ask_name(corpus: Corpus, place: str, *, copy: bool) -> None:
    """A popover that copies or renames the corpus. The outcome is shown at `place`."""
    label, icon = ("Make a copy", "content_copy") if copy else ("Rename", "edit")
    key = f"{label}:{corpus.name}"

    def act() -> edits.Change:
        name = st.session_state[key]
        return edits.copy(corpus, name) if copy else edits.rename(corpus.name, name)

    with (
        st.popover(label, icon=f":material/{icon}:", key=f"open:{key}"),
        st.form(f"form:{key}", border=False),
    ):
        st.text_input("The copy's name" if copy else "New name", corpus.name + "-copy" * copy, key=key)
        st.form_submit_button(
            "Copy" if copy else "Set the name", type="primary", on_click=perform, args=(place, act)
        )


def offer_undo(corpus: Corpus, place: str) -> None:
    """The last change, if any, and a button that takes it back."""
    if (saved := library.describe(corpus.name)).change:
        label = "Redo" if saved.undone else "Undo"
        act = partial(edits.undo, corpus.name, saved.revision)
        st.button(label, icon=f":material/{label.lower()}:", on_click=perform, args=(place, act))
        literal(f"{'Undone' if saved.undone else 'Last change'}: {saved.change}.", "small")


def _suggest_merges(corpus: Corpus) -> None:
    groups = edits.similar_labels(corpus)
    for group in groups[:_SUGGESTIONS]:
        counted = ", ".join(f"“{family}” ({corpus.families[family]:,})" for family in group)
        message, button = st.columns([5, 1], vertical_alignment="center")
        with message:
            literal(f"Spelt almost alike: {counted}. Merge them as “{group[0]}”?", "warning")
        act = partial(edits.merge_labels, corpus.name, dict.fromkeys(group, group[0]))
        button.button(
            "Merge", key=f"merge:{digest(group)}", on_click=perform, args=("corpus", act), width="stretch"
        )
    if len(groups) > _SUGGESTIONS:
        with st.expander(f"All {len(groups):,} sets of labels that are spelt almost alike"):
            literal("\n".join(" = ".join(group) for group in groups), "story")
            st.button(
                "Merge each set", on_click=perform, args=("corpus", partial(edits.merge_labels, corpus.name))
            )


def _filter(corpus: Corpus) -> list[Story]:
    left, middle, right = st.columns([2, 1, 1])
    words = left.text_input(
        "Find", placeholder="Words of a title or text, or an id", key=f"find:{corpus.name}"
    )
    column = middle.selectbox(
        "Only where", ["family", *corpus.columns], None, placeholder="Any column", key=f"only:{corpus.name}"
    )
    stories = list(corpus.stories)
    if column:
        usual = Counter(corpus.column(column)).most_common(_MOST_VALUES)
        spellings = {fold(cell): cell for cell, _ in reversed(usual)}
        values = right.multiselect(
            "Is",
            [spellings[folded] for folded in sorted(spellings)],
            format_func=lambda cell: one_line(cell)[:80] or "(blank)",
            key=f"is:{corpus.name}:{column}",
        )
        stories = [stories[place] for place in corpus.matching({column: values})]
    if not (wanted := fold(words)):
        return stories
    named = [story for story in stories if story.id == words.strip() or wanted in fold(story.title)]
    ids = {story.id for story in named}
    return named + [story for story in stories if story.id not in ids and wanted in fold(story.text)]


def _browse(corpus: Corpus, stories: list[Story]) -> list[Story]:
    """The ticked stories, or else the first. They are kept by id, as another tab may add or delete rows."""
    state, shown = st.session_state, stories[:_MOST_ROWS]
    ids = [story.id for story in shown]
    key, ticked = f"stories:{digest(corpus.name, ids)}", f"ticked:{corpus.name}"

    def tick() -> None:
        state[ticked] = [ids[row] for row in state[key].selection.rows]

    columns = ["id", "title", "family", *corpus.columns]
    rows = [
        {column: story.cell(column)[:200] for column in columns} | {"text": one_line(story.text[:200])}
        for story in shown
    ]
    st.dataframe(
        rows,
        key=key,
        on_select=tick,
        selection_mode="multi-row",
        hide_index=True,
        height=min(318, 38 + 35 * len(rows)),
        column_config={"title": st.column_config.TextColumn(width="medium")},
    )
    count = (
        f"The first {len(shown):,} of {len(stories):,}"
        if len(shown) < len(stories)
        else f"{len(shown):,} of {len(corpus):,}"
    )
    st.caption(f"{count} stories. Tick a row's box to open its story, or several to change them together.")
    wanted = set(state.get(ticked, ()))
    return [story for story in shown if story.id in wanted] or shown[:1]
