"""The groups of the Variants page, each with its evidence, to be accepted, split, named or rejected."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any

import streamlit as st

from narrsim_core.datasets import catalog, edits
from narrsim_core.present.figures import markup
from narrsim_core.present.wording import variants as words
from narrsim_core.present.wording.labels import family_name
from narrsim_core.store.cache import key as digest
from narrsim_core.stories import Corpus, fold
from narrsim_core.tasks.variants.review import Cells, Review
from narrsim_core.tasks.variants.run import Variants
from narrsim_core.tasks.versions.run import MOST
from narrsim_core.ui import corpus_editor, versions
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.story_editor import perform, show_outcome
from narrsim_core.ui.text import literal

_GROUPS_A_PAGE, _MOST_TEXT = 8, 6000
_SHOWN = "All", "To review", "In doubt"


def show_groups(app: App, found: Variants) -> None:
    """`app` has the whole corpus, whatever the filter."""
    review, editable = Review.of(app.corpus, found.method), catalog.is_editable(app.corpus.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not editable:
            corpus_editor.ask_name(app.corpus, "variants", copy=True)
            literal(
                f"“{app.corpus.name}” cannot be changed. Make a copy to accept or reject groups.", "small"
            )
        else:
            if sure := review.sure(found.groups):
                some = f"{len(sure):,} groups" if sure[1:] else "one group"
                label, cells = f"Accept the {some} with no doubtful member", partial(review.accept_sure, sure)
                _button(label, app.corpus, cells, f"Accepted {some}", "variants")
            if app.corpus.families:
                link("Retrieval study", "Study these families", **app.query)
            corpus_editor.offer_undo(app.corpus, "variants")
    for number in _page(found, review):
        with st.container(border=True, gap="xsmall", key=f"group-{number}"):
            _card(app, found, review, number, editable)
    literal(words.STRENGTH, "small")


def _page(found: Variants, review: Review) -> list[int]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        which = st.segmented_control(
            "Show", _SHOWN, default=_SHOWN[0], key="groups shown", required=True, persist_state="session"
        )
        wanted = fold(st.text_input("Find", placeholder="A title, an id or a label", key="find group"))
        listed = [
            number
            for number, group in enumerate(found.groups, 1)
            if (which == "All" or (group.doubtful if which == "In doubt" else review.undecided(group)))
            and any(
                wanted in fold(f"{one} {found.corpus.story(one).title} {review.label_of(one)}")
                for one in group.members
            )
        ]
        page, pages = 1, ceil(len(listed) / _GROUPS_A_PAGE)
        if pages > 1:
            key = f"groups page:{digest(found.corpus.name, found.method, which, wanted)}"
            st.session_state[key] = min(st.session_state.get(key, 1), pages)
            page = st.number_input(
                f"Page, of {pages:,}", 1, pages, key=key, width=140, persist_state="session"
            )
    if not listed:
        literal("No group is left to review." if which == "To review" and not wanted else "No group matches.")
    return listed[(page - 1) * _GROUPS_A_PAGE :][:_GROUPS_A_PAGE]


def _card(app: App, found: Variants, review: Review, number: int, editable: bool) -> None:
    group, state = found.groups[number - 1], st.session_state
    undecided, status = review.undecided(group), review.status(group)
    name, listed = review.name(undecided or group.members), [*group.members, *group.maybe]
    key = digest(app.corpus.name, listed, undecided, list(map(review.label_of, listed)))
    heading = family_name(name, found.corpus.story(listed[0]).title)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(markup.heading(f"{number}. {heading}", words.strength(found, group), sure=not group.doubtful))
        if editable and not undecided:
            st.badge(status.capitalize(), color="green" if status == "accepted" else "gray")
        if found.method != "setting":
            label = "Line up the versions" if len(group.members) <= MOST else f"Line up the first {MOST}"
            versions.link_to(app, group.members, label)
    members, common = st.columns([4, 5])
    with common.container(gap="xsmall"):
        if group.episodes:
            literal("Shared episodes, as the first story tells them", "small")
            st.html(markup.bullets(group.episodes))
        if group.words:
            literal(f"Shared words: {', '.join(group.words)}.", "small")
    ticked = (undecided or [one for one in group.members if review.label_of(one) == name]) if editable else []
    with members.container(gap="xsmall"):
        for place, one in enumerate(listed):
            story, label = found.corpus.story(one), review.label_of(one)
            notes = [
                words.member_note(found, group, one),
                *[f"filed under “{label}”"] * (label not in ("", name)),
            ]
            text = story.text[:_MOST_TEXT] + " … (the Data page has the rest)" * (
                len(story.text) > _MOST_TEXT
            )
            with st.container(horizontal=True, wrap=False):
                if editable:
                    box = f"Story {place + 1} of group {number}"
                    st.checkbox(box, one in ticked, key=f"tick:{key}:{one}", label_visibility="collapsed")
                st.html(markup.folded(story.title, "; ".join(notes), text))
    if not editable:
        return

    called = f"the group of “{found.corpus.story((undecided or listed)[0]).title}”"

    def accept() -> Cells:
        chosen = [one for one in listed if state[f"tick:{key}:{one}"]]
        return review.accept(
            chosen, [one for one in group.members if one not in chosen], state[f"name:{key}"]
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            f"Name of group {number}", name, key=f"name:{key}", label_visibility="collapsed", width=300
        )
        if undecided:
            hint = "Files the ticked stories under this name. Those left out can then be accepted apart."
            _button("Accept", app.corpus, accept, f"Accepted {called}", key, type="primary", help=hint)
            _button("Reject", app.corpus, partial(review.reject, undecided), f"Rejected {called}", key)
        else:
            _button("Save changes", app.corpus, accept, f"Changed {called}", key)
            hint = "Takes the labels off these stories, and puts the group back under review."
            again = partial(review.reopen, group.members)
            _button("Review again", app.corpus, again, f"Reopened {called}", key, type="tertiary", help=hint)
    show_outcome(key)


def _button(
    label: str, corpus: Corpus, cells: Callable[[], Cells], called: str, place: str, **look: Any
) -> None:
    """A success shows in the group's badge and beside Undo. A failure is told at `place`."""

    def act() -> None:
        perform(place, lambda: edits.set_cells(corpus.name, cells(), corpus, called))
        if not st.session_state["outcome"][2]:
            del st.session_state["outcome"]

    st.button(label, on_click=act, key=f"{label}:{place}", **look)
