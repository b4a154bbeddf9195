"""A pair's LENS score, split into graph, text and cross."""

import streamlit as st

from narrsim_core.evaluation.lens_pair import ExplainedPair
from narrsim_core.figures.lens_split import split_waterfall
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.text import backends, finding, literal, warnings


def show_split(explained: ExplainedPair) -> None:
    """The finding, the waterfall and its table."""
    finding(explained.finding)
    warnings(list(explained.warnings))
    chart(split_waterfall(explained), "lens_split")
    st.caption(
        "LENS averages a story's graph vector and its text vector, so a pair's score has three terms. "
        "**Graph** compares the two graphs and **text** the two texts, each from −0.25 to 0.25. **Cross** "
        "compares each story's graph with the other's text, and stays near zero when the channels lie at "
        "right angles. A term tells you something only as far as it exceeds its usual value."
    )
    table(explained.rows(), "lens_split")
    literal(f"Usual values: {explained.pairs} pairs of unrelated stories from {explained.corpus}.", "small")
    backends(dict(explained.backends))
