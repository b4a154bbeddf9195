"""The parts of the Cases page."""

import streamlit as st

from narrsim_core.present.figures.markup import highlighted
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.terms import compare_wording
from narrsim_core.tasks.study.cases import Answer, Case
from narrsim_core.text.document import Document
from narrsim_core.ui.display import table
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.picker import titles
from narrsim_core.ui.state import address, choice
from narrsim_core.ui.studies import design_query
from narrsim_core.ui.text import literal


def choose_case(app: App, shown: list[Case]) -> Case:
    """One of the filtered cases. The page's URL names it."""
    by_id = {case.query.id: case for case in shown}
    return by_id[
        choice(
            "Query",
            list(by_id),
            "case",
            show=titles(app.corpus),
            help="This page's address links to this case.",
        )
    ]


def show_case(app: App, case: Case, a: str, b: str) -> None:
    """The query, its true match, and the top hit of each method that missed."""
    answers = {a: case.a, b: case.b}
    literal(" ".join(_outcome(method, answer) for method, answer in answers.items()))
    best = min(answers.values(), key=lambda answer: answer.rank or len(app.corpus))
    others = [("True match", best.match)]
    for top in dict.fromkeys(answer.top for answer in answers.values() if answer.top != best.match):
        methods = " and ".join(method for method, answer in answers.items() if answer.top == top)
        others.append((f"{'Top' if top.family == case.query.family else 'Wrong top'} hit of {methods}", top))
    query = case.query
    marks = [compare_wording(app.space, query, story).marks for _, story in others]
    first, *columns = st.columns(1 + len(others))
    with first:
        _story("Query", query, highlighted(query.text, marks[0][0]))
    for column, (role, story), (_, own) in zip(columns, others, marks, strict=True):
        with column:
            _story(role, story, highlighted(Document.of(story).text, own))
            link("Compare", "Compare with the query", **app.query, a=query.id, b=story.id)
    st.caption(
        "Marked: the weightiest terms shared with the query (in the query, with its true match). "
        "Names are orange."
    )


def case_table(app: App, shown: list[Case], a: str, b: str) -> None:
    """Every filtered case, each a link."""
    query = app.query | design_query() | {"method_a": a, "method_b": b}
    rows = [
        {
            "Case": address("cases", **query, outcome=case.outcome, case=case.query.id),
            "Query": case.query.title,
            "Outcome": case.outcome,
            f"Rank, {a}": case.a.rank,
            f"Rank, {b}": case.b.rank,
            f"Top hit, {a}": case.a.top.title,
            f"Top hit, {b}": case.b.top.title,
        }
        for case in shown
    ]
    narrow = dict.fromkeys(("Query", f"Top hit, {a}", f"Top hit, {b}"), st.column_config.Column(width=180))
    table(rows, "cases", column_config=narrow | {"Case": st.column_config.LinkColumn(display_text="Open")})


def _outcome(method: str, answer: Answer) -> str:
    if answer.rank == 1:
        return f"{method} ranks a relative first."
    return f"{method} prefers “{answer.top.title}”" + (
        f", and ranks a relative at {answer.rank}." if answer.rank else "."
    )


def _story(role: str, story: Story, text: str) -> None:
    with st.container(gap="xxsmall"):
        literal(f"{role} · {story.words:,} words", "small")
        literal(story.title, "title")
        st.html(text)
