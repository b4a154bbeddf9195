"""The map of a corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go
from plotly.colors import qualitative

from narrsim_core.present.figures.theme import BASELINE, MATCH, plain, styled
from narrsim_core.present.wording.labels import family_names
from narrsim_core.stories import Story, fold

_PALETTE = [qualitative.Safe[place] for place in (0, 1, 2, 3, 5, 6, 7)]  # Those that show on dark too.


def corpus_map(
    stories: Sequence[Story], points: np.ndarray, found: np.ndarray, column: str = "family"
) -> go.Figure:
    """`stories` at `points`, coloured by a column. Lines join a family. `found`: the query, then hits."""
    members, names = defaultdict(list), family_names(stories) if column == "family" else {}
    for place, story in enumerate(stories):
        members[story.family].append(place)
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
    for name, places, colours in _series(
        [story.cell(column) for story in stories], legend=column != "family"
    ):
        figure.add_scatter(
            x=points[places, 0],
            y=points[places, 1],
            mode="markers",
            name=plain(name[:30]),
            showlegend=bool(name),
            hoverinfo="text",
            marker={"color": colours, "size": 7 if len(stories) > 200 else 10},
            hovertext=[_hover(stories[place], column, names) for place in places],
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


def _series(cells: list[str], *, legend: bool) -> Iterator[tuple[str, list[int], str | list[str]]]:
    """With a `legend`, the commonest values get a colour each. Without one, all do, and colours repeat."""
    values = defaultdict(list)
    for place, cell in enumerate(cells):
        values[fold(cell)].append(place)
    blank, groups = values.pop("", []), sorted(values.values(), key=len, reverse=True)
    if legend:
        yield from (
            (cells[places[0]], places, colour) for places, colour in zip(groups, _PALETTE, strict=False)
        )
        rest = [place for places in groups[len(_PALETTE) :] for place in places]
        yield "Other or blank" if rest else "Blank", rest + blank, BASELINE
    else:
        colours = {place: colour for places, colour in zip(groups, cycle(_PALETTE)) for place in places}
        yield "", list(range(len(cells))), [colours.get(place, BASELINE) for place in range(len(cells))]


def _hover(story: Story, column: str, names: dict[str, str]) -> str:
    cell = names.get(story.cell(column), story.cell(column))
    return plain(story.title, 50) + f"<br>{plain(f'{column}: {cell}', 50)}" * bool(cell)
