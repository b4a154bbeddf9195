"""The parts of the Cases page."""

import streamlit as st

from narrsim_core.present.figures.markup import highlighted
from narrsim_core.present.figures.markup import table as html_table
from narrsim_core.present.figures.research import grid_plot
from narrsim_core.present.wording.labels import method_name
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.terms import compare_wording
from narrsim_core.tasks.study.cases import Answer, Case, case_acts
from narrsim_core.tasks.study.run import Study
from narrsim_core.text.document import Document
from narrsim_core.text.masks import MASKS
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.picker import titles
from narrsim_core.ui.state import address, choice
from narrsim_core.ui.studies import Setup
from narrsim_core.ui.text import literal

OUTCOMES = {
    "fixed": "Only the first",
    "broken": "Only the second",
    "both right": "Both",
    "both wrong": "Neither",
    "all": "Show all",
}
_FOR_A_FILE = {
    "Relative's rank, first": "Rank, {a}",
    "Relative's rank, second": "Rank, {b}",
    "Top hit, first": "Top hit, {a}",
    "Top hit, second": "Top hit, {b}",
}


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


def show_case(setup: Setup, study: Study, case: Case, a: str, b: str) -> None:
    """The query, its relative, and the top hit of each method that missed."""
    app, answers = setup.app, {a: case.a, b: case.b}
    literal(" ".join(_outcome(method, answer) for method, answer in answers.items()))
    best = min(answers.values(), key=lambda answer: answer.rank or len(app.corpus))
    others = [("Its relative", best.match)]
    for top in dict.fromkeys(answer.top for answer in answers.values() if answer.top != best.match):
        methods = (
            "both"
            if case.a.top == case.b.top
            else "the first method"
            if case.a.top == top
            else "the second method"
        )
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
        "Marked: the weightiest terms shared with the query (in the query, with its relative). "
        "Names are orange."
    )
    _show_acts(study, list(answers), query, others)


def _show_acts(study: Study, methods: list[str], query: Story, others: list[tuple[str, Story]]) -> None:
    """The cells that a method by acts averaged, once for each mask, and the acts themselves."""
    found = {
        study.methods[name].mask: grids
        for name in methods
        if (grids := [grid for _, story in others if (grid := case_acts(study, name, query, story))])
    }
    if not found:
        return
    st.subheader("The acts behind it", anchor=False)
    st.caption(
        "How many words each act of the query (A) shares with each act of the other story (B), from 0 to 1. "
        "Act by act (`three-act`) averages the outlined cells; any act with any (`orderless`) averages all."
    )
    for mask, grids in found.items():
        top = max(0.1, *(float(grid.cosines.max()) for grid in grids))
        for place, (column, (role, story), grid) in enumerate(
            zip(st.columns(max(len(others), 2)), others, grids, strict=False)
        ):
            with column:
                literal(f"{role}: {story.title}", "title")
                literal(
                    f"{MASKS[mask]}. Act by act {grid.matching:.3f}; any act with any {grid.overall:.3f}."
                )
                chart(grid_plot(grid).update_traces(zmax=top), f"acts_{mask}_{place + 1}")
    with st.expander("Read the acts side by side"):
        columns = {"Query": grids[0].a} | {
            role: grid.b for (role, _), grid in zip(others, grids, strict=True)
        }
        acts = zip(*columns.values(), strict=True)
        st.html(
            html_table([{"Act": n} | dict(zip(columns, act, strict=True)) for n, act in enumerate(acts, 1)])
        )


def case_table(setup: Setup, shown: list[Case], a: str, b: str) -> None:
    """Every filtered case, each a link."""
    query = setup.query | {"method_a": a, "method_b": b}
    rows = [
        {
            "Case": address("cases", **query, outcome=case.outcome, case=case.query.id),
            "Query": case.query.title,
            "Right": OUTCOMES[case.outcome],
            "Relative's rank, first": case.a.rank,
            "Relative's rank, second": case.b.rank,
            "Top hit, first": case.a.top.title,
            "Top hit, second": case.b.top.title,
        }
        for case in shown
    ]
    narrow = dict.fromkeys(("Query", "Top hit, first", "Top hit, second"), st.column_config.Column(width=180))
    named = [
        {_FOR_A_FILE.get(name, name).format(a=a, b=b): cell for name, cell in row.items()} for row in rows
    ]
    table(
        rows,
        "cases",
        export=named,
        column_config=narrow | {"Case": st.column_config.LinkColumn(display_text="Open")},
    )


def _outcome(method: str, answer: Answer) -> str:
    if answer.rank == 1:
        return f"{method_name(method)} ranks a relative first."
    return f"{method_name(method)} prefers “{answer.top.title}”" + (
        f", and ranks a relative at {answer.rank}." if answer.rank else "."
    )


def _story(role: str, story: Story, text: str) -> None:
    with st.container(gap="xxsmall"):
        literal(f"{role} · {story.words:,} words", "small")
        literal(story.title, "title")
        st.html(text)
