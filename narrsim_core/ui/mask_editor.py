"""What was read in a story, and the user's corrections to it: the text set aside, the cast and the names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import streamlit as st

from narrsim_core.errors import BackendError
from narrsim_core.present.figures.markup import highlighted, table
from narrsim_core.stories import SCANNED, Edit, Story
from narrsim_core.text.body import body, restorable
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document
from narrsim_core.ui.state import kept
from narrsim_core.ui.text import literal

_ACTIONS: dict[Edit, str] = {"merge": "Merge", "split": "Split", "rename": "Rename", "remove": "Remove"}
_SHOWN, _LONGEST = 200, 20_000  # Pieces of one kind, and their characters.


def edit_masks(stories: Mapping[str, Story]) -> list[Story]:
    """Each slot's story with its corrections, made side by side under one heading."""
    corrected = {slot: with_corrections(slot, story) for slot, story in stories.items()}
    pieces = sum(len(body(story).skipped) for story in corrected.values())
    label = (
        f"What was read: the cast{', the names and text that was set aside' if pieces else ' and the names'}"
    )
    panel = st.expander(label, icon=":material/edit:", key="reading", on_change="rerun")
    if panel.open:
        for column, (slot, story) in zip(
            panel.columns(len(stories), gap="large"), stories.items(), strict=True
        ):
            with column:
                literal(story.title, "title")
                edit_reading(slot, story)
    return list(corrected.values())


def with_corrections(slot: str, story: Story) -> Story:
    """`story` as corrected in this slot, which makes it private. Corrections outlast an edit."""
    state, key = st.session_state, _key(slot, story)
    last, its_key = state.get(f"last corrected:{slot}", (None, None))
    if key not in state and last and not story.id and _is_edit(last.text, story.text):
        state[key] = state[its_key]
    if key in state and not story.id:
        state[f"last corrected:{slot}"] = (story, key)
    changes = state.get(key)
    return kept(f"corrected:{slot}", replace(story, private=True, **changes)) if changes else story


def edit_reading(slot: str, story: Story) -> Story:
    """Draw the editor for one story, and return it `with_corrections`."""
    key, corrected = _key(slot, story), with_corrections(slot, story)

    def change(**fields: Any) -> None:
        changes = st.session_state.get(key, {}) | fields
        st.session_state[key] = {
            name: value for name, value in changes.items() if value != getattr(story, name)
        }

    kinds = restorable(story)
    cast, names, *aside = st.tabs(["Cast", "Names", *(["Set aside"] if body(story).skipped or kinds else [])])
    with cast:
        try:
            _edit_cast(key, corrected, change)
        except BackendError as error:
            literal(str(error), "error")
    with names:
        _edit_names(key, corrected, change)
    for tab in aside:
        with tab:
            _edit_body(key, corrected, kinds, change)
    return corrected


def _is_edit(old: str, new: str) -> bool:
    """Whether most of the shorter text's pairs of words are in the other."""
    a, b = (set(pairwise(text.split())) for text in (old, new))
    return 2 * len(a & b) > min(len(a), len(b))


def _key(slot: str, story: Story) -> str:
    return f"corrections:{slot}:{story.digest}"


def _edit_cast(key: str, story: Story, change: Callable[..., None]) -> None:
    document = Document.of(story)
    cast = {character.name: character for character in document.cast}
    if cast:
        _scrolled([_row(character) for character in cast.values()])
        key = f"{key}:{story.digest}"
        left, right = st.columns(2)
        name = left.selectbox("Character", cast, key=f"{key}:who")
        edit = right.selectbox("Correction", _ACTIONS, format_func=_ACTIONS.__getitem__, key=f"{key}:edit")
        other = _other(edit, cast[name], [other for other in cast if other != name], f"{key}:{edit}:{name}")
    else:
        st.caption("No characters were found. Add one under Names.")
    with st.container(horizontal=True):
        if cast:
            edits = story.edited(edit, name, other or "").cast_edits
            waiting = edit in ("merge", "split") and not other
            st.button(
                _ACTIONS[edit],
                f"{key}:apply",
                on_click=change,
                kwargs={"cast_edits": edits},
                disabled=waiting,
            )
        if story.cast_edits:
            undone = {"cast_edits": story.cast_edits[:-1]}
            st.button("Undo", f"{key}:undo", icon=":material/undo:", on_click=change, kwargs=undone)
    if cast:
        literal(f"Where {name} is mentioned", "small")
        st.html(highlighted(document.text, {"shared": cast[name].mentions}))


def _row(character: Character) -> dict[str, object]:
    others = ", ".join(alias for alias in character.aliases if alias != character.name)
    return {"Character": character.name, "Mentions": len(character.mentions), "Also called": others}


def _other(edit: Edit, character: Character, others: list[str], key: str) -> str | None:
    """The second half of a correction."""
    if edit == "merge":
        return st.selectbox("Is the same person as", others, None, key=key, placeholder="Choose a character")
    if edit == "split":
        aliases = character.aliases if len(character.aliases) > 1 else ()
        hint = "Choose a name" if aliases else "This character has only one name"
        return st.selectbox("Is not the same person as", aliases, None, key=key, placeholder=hint)
    return st.text_input("New name", key=key, max_chars=80) if edit == "rename" else None


def _edit_names(key: str, story: Story, change: Callable[..., None]) -> None:
    document = Document.of(story)
    hidden = document.view("all").hidden
    found = {" ".join(document.text[start:end].split()) for start, end in hidden}
    st.caption("Highlighted words are hidden as names. Add one that was missed, or release a wrong one.")
    for field, label, options, hint in (
        ("names", "Also hide", set(), "Type a name"),
        ("not_names", "Do not hide", found, "Choose a name"),
    ):
        chosen, widget = getattr(story, field), f"{key}:{field}"
        st.session_state[widget] = list(chosen)
        st.multiselect(
            label,
            sorted({*options, *chosen}),
            key=widget,
            accept_new_options=True,
            placeholder=hint,
            on_change=lambda field=field, widget=widget: change(**{field: tuple(st.session_state[widget])}),
        )
    st.html(highlighted(document.text, {"name": hidden}))


def _edit_body(key: str, story: Story, kinds: list[str], change: Callable[..., None]) -> None:
    skipped, widget = body(story).skipped, f"{key}:restored"
    st.caption("This was not read as story, and counts in no score.")
    if kinds:
        st.session_state[widget] = [kind for kind in story.restored if kind in kinds]
        st.multiselect(
            "Put back",
            kinds,
            key=widget,
            placeholder="Choose what to read after all",
            on_change=lambda: change(restored=tuple(st.session_state[widget])),
        )
    rows = []
    for kind in dict.fromkeys(piece.kind for piece in skipped):
        texts = [piece.text for piece in skipped if piece.kind == kind]
        shown = "\n".join(texts[:_SHOWN])[:_LONGEST]
        more = "\n… `narrsim read --json` lists the rest." if len(shown) < len("\n".join(texts)) else ""
        rows.append({"Kind": kind, "Text": f"No text on {shown}" if kind == SCANNED else shown + more})
    _scrolled(rows)


def _scrolled(rows: Sequence[Mapping[str, object]]) -> None:
    st.html(f'<div style="max-height: 20rem; overflow-y: auto" tabindex="0">{table(rows)}</div>')
