"""The user's corrections to the name mask."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from narrsim_core.present.figures.markup import highlighted
from narrsim_core.stories import Story
from narrsim_core.text.document import Document
from narrsim_core.ui.picker import kept
from narrsim_core.ui.text import literal


def edit_masks(stories: Mapping[str, Story]) -> list[Story]:
    """Each slot's story with its corrections, which make it private. They last while its text does."""
    edited = []
    with st.popover("Correct the mask", icon=":material/edit:"):
        st.caption("Highlighted words are treated as names. Add one that was missed, or release a wrong one.")
        for slot, story in stories.items():
            literal(story.title, "title")
            found = sorted(
                {
                    " ".join(story.text[start:end].split())
                    for start, end in Document.of(story).view("all").hidden
                }
            )
            names = _words("Also hide", [], f"hide:{slot}:{story.digest}", "Type a name")
            not_names = _words("Do not hide", found, f"release:{slot}:{story.digest}", "Choose a name")
            if names or not_names:
                story = kept(
                    f"corrected:{slot}", replace(story, names=names, not_names=not_names, private=True)
                )
            st.html(highlighted(story.text, {"name": Document.of(story).view("all").hidden}))
            edited.append(story)
    return edited


def _words(label: str, options: list[str], key: str, hint: str) -> tuple[str, ...]:
    chosen = st.multiselect(
        label, options, key=key, accept_new_options=True, placeholder=hint, persist_state="session"
    )
    return tuple(chosen)
