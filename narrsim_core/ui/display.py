"""Tables and charts, each with its download."""

import html
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from narrsim_core.present.exports.tables import Rows, to_csv
from narrsim_core.present.figures import markup
from narrsim_core.ui.state import this_run

_MOST_ROWS = 12
_TOOLS = [
    "lasso2d",
    "select2d",
    "autoScale2d",
    "zoomIn2d",
    "zoomOut2d",
    "sendDataToCloud",
    "sendChartToCloud",
]


def table(rows: Rows, name: str, *, export: Rows | None = None, wrap: bool = False, **options: Any) -> Any:
    """`rows`, and a button that saves them (or `export`) as `name`.csv.

    With `wrap`, long cells run over several lines. Otherwise `options` go to `st.dataframe`.
    """
    if wrap:
        shown: Any = st.html(markup.table(rows) or "<p></p>")
    else:
        options.setdefault("height", "content" if len(rows) <= 2 * _MOST_ROWS else 35 * _MOST_ROWS)
        shown = st.dataframe(list(rows), hide_index=True, placeholder="", **options)
    csv_button(export or rows, name)
    return shown


def csv_button(rows: Rows, name: str) -> None:
    """A button that saves `rows` as `name`.csv."""
    download("CSV", lambda: to_csv(rows), f"{name}.csv")


def download(label: str, data: Any, file_name: str, **options: Any) -> None:
    """A quiet download button. `data` is bytes, or a function that makes them on a click."""
    options.setdefault("type", "tertiary")
    options.setdefault("key", f"download:{file_name}")
    options["disabled"] = options.get("disabled") or this_run().outdated
    st.download_button(label, data, file_name, icon=":material/download:", on_click="ignore", **options)


def chart(figure: Figure, name: str, **options: Any) -> Any:
    """A Plotly figure, and a button that saves it as `name`.svg."""
    config = {"displaylogo": False, "modeBarButtonsToRemove": _TOOLS}
    with st.container(gap=None):
        shown = st.plotly_chart(figure, config=config, key=f"chart:{name}", **options)
        st.html(  # frame.js answers the click.
            f'<button class="save-chart" value="{html.escape(name)}"{" disabled" * this_run().outdated}>'
            '<span aria-hidden="true">download</span>Chart (SVG)</button>'
        )
    return shown
