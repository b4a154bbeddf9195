"""Getting a story from the user: pasted, uploaded, or picked from the corpus."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.datasets.documents import read_story
from narrsim_core.errors import NarrsimError
from narrsim_core.stories import Corpus, Story
from narrsim_core.ui.state import arrived, choice, publish
from narrsim_core.ui.text import literal

PASTE, UPLOAD, PICK = "Paste", "Upload", "Pick"
EXAMPLES = {"a": "hamlet-1", "b": "hamlet-2"}
_MOST_OPTIONS = 3000
_EXAMPLE_PAIRS = {
    "Same plot, new names": ("hamlet-1", "hamlet-2"),
    "Same plot, same names": ("macbeth-1", "macbeth-3"),
    "Same events, another order": ("hamlet-1", "hamlet-3"),
    "Only the names are shared": ("hamlet-1", "cinderella-2"),
    "Unrelated": ("hamlet-1", "treasure-island-1"),
}


def pick_story(corpus: Corpus, slot: str, label: str, *, height: int = 170, opens_on: str = PASTE) -> Story:
    """The story in slot `a` or `b`, which every page shares. It opens on an example.

    A story picked from the corpus stands in the URL as `slot=id`; pasted text never does.
    """
    source = f"source:{slot}"
    touched = st.session_state.get(f"touched:{slot}")
    if arrived(slot) is not None or (slot in st.query_params and not touched and opens_on != PICK):
        st.session_state[source] = PICK
        _touch(slot)
    elif not touched:
        st.session_state[source] = opens_on
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.markdown(f"**{label}**")
        how = st.segmented_control(
            f"{label}: source",
            [PASTE, UPLOAD, PICK],
            key=source,
            on_change=_touch,
            args=(slot,),
            required=True,
            persist_state="session",
            label_visibility="collapsed",
        )
    if how == PICK:
        return choose_story(corpus, slot, label, label_visibility="collapsed", on_change=_touch, args=(slot,))
    publish(slot, None)
    return _uploaded(slot, label) if how == UPLOAD else _pasted(slot, label, height)


def pick_pair(corpus: Corpus) -> tuple[Story, Story]:
    """Both slots, side by side."""
    left, right = st.columns(2)
    with left:
        a = pick_story(corpus, "a", "Story A", height=130)
    with right:
        return a, pick_story(corpus, "b", "Story B", height=130)


def choose_story(corpus: Corpus, key: str, label: str, **options: Any) -> Story:
    """A story of the corpus, by title. A large corpus is narrowed by a search box first."""
    ids = list(corpus.positions)
    default = (
        EXAMPLES.get(key) if EXAMPLES.get(key) in corpus.positions else ids[min(key == "b", len(ids) - 1)]
    )
    if len(ids) > _MOST_OPTIONS:
        wanted = st.text_input("Title contains", key=f"narrow:{key}").casefold()
        current = [
            str(name) for name in (arrived(key), st.session_state.get(key)) if name in corpus.positions
        ]
        found = [story.id for story in corpus.stories if wanted in story.title.casefold()]
        ids = list(dict.fromkeys([*current, *found[:_MOST_OPTIONS]])) or ids[:1]
        st.caption(f"Listing {min(len(found), _MOST_OPTIONS):,} of {len(found):,} stories.")
    return corpus.story(choice(label, ids, key, default=default, show=titles(corpus), **options))


def titles(corpus: Corpus) -> Callable[[str], str]:
    """A label for each story's id: its title, and the id too where titles repeat."""
    seen = Counter(story.title for story in corpus.stories)
    return lambda name: (title := corpus.story(name).title) + (f" [{name}]" if seen[title] > 1 else "")


def example_menu() -> None:
    """A pair from the demo corpus for each thing that a comparison can find."""
    with st.popover("Load an example", icon=":material/lightbulb:"):
        for label, other in _EXAMPLE_PAIRS.items():
            st.button(label, on_click=_load_pair, args=other, type="tertiary")


def _load_pair(*ids: str) -> None:
    for slot, name in zip("ab", ids, strict=True):
        st.session_state[f"text:{slot}"] = demo_corpus().story(name).text
        st.session_state[f"source:{slot}"] = PASTE
        publish(slot, None)
        _touch(slot)


def _touch(slot: str) -> None:
    """From now on, every page shows the user's choice and not its own opening example."""
    st.session_state[f"touched:{slot}"] = True


def _pasted(slot: str, label: str, height: int) -> Story:
    examples = {story.text: story.title for story in demo_corpus().stories}
    text = st.text_area(
        label,
        # A box that is remounted during a change of page sends back its default, which must lose nothing.
        st.session_state.get(f"text:{slot}", demo_corpus().story(EXAMPLES[slot]).text),
        key=f"text:{slot}",
        on_change=_touch,
        args=(slot,),
        height=height,
        persist_state="session",
        label_visibility="collapsed",
        placeholder="Paste a plot here",
    )
    return kept(f"story:{slot}", Story.from_text(text, examples.get(text, label)))


def _uploaded(slot: str, label: str) -> Story:
    state = st.session_state
    file = st.file_uploader(
        f"{label}: file",
        ["txt", "md", "docx", "pdf", "epub", "html", "htm"],
        key=f"file:{slot}",
        label_visibility="collapsed",
    )
    if file and state.get(f"file id:{slot}") != file.file_id:
        try:
            state[f"upload:{slot}"] = read_story(file.name, file.getvalue())
        except NarrsimError:
            state.pop(f"upload:{slot}", None)
            raise
        state[f"file id:{slot}"] = file.file_id
    if f"upload:{slot}" not in state:
        return Story.from_text("", label)
    story: Story = state[f"upload:{slot}"]
    literal(f"{story.title}: {story.words:,} words, held in memory only.", "small")
    return story


def kept(name: str, story: Story) -> Story:
    """The session's earlier copy of an unchanged story, with all that was derived from it."""
    if st.session_state.get(name) != story:
        st.session_state[name] = story
    return st.session_state[name]
