"""Read or change one story, or several at once. What is typed stays until it is kept or discarded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from narrsim_core.datasets import edits
from narrsim_core.errors import NarrsimError
from narrsim_core.store import corrections
from narrsim_core.store.cache import key as digest
from narrsim_core.stories import Corpus, Story
from narrsim_core.ui.mask_editor import edit_reading
from narrsim_core.ui.text import finding, literal

_BOXES_A_ROW = 4


@dataclass
class _Draft:
    """Unsaved cells of one story, and the corpus that was on screen when the first was typed."""

    seen: Corpus
    cells: dict[str, str] = field(default_factory=dict)
    conflict: bool = False


def perform(place: str, act: Callable[[], edits.Change]) -> None:
    """A button's callback: make the change, and keep its outcome to be shown at `place`."""
    try:
        change = act()
    except NarrsimError as error:
        st.session_state["outcome"] = (place, str(error), True)
    else:
        st.session_state["outcome"] = (place, change.summary, False)
        if st.query_params.get("corpus") != change.name:
            st.query_params["corpus"] = change.name


def show_outcome(place: str) -> None:
    """What the last `perform` for this place did, once."""
    with st.container():
        if st.session_state.get("outcome", (None,))[0] == place:
            _, message, failed = st.session_state.pop("outcome")
            literal(message, "error") if failed else finding(message)


def show_story(corpus: Corpus, story: Story, *, editable: bool) -> None:
    """The story's text and cells, in boxes if they can be changed."""
    with st.container(border=True):
        literal(f"{story.title} · id {story.id} · {story.words:,} words", "title")
        if editable:
            _edit(corpus, story)
        else:
            literal(story.text, "story")
        _show_reading(corpus, story, editable)
    _show_other_drafts(corpus, story)


def edit_several(corpus: Corpus, stories: list[Story]) -> None:
    """Give the ticked stories one value in a column, or delete them."""
    state, ids = st.session_state, [story.id for story in stories]

    def set_all() -> edits.Change:
        cells = {state["several:column"]: state["several:value"]}
        return edits.set_cells(corpus.name, dict.fromkeys(ids, cells), corpus)

    with st.container(border=True):
        literal(f"{len(ids):,} stories are ticked", "title")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.selectbox(
                "Column",
                ["family", *corpus.columns],
                accept_new_options=True,
                key="several:column",
                help="Type a new name to add a column.",
            )
            st.text_input("Value", placeholder="Empty clears it", key="several:value")
            st.button("Set for all", type="primary", on_click=perform, args=("story", set_all))
            _delete(corpus, ids, "Delete them")
        show_outcome("story")


def _show_reading(corpus: Corpus, story: Story, editable: bool) -> None:
    panel = st.expander("What was read: the cast and the names", key="stored-reading", on_change="rerun")
    if panel.open:
        with panel:
            corrected = edit_reading("stored", story)
            st.button(
                "Keep these corrections with the story",
                disabled=not editable or corrected.digest == story.digest,
                help=None if editable else "Only a corpus of your own can be changed. Make a copy first.",
                on_click=perform,
                args=("reading", partial(edits.set_corrections, corpus.name, corrected, corpus)),
            )
            show_outcome("reading")


def _drafts(corpus: Corpus) -> dict[str, _Draft]:
    return st.session_state.setdefault(f"drafts:{corpus.name}", {})


def _edit(corpus: Corpus, story: Story) -> None:
    state, drafts = st.session_state, _drafts(corpus)
    draft = drafts.get(story.id) or _Draft(corpus)
    base, version = draft.seen.story(story.id), f"version:{corpus.name}"

    def box(widget: Callable[..., object], label: str, column: str, **more: object) -> None:
        key = f"cell:{digest(corpus.name, story.id, column, base.cell(column), state.get(version))}"

        def typed() -> None:
            drafts.setdefault(story.id, draft).cells[column] = state[key]

        state.setdefault(key, draft.cells.get(column, base.cell(column)))
        widget(label, key=key, on_change=typed, **more)

    def discard() -> None:
        drafts.pop(story.id, None)
        state[version] = state.get(version, 0) + 1

    def save(*, force: bool) -> edits.Change:
        cells = {column: cell for column, cell in draft.cells.items() if cell != base.cell(column)}
        try:
            change = edits.set_cells(corpus.name, {story.id: cells}, None if force else draft.seen)
        except edits.ConflictError:
            draft.conflict = True
            raise
        discard()
        return change

    columns = ["title", "family", *draft.seen.columns]
    for start in range(0, len(columns), _BOXES_A_ROW):
        for place, column in zip(
            st.columns(_BOXES_A_ROW), columns[start : start + _BOXES_A_ROW], strict=False
        ):
            with place.container(gap="xxsmall"):  # A label would read a user's header as Markdown.
                literal(column, "small")
                widget = st.text_area if "\n" in base.cell(column) else st.text_input
                label = column.capitalize() if column.isalpha() else f"Column {columns.index(column) + 1}"
                box(widget, label, column, label_visibility="collapsed")
    box(st.text_area, "Text", "text", height=240, label_visibility="collapsed")
    if corrected := corrections.described(story):
        literal(f"Corrections saved with this story: {corrected}", "small")
    with st.container(horizontal=True):
        label = "Keep mine instead" if draft.conflict else "Keep the changes"
        st.button(
            label,
            type="primary",
            icon=":material/check:",
            on_click=perform,
            args=("story", partial(save, force=draft.conflict)),
        )
        st.button("Discard the changes", on_click=discard, disabled=not draft.cells)
        _delete(corpus, [story.id], "Delete the story")
    show_outcome("story")
    if draft.conflict and story.text != base.text:
        literal("The text that is saved now", "small")
        literal(story.text, "story")


def _delete(corpus: Corpus, ids: list[str], label: str) -> None:
    def act() -> edits.Change:
        change = edits.delete(corpus.name, ids, corpus)
        return edits.Change(change.name, f"{change.summary} Undo, above the table, takes that back.")

    st.button(label, icon=":material/delete:", on_click=perform, args=("story", act))


def _show_other_drafts(corpus: Corpus, shown: Story) -> None:
    drafts = _drafts(corpus)
    for story_id, draft in drafts.items():
        title = draft.seen.story(story_id).title
        if story_id not in corpus.positions:
            literal(f"“{title}” was deleted before these changes to it were saved:", "warning")
            literal("\n".join(f"{column}: {cell}" for column, cell in draft.cells.items()), "story")
            st.button("Dismiss", key=f"dismiss:{story_id}", on_click=drafts.__delitem__, args=(story_id,))
        elif story_id != shown.id:
            literal(f"“{title}” (id {story_id}) has changes that are not saved yet.", "warning")
