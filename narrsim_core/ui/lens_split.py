"""A pair's LENS score, split into graph, text and cross."""

from typing import Any

import streamlit as st

from narrsim_core.present.figures.lens_split import split_waterfall
from narrsim_core.tasks.lens.pair import ExplainedPair
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.text import backends, finding, literal, warnings


def decimals(places: int, *columns: str) -> dict[str, Any]:
    """A table's `column_config` that lines up the numbers in `columns`."""
    return {name: st.column_config.NumberColumn(format=f"%.{places}f") for name in columns}


def show_split(explained: ExplainedPair) -> None:
    """The finding, the waterfall and its table."""
    finding(explained.finding)
    warnings(list(explained.warnings))
    chart(split_waterfall(explained), "lens_split")
    st.caption(
        "LENS averages a story's graph vector and its text vector, so a pair's score has three terms. "
        "**Graph** compares the two graphs and **text** the two texts, each from −0.25 to 0.25. **Cross** "
        "compares each story's graph with the other's text; the shipped checkpoint keeps the two at right "
        "angles, so it is zero with the default encoder. A term tells you something only as far as it "
        "exceeds its usual value. The **cosine** is the total, rescaled so that a story scores 1 with itself."
    )
    rows = explained.rows()
    table(rows, "lens_split", column_config=decimals(3, *list(rows[0])[1:]))
    literal(f"Usual values: {explained.pairs} pairs of unrelated stories from {explained.corpus}.", "small")
    backends(dict(explained.backends))
