"""Getting a story from the user: pasted, uploaded, or picked from the corpus."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from narrsim_core.datasets.documents import SUFFIXES, read_story
from narrsim_core.datasets.examples import PAIRS, examples
from narrsim_core.errors import NarrsimError
from narrsim_core.stories import Corpus, Story, tidy
from narrsim_core.ui.mask_editor import edit_masks, with_corrections
from narrsim_core.ui.state import arrived, choice, kept, notice, publish, this_run
from narrsim_core.ui.text import literal

PASTE, UPLOAD, PICK, EXAMPLE = "Paste", "Upload", "Pick", "Example"
EXAMPLES = dict(zip("ab", next(iter(PAIRS.values())), strict=True))
_OWN = "own"  # Stands in the URL for a text that the URL must not hold.
_MOST_OPTIONS = 3000


@dataclass(frozen=True)
class Pair:
    """The stories that were last submitted, and whether those on screen have changed since."""

    a: Story
    b: Story
    outdated: bool
    tools: Any  # The row of the Compare button, for further buttons.

    @contextmanager
    def results(self) -> Iterator[None]:
        """Draw the pair's results in this block. When out of date, they fade and cannot be downloaded."""
        with st.container():
            if self.outdated:
                literal("Out of date: the stories have changed. Press Compare.", "warning")
        this_run().outdated = self.outdated
        with st.container(key="outdated" if self.outdated else "current"):
            yield
        this_run().outdated = False


def submitted_pair(corpus: Corpus) -> Pair:
    """Both slots, Compare, the examples and the corrections. Only the user's own words wait for the click."""
    shown = pick_pair(corpus)
    with (tools := st.container(horizontal=True, vertical_alignment="center")):
        clicked = st.button("Compare", type="primary", icon=":material/compare_arrows:")
        example_menu()
    edit_masks(dict(zip("ab", shown, strict=True)))
    before = st.session_state.get("submitted", shown)
    outdated = not (clicked or this_run().entered) and any(
        new.text != old.text and _is_own(new) for new, old in zip(shown, before, strict=True)
    )
    a, b = st.session_state["submitted"] = before if outdated else shown
    return Pair(with_corrections("a", a), with_corrections("b", b), outdated, tools)


def pick_story(corpus: Corpus, slot: str, label: str, *, height: int = 170, opens_on: str = PASTE) -> Story:
    """The story in slot `a` or `b`, which every page shares. It opens on an example.

    A story picked from the corpus stands in the URL as `slot=id`; pasted text never does.
    """
    state, source = st.session_state, f"source:{slot}"
    lost = _follow_link(slot, opens_on)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.markdown(f"**{label}**")
        how = st.segmented_control(
            f"{label}: source",
            [PASTE, UPLOAD, PICK, *([EXAMPLE] if f"example:{slot}" in state else [])],
            key=source,
            on_change=_touch,
            args=(slot,),
            required=True,
            persist_state="session",
            label_visibility="collapsed",
        )
    if how == PICK:
        publish(f"text_{slot}", None)
        return choose_story(corpus, slot, label, label_visibility="collapsed", on_change=_touch, args=(slot,))
    with st.container(key=f"story-{slot}", gap="xsmall"):
        story = {PASTE: _pasted, UPLOAD: _uploaded, EXAMPLE: _example}[how or PASTE](slot, label, height)
    name = _example_ids().get(story.text, _OWN)
    message = f"{label} was pasted or uploaded, and a link or a reload never holds such text. Paste it again."
    notice(f"text_{slot}", message if lost else None, story.text)
    publish(slot, None)
    publish(f"text_{slot}", None if name == EXAMPLES[slot] and not state.get(f"touched:{slot}") else name)
    this_run().texts += 1
    return kept(f"story:{slot}", story)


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
    """A pair for each thing that a comparison can find."""
    menu = st.popover("Load an example", icon=":material/lightbulb:", key="examples", on_change="rerun")
    with menu:
        for label, ids in PAIRS.items():
            st.button(label, on_click=_load_pair, args=ids, type="tertiary")
        st.caption("Model-written plots. Your own text stays under Paste.")


