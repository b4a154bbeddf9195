"""Several versions on the Compare page: getting them, and their table."""

from typing import Any

import streamlit as st

from narrsim_core.datasets.documents import SUFFIXES, read_story
from narrsim_core.present.exports.tables import to_csv
from narrsim_core.present.exports.versions import versions_report
from narrsim_core.present.figures.versions import cast_table, episode_table
from narrsim_core.present.wording import versions as words
from narrsim_core.present.wording.answer import NO_VERDICT
from narrsim_core.present.wording.labels import family_names
from narrsim_core.stories import Corpus, Story, tidy
from narrsim_core.tasks.versions.run import FEWEST, MOST, Versions, line_up_versions
from narrsim_core.ui.display import csv_button, download, table
from narrsim_core.ui.frame import App, link, messages
from narrsim_core.ui.jobs import background
from narrsim_core.ui.picker import titles
from narrsim_core.ui.state import arrived, choice, choices, kept, publish, this_run
from narrsim_core.ui.text import backends, finding, literal, warnings

_VIEWS = {"two": "Two stories", "several": "Several versions"}
_SOURCES = {"family": "One family", "pick": "Pick stories", "paste": "Paste or upload"}
_BETWEEN, _BOXES_A_ROW, _MOST_OPTIONS = "\n", 3, 5000
_OPENS_ON, _PAIR_KEYS = "hamlet", ("a", "b", "text_a", "text_b")


def link_to(app: App, ids: list[str], label: str) -> None:
    """A link to the table of these stories."""
    link(
        "Compare", label, **app.query, view="several", **{"from": "pick"}, versions=_BETWEEN.join(ids[:MOST])
    )


def wants_several() -> bool:
    """The switch at the top of the page. A link to a pair turns it back."""
    if this_run().entered and "view" not in st.query_params and set(_PAIR_KEYS) & set(st.query_params):
        st.session_state["view"] = "two"
    several = _switch("What to compare", _VIEWS, "view") == "several"
    for key in _PAIR_KEYS if several else ("view", "from", "family", "versions"):
        publish(key, None)
    return several


def show_versions(app: App) -> None:
    """The choice of stories, and then their table."""
    stories = _choose(app.corpus)
    if len(stories) < FEWEST:
        literal(f"Give three to {MOST} versions of one story, and they are lined up episode by episode.")
        return
    private = any(story.private for story in stories)
    work = ("versions", *stories), lambda: line_up_versions(stories)
    if found := background("Lining up the versions", *work, private=private):
        _show(found)


def _show(found: Versions) -> None:
    finding(words.versions_finding(found))
    warnings(found.warnings)
    with st.container(horizontal=True, vertical_alignment="center"):
        outline = st.toggle("Outline only", key="outline", persist_state="session")
        download("Table (CSV)", lambda: to_csv(words.episode_rows(found)), "versions.csv")
        download("Report (HTML)", lambda: versions_report(found), "versions.html")
    literal(words.KEY, "small")
    st.html(episode_table(found, outline=outline))
    if found.cast:
        st.subheader("Who plays whom", anchor=False)
        st.html(cast_table(found))
        csv_button(words.cast_rows(found), "cast")
    st.subheader("Which are closest", anchor=False)
    table(words.pair_rows(found), "closeness")
    literal(f"{words.CLOSENESS} {NO_VERDICT}", "small")
    backends(found.backends)


def _switch(label: str, options: dict[str, str], key: str) -> str:
    look: dict[str, Any] = {"widget": st.segmented_control, "required": True, "label_visibility": "collapsed"}
    return choice(label, list(options), key, show=options.__getitem__, **look)


