"""One colour for one meaning, from Okabe and Ito's colour-blind safe palette."""

from __future__ import annotations

import html
import textwrap
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

NAMES = "#E69F00"  # A name, or a score that has seen names.
MASKED = "#2B83C6"  # A score that has not.
SETTING = "#9C7A54"  # What a story is about, apart from its plot.
BASELINE = "#8C8C8C"  # TF-IDF, unrelated pairs, and whatever is only there for scale.
PUBLISHED = "#CC79A7"  # Someone else's figure.
MATCH = "#009E73"  # Passages, words or stories that correspond; a right answer.
MISS = "#D55E00"  # A wrong answer, or a passage out of order.
GRAPH = "#8E6BC9"  # LENS's channels.
TEXT = "#56B4E9"
CROSS = "#B8A400"


def plain(text: str, width: int = 0) -> str:
    """Users' text for a Plotly label or hover, wrapped at `width` if that is given."""
    lines = textwrap.wrap(text, width) if width else [text]
    return "<br>".join(
        html.escape(line, quote=False).replace("$", "&#36;").replace("%{", "&#37;{") for line in lines
    )


def styled(figure: Figure, height: int) -> Figure:
    """The common layout. Text and grid colours come from the page's theme."""
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 16, "t": 32, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None},
        hoverlabel={"align": "left"},
        font={"size": 13},
    )
    return figure.update_xaxes(automargin=True).update_yaxes(automargin=True)
