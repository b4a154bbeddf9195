"""A pair's LENS score, split into graph, text and cross."""

from typing import Any

import streamlit as st

from narrsim_core.present.figures.lens_split import split_waterfall
from narrsim_core.present.wording import lens_story as words
from narrsim_core.tasks.lens.pair import PLACES, ExplainedPair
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
    st.caption(words.terms(explained.checkpoint.card.graph_weight))
    literal(words.graph_share(explained.checkpoint), "small")
    rows = explained.rows()
    table(rows, "lens_split", column_config=decimals(PLACES, *list(rows[0])[1:]))
    literal(f"Usual values: {explained.pairs} pairs of unrelated stories from {explained.corpus}.", "small")
    backends(dict(explained.backends))
