"""The research scores on the Compare page. No corpus is fitted until they are opened."""

from collections.abc import Callable

import streamlit as st

from narrsim_core.lens.split import Split
from narrsim_core.methods.fusion import Fusion
from narrsim_core.present.figures import research as figures
from narrsim_core.present.figures.markup import highlighted
from narrsim_core.present.wording import research as parts
from narrsim_core.present.wording.labels import method_name
from narrsim_core.settings import ACTS
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.background import scale_space
from narrsim_core.tasks.compare.research import (
    Research,
    closer_stories,
    default_methods,
    lexical_methods,
    research,
)
from narrsim_core.tasks.compare.terms import TOP_TERMS, act_grid
from narrsim_core.tasks.lens.pair import explain_pair
from narrsim_core.text.document import Document
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.frame import App
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background, jobs
from narrsim_core.ui.lens_split import show_split
from narrsim_core.ui.readiness import prepared
from narrsim_core.ui.state import arrived, publish, tabs
from narrsim_core.ui.text import literal, warnings

_SHOWN = "research scores"


def show_research(app: App, a: Story, b: Story, *, opened: bool) -> Research | None:
    """The scores, behind a switch. Until the encoder has read the corpus, those that count words."""
    st.subheader("Research scores", anchor=False)
    if opened or arrived("tab"):
        st.session_state[_SHOWN] = True
    label = "Show how other methods score this pair: by shared words, act by act, by LENS's graph, and more"
    if not st.toggle(label, key=_SHOWN, persist_state="session"):
        publish("tab", None)
        return None
    full = prepared(app, scale_space(app.space), ["fusion", f"fusion:{app.plain_mask}"])
    methods = (default_methods if full else lexical_methods)(app.plain_mask)
    key, private = ("research", app.key, a, b, tuple(methods)), a.private or b.private
    if found := background(
        "Scoring the pair", key, lambda: research(app.space, a, b, methods), private=private
    ):
        warnings(found.warnings + ["Only the methods that count words are ready."] * (not full))
        for name, tab in tabs(list(_SECTIONS), "compare tab").items():
            if tab.open:
                with tab:
                    _SECTIONS[name](app, a, b, found)
        literal(f"These scores do not change the verdict. Percentiles are among {found.background}.", "small")
    return found


def known_split(app: App, a: Story, b: Story) -> Split | None:
    """LENS's split, if its tab has computed it."""
    job = jobs(private=a.private or b.private).get(("compare split", app.key, a, b))
    return job.result.split if job and job.result else None


def _scores(app: App, a: Story, b: Story, found: Research) -> None:
    left, right = st.columns(2) if found.shares else (st.container(), None)
    with left:
        chart(figures.percentile_plot(found), "percentiles")
        st.caption("Orange far to the right of blue means that the likeness lies in the names.")
    if found.shares and right:
        with right:
            chart(figures.shares_plot(found), "fusion_shares")
            weights = ", ".join(f"{name} {weight:.0%}" for name, weight in Fusion.weights.items())
            st.caption(
                f"What each part adds to {method_name(Fusion.name)}. Their weights: {weights}. Only “words” "
                "can see a name."
            )
    table(parts.shown_scores(found), "scores", export=parts.score_rows(found), wrap=True)
    explain(
        "Each cell is a score and, in brackets, its [percentile]. Only percentiles compare across methods."
    )


def _words(app: App, a: Story, b: Story, found: Research) -> None:
    literal(parts.terms_sentence(found))
    st.caption(
        f"The {TOP_TERMS} shared words and phrases that count most: names in orange, other words in green."
    )
    for column, story, marks in zip(st.columns(2), (a, b), found.wording.marks, strict=True):
        with column:
            literal(story.title, "title")
            st.html(highlighted(Document.of(story).text, marks))
    if rows := parts.term_rows(found):
        share = st.column_config.ProgressColumn(format="percent", min_value=0.0, max_value=1.0, color="gray")
        table(rows, "shared_terms", column_config={"Share of score": share})


def _acts(app: App, a: Story, b: Story, found: Research) -> None:
    sentence, (left, right) = st.container(), st.columns([2, 3])
    with left:
        acts = st.select_slider("Acts", list(ACTS), 3, key="acts", persist_state="session")
        mask = app.plain_mask if st.toggle("Hide names", key="grid hides names") else "none"
        grid = act_grid(found.space, a, b, mask, acts)
        chart(figures.grid_plot(grid), "act_grid")
    with sentence:
        literal(parts.grid_sentence(grid))
        explain(
            "An [act] is an equal block of sentences. A [cosine] runs from 0 (no shared word) to 1 (the "
            "same words)."
        )
    for column, side, texts in zip(right.columns(2), "AB", (grid.a, grid.b), strict=True):
        with column:
            act = st.segmented_control(
                f"Act of {side}", range(1, acts + 1), default=1, required=True, key=f"act:{side}:{acts}"
            )
            literal(texts[act - 1] or "This act is empty: the story has too few sentences.", "story")


def _split(app: App, a: Story, b: Story, found: Research) -> None:
    key, private = ("compare split", app.key, a, b), a.private or b.private
    if explained := background("LENS", key, lambda: explain_pair(app.space, a, b), private=private):
        show_split(explained)


def _standing(app: App, a: Story, b: Story, found: Research) -> None:
    key, private = ("standing", app.key, a, b), a.private or b.private
    closer = background("Searching the corpus", key, lambda: closer_stories(app.space, a, b), private=private)
    if closer is not None:
        literal(parts.standing_sentence(closer, app.corpus.name, len(app.corpus)))
        if closer:
            table([{"Closer to A": story.title, "Id": story.id} for story in closer], "closer_stories")


_SECTIONS: dict[str, Callable[[App, Story, Story, Research], None]] = {
    "Scores": _scores,
    "Shared words": _words,
    "Acts": _acts,
    "Graph and text": _split,
    "In the corpus": _standing,
}
