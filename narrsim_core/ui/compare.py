"""The parts of the Compare page."""

from collections.abc import Callable

import streamlit as st

from narrsim_core.methods.fusion import Fusion
from narrsim_core.present.exports.report import comparison_report
from narrsim_core.present.figures import comparison as figures
from narrsim_core.present.figures.markup import highlighted
from narrsim_core.present.figures.ribbons import ribbons
from narrsim_core.present.wording import comparison as parts
from narrsim_core.settings import ACTS
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.background import scale_space
from narrsim_core.tasks.compare.run import (
    Comparison,
    compare_stories,
    default_methods,
    fused_methods,
    lexical_methods,
)
from narrsim_core.tasks.compare.terms import TOP_TERMS, act_grid
from narrsim_core.tasks.lens.pair import explain_pair
from narrsim_core.text.cautions import check_story
from narrsim_core.text.document import Document
from narrsim_core.ui.display import chart, csv_button, download, framed, table
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background, jobs
from narrsim_core.ui.lens_split import show_split
from narrsim_core.ui.readiness import prepared
from narrsim_core.ui.text import literal


def run(app: App, a: Story, b: Story) -> Comparison | None:
    """The full comparison once the encoder is ready; until then, or without it, the lexical one."""
    if empty := [story.title for story in (a, b) if not story.text]:
        literal(f"“{empty[0]}” is empty. Paste, upload or pick a story.", "warning")
        return None
    check_story(a)
    check_story(b)
    space, mask, private = app.space, app.plain_mask, a.private or b.private

    def compared(title: str, methods: list[str]) -> Comparison | None:
        key = ("compare", app.key, a, b, tuple(methods))
        return background(title, key, lambda: compare_stories(space, a, b, methods), private=private)

    full = prepared(app, scale_space(space), fused_methods(mask), start=False)
    if not full and (lexical := compared("Comparing words", lexical_methods(mask))) is None:
        return None
    if full or prepared(app, scale_space(space), fused_methods(mask)):
        return compared("Comparing", default_methods(mask))
    return lexical


def report_button(app: App, found: Comparison) -> None:
    """The comparison as one file, with LENS's split if it has been computed."""
    job = jobs(private=found.a.private or found.b.private).get(_split_key(app, found))

    def make() -> bytes:
        explained = getattr(job, "result", None)
        return comparison_report(app.space, found, explained and explained.split)

    download("Download the report", make, "comparison.html", type="secondary")


def _passages(app: App, found: Comparison) -> None:
    assert found.meaning
    literal(parts.matches_sentence(found, found.meaning))
    framed(ribbons(found.a, found.b, found.meaning.matches))
    csv_button(parts.match_rows(found, found.meaning), "matches")


def _casting(app: App, found: Comparison) -> None:
    assert found.meaning
    literal(parts.casting_sentence(found.meaning))
    if rows := parts.casting_rows(found, found.meaning):
        table(rows, "who_plays_whom", wrap=True)
    st.caption(
        "The matcher never sees a name: it knows a character by their sentences, the words beside each "
        "mention, and how much they appear. The percentile is among pairings made between unrelated "
        "stories; under 90% counts as no match. Only named characters take part, up to twelve a story."
    )


def _order(app: App, found: Comparison) -> None:
    assert found.meaning
    literal(parts.order_sentence(found.meaning))
    left, right = st.columns(2)
    with left:
        sizes = (len(Document.of(story).sentences) for story in (found.a, found.b))
        chart(figures.match_plot(found.meaning.matches, *sizes), "match_positions")
        st.caption(
            "Each dot is a pair of matching sentences. A rising line is a shared order; a falling "
            "one, a reversal."
        )
    if found.meaning.order:
        with right:
            chart(figures.order_plot(found.meaning.order), "order_test")
            st.caption(
                "The aligned score may stretch either story, but never reorder it. Grey: the same after "
                "shuffling. Unrelated plots pass this test at times, as openings resemble openings."
            )


def _scores(app: App, found: Comparison) -> None:
    left, right = st.columns(2) if found.meaning else (st.container(), None)
    with left:
        chart(figures.percentile_plot(found), "percentiles")
        st.caption("Orange far to the right of blue means that the likeness lies in the names.")
    if found.meaning and right:
        with right:
            chart(figures.shares_plot(found.meaning), "fusion_shares")
            weights = ", ".join(f"{name} {weight:.0%}" for name, weight in Fusion.weights.items())
            st.caption(
                f"The channels add up to the fused score. Their weights: {weights}. Only “words” "
                "can see a name."
            )
    table(parts.shown_scores(found), "scores", export=parts.score_rows(found), wrap=True)
    st.caption(
        "Each cell is a score and, in brackets, its percentile. Only percentiles compare across methods."
    )


def _words(app: App, found: Comparison) -> None:
    literal(parts.terms_sentence(found))
    st.caption(
        f"The {TOP_TERMS} terms that carry most of the `lemma` score: names in orange, other words in green."
    )
    for column, story, marks in zip(st.columns(2), (found.a, found.b), found.wording.marks, strict=True):
        with column:
            literal(story.title, "title")
            st.html(highlighted(Document.of(story).text, marks))
    if rows := parts.term_rows(found):
        share = st.column_config.ProgressColumn(format="percent", min_value=0.0, max_value=1.0, color="gray")
        table(rows, "shared_terms", column_config={"Share of score": share})


def _acts(app: App, found: Comparison) -> None:
    sentence, (left, right) = st.container(), st.columns([2, 3])
    with left:
        acts = st.select_slider("Acts", list(ACTS), 3, key="acts", persist_state="session")
        mask = app.plain_mask if st.toggle("Hide names", key="grid hides names") else "none"
        grid = act_grid(scale_space(app.space), found.a, found.b, mask, acts)
        chart(figures.grid_plot(grid), "act_grid")
    with sentence:
        literal(parts.grid_sentence(grid))
        st.caption(
            "An act is an equal block of sentences. A cosine runs from 0 (no shared word) to 1 (the "
            "same words)."
        )
    for column, side, texts in zip(right.columns(2), "AB", (grid.a, grid.b), strict=True):
        with column:
            act = st.segmented_control(
                f"Act of {side}", range(1, acts + 1), default=1, required=True, key=f"act:{side}:{acts}"
            )
            literal(texts[act - 1] or "This act is empty: the story has too few sentences.", "story")


def _split(app: App, found: Comparison) -> None:
    a, b = found.a, found.b
    key, private = _split_key(app, found), a.private or b.private
    if explained := background("LENS", key, lambda: explain_pair(app.space, a, b), private=private):
        show_split(explained)


def _split_key(app: App, found: Comparison) -> tuple[object, ...]:
    return "compare split", app.key, found.a, found.b


SECTIONS: dict[str, Callable[[App, Comparison], None]] = {
    "Passages": _passages,
    "Who plays whom": _casting,
    "Order": _order,
    "Scores": _scores,
    "Shared words": _words,
    "Acts": _acts,
    "Graph and text": _split,
}