def _load_pair(*ids: str) -> None:
    st.session_state["examples"] = False
    for slot, name in zip("ab", ids, strict=True):
        _load(slot, name)


def _load(slot: str, name: str) -> None:
    """An example goes in the box only if that holds nothing of the user's."""
    state = st.session_state
    if _has_typed(slot):
        state[f"example:{slot}"], state[f"source:{slot}"] = name, EXAMPLE
    else:
        state[f"text:{slot}"], state[f"source:{slot}"] = examples()[name].text, PASTE
        state.pop(f"example:{slot}", None)
    publish(slot, None)
    _touch(slot)


def _follow_link(slot: str, opens_on: str) -> bool:
    """Set the slot's source as the URL asks. True if it asks for a text that this session never had."""
    state, source, text = st.session_state, f"source:{slot}", arrived(f"text_{slot}")
    touched = state.get(f"touched:{slot}")
    if arrived(slot) is not None or (slot in st.query_params and not touched and opens_on != PICK):
        state[source] = PICK
    elif text in examples():
        _load(slot, str(text))
    elif text is not None and (_has_typed(slot) or f"upload:{slot}" in state):
        if state.get(source) not in (PASTE, UPLOAD):
            state[source] = PASTE if _has_typed(slot) else UPLOAD
    elif text is not None:
        state[source], state[f"text:{slot}"] = PASTE, ""
        _touch(slot)
        return True
    elif not touched:
        state[source] = opens_on
        return False
    _touch(slot)
    return False


def _touch(slot: str) -> None:
    """From now on, every page shows the user's choice and not its own opening example."""
    st.session_state[f"touched:{slot}"] = True


def _example_ids() -> dict[str, str]:
    return {story.text: name for name, story in examples().items()}


def _is_own(story: Story) -> bool:
    return not story.id and story.text not in _example_ids()


def _has_typed(slot: str) -> bool:
    text = tidy(st.session_state.get(f"text:{slot}", ""))
    return bool(text) and text not in _example_ids()


def _box(slot: str, key: str, label: str, default: str, height: int) -> str:
    return st.text_area(
        label,
        # A box that is remounted during a change of page sends back its default, which must lose nothing.
        st.session_state.get(key, default),
        key=key,
        on_change=_touch,
        args=(slot,),
        height=height,
        persist_state="session",
        label_visibility="collapsed",
        placeholder="Paste a plot here",
    )


def _pasted(slot: str, label: str, height: int) -> Story:
    text = _box(slot, f"text:{slot}", label, examples()[EXAMPLES[slot]].text, height)
    name = _example_ids().get(text)
    return Story.from_text(text, examples()[name].title if name else label)


def _example(slot: str, label: str, height: int) -> Story:
    story = examples()[st.session_state[f"example:{slot}"]]
    with st.container(height=height):
        literal(story.text)
    return Story.from_text(story.text, story.title)


def _uploaded(slot: str, label: str, height: int) -> Story:
    """A file's text, in a box of its own that takes the uploader's place until the file is removed."""
    state, held = st.session_state, f"upload:{slot}"
    number = state.setdefault(f"uploads:{slot}", 0)
    key = f"upload text:{slot}:{number}"

    def remove() -> None:
        del state[held], state[key]
        state[f"uploads:{slot}"] += 1

    if held not in state:
        kinds, chooser = [suffix[1:] for suffix in SUFFIXES], f"file:{slot}:{number}"
        if file := st.file_uploader(f"{label}: file", kinds, key=chooser, label_visibility="collapsed"):
            try:
                state[held] = (file.name, read_story(file.name, file.getvalue()))
                st.rerun()
            except NarrsimError as error:
                literal(str(error), "error")
        return Story.from_text("", label)
    name, story = state[held]
    if (text := tidy(_box(slot, key, label, story.text, height))) != tidy(story.text):
        story = replace(story, text=text, skipped=tuple(part._replace(place=None) for part in story.skipped))
    with st.container(horizontal=True, vertical_alignment="center"):
        literal(f"{name}: {story.words:,} words, held in memory only.", "small")
        st.button("Remove the file", f"remove:{slot}", type="tertiary", on_click=remove)
    return story
