"""The map of a corpus."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import qualitative

from narrsim_core.present.figures.theme import BASELINE, MATCH, plain, styled
from narrsim_core.stories import Story

_PALETTE = [qualitative.Safe[place] for place in (0, 1, 2, 3, 5, 6, 7)]  # Those that show on dark too.


def corpus_map(stories: Sequence[Story], points: np.ndarray, found: np.ndarray) -> go.Figure:
    """`stories` at `points`, a family in one colour and joined by lines. `found`: the query, then hits."""
    members = defaultdict(list)
    for place, story in enumerate(stories):
        members[story.family].append(place)
    colours = {family: _PALETTE[index % len(_PALETTE)] for index, family in enumerate(members)}
    colours[None] = BASELINE
    families = [places for family, places in members.items() if family is not None]
    lines = np.array(
        [
            end
            for places in families
            for place in places
            for end in (points[place], points[places].mean(axis=0), [np.nan] * 2)
        ]
    ).reshape(-1, 2)
    figure = go.Figure()
    figure.add_scatter(
        x=lines[:, 0],
        y=lines[:, 1],
        mode="lines",
        line={"color": BASELINE, "width": 0.5},
        opacity=0.4,
        hoverinfo="skip",
        showlegend=False,
    )
    figure.add_scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers",
        showlegend=False,
        hoverinfo="text",
        marker={
            "color": [colours[story.family] for story in stories],
            "size": 7 if len(stories) > 200 else 10,
        },
        hovertext=[
            plain(story.title, 50) + (f"<br>Family: {plain(story.family, 50)}" if story.family else "")
            for story in stories
        ],
    )
    ring = {"symbol": "circle-open", "size": 17, "color": MATCH, "line": {"width": 2}}
    figure.add_scatter(
        x=found[1:, 0], y=found[1:, 1], mode="markers", name="Hits", marker=ring, hoverinfo="skip"
    )
    star = {"symbol": "star", "size": 19, "color": "#111", "line": {"width": 1.5, "color": "#fff"}}
    figure.add_scatter(
        x=found[:1, 0], y=found[:1, 1], mode="markers", name="Your story", marker=star, hoverinfo="skip"
    )
    return styled(figure.update_xaxes(visible=False).update_yaxes(visible=False), 520)