def _choose(corpus: Corpus) -> list[Story]:
    families = sorted(name for name, size in corpus.families.items() if size >= FEWEST)
    families.sort(key=lambda name: corpus.families[name] < 3)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = _switch(
            "Versions from", {k: v for k, v in _SOURCES.items() if families or k != "family"}, "from"
        )
        for key, used_by in (("family", "family"), ("versions", "pick")):
            if source != used_by:
                publish(key, None)
        if source == "family":
            stories = _family(corpus, families)
        elif source == "pick":
            stories = _picked(corpus)
    if source == "paste":
        stories = _own()
    if len(stories) > MOST:
        literal(
            f"The first {MOST} of these {len(stories):,} are lined up. “Pick stories” lets you choose.",
            "warning",
        )
    return stories[:MOST]


def _family(corpus: Corpus, families: list[str]) -> list[Story]:
    names = family_names(corpus.stories)

    def show(label: str) -> str:
        return f"{names[label]}: {corpus.families[label]:,} versions"

    family = choice("Family", families, "family", default=_OPENS_ON, show=show, label_visibility="collapsed")
    return [story for story in corpus.stories if story.family == family]


def _picked(corpus: Corpus) -> list[Story]:
    ids = list(corpus.positions)
    if len(ids) > _MOST_OPTIONS:
        wanted = st.text_input("Title contains", key="narrow:versions").casefold()
        held = [*(arrived("versions") or "").split(_BETWEEN), *st.session_state.get("versions", [])]
        listed = [story.id for story in corpus.stories if wanted in story.title.casefold()][:_MOST_OPTIONS]
        ids = list(dict.fromkeys([*(one for one in held if one in corpus.positions), *listed]))
    look: dict[str, Any] = {
        "placeholder": "Choose stories",
        "select_all": False,
        "label_visibility": "collapsed",
    }
    picked = choices("Versions", ids, "versions", show=titles(corpus), between=_BETWEEN, **look)
    return list(map(corpus.story, picked))


def _own() -> list[Story]:
    """A box for each version. A file's text goes into the next empty box, where it can be changed."""
    state, stories = st.session_state, []
    turn = state.setdefault("version uploads", 0)
    boxes = st.container()
    kinds = [suffix[1:] for suffix in SUFFIXES]
    if files := st.file_uploader(
        "Or add files", kinds, accept_multiple_files=True, key=f"version files:{turn}"
    ):
        free = [place for place in range(MOST) if not state.get(f"version text:{place}")]
        if len(files) > len(free):
            literal(f"There is room for {len(free)} more versions, so take some files out.", "error")
        else:
            with messages():
                for place, story in zip(
                    free, [read_story(f.name, f.getvalue()) for f in files], strict=False
                ):
                    state[f"version title:{place}"], state[f"version text:{place}"] = story.title, story.text
                state["version uploads"] += 1
                st.rerun()
    used = max((place + 1 for place in range(MOST) if state.get(f"version text:{place}")), default=0)
    shown = min(MOST, max(state.get("version boxes", _BOXES_A_ROW), used))
    with boxes:
        for place in range(shown):
            if not place % _BOXES_A_ROW:
                columns = st.columns(_BOXES_A_ROW)
            with columns[place % _BOXES_A_ROW].container(key=f"story-version-{place}", gap="xsmall"):
                stories.append(_box(place))
        if shown < MOST:
            more = {"version boxes": (shown // _BOXES_A_ROW + 1) * _BOXES_A_ROW}
            st.button(
                "More boxes", icon=":material/add:", type="tertiary", on_click=state.update, args=(more,)
            )
    return [story for story in stories if story.text]


def _box(place: int) -> Story:
    name, typed = f"Version {place + 1}", []
    for widget, part, hint in (
        (st.text_input, "title", name),
        (st.text_area, "text", "Paste a version here"),
    ):
        key = f"version {part}:{place}"
        value = st.session_state.get(key, "")  # A box that is remounted sends back its default.
        look: dict[str, Any] = {
            "persist_state": "session",
            "label_visibility": "collapsed",
            "placeholder": hint,
        }
        typed.append(widget(f"{name}: {part}", value, key=key, **look))
    return kept(f"version:{place}", Story.from_text(typed[1], tidy(typed[0]) or name))
