"""The charts of one pair's research scores."""

import numpy as np
import plotly.graph_objects as go

from narrsim_core.index.scale import percent
from narrsim_core.methods.base import Method
from narrsim_core.present.figures.theme import BASELINE, MASKED, MATCH, NAMES, plain, styled
from narrsim_core.tasks.compare.research import Research
from narrsim_core.tasks.compare.terms import ActGrid

_TICKS = (0, 0.5, 0.9, 0.99, 0.999)


def percentile_plot(found: Research) -> go.Figure:
    """Each method's percentile, on an axis that spreads out the top, where the answer is decided."""
    scores = {found.methods[name]: score for name, score in found.scores.items()}
    methods = list(dict.fromkeys(_label(method) for method in scores))
    figure = go.Figure()
    for masked, name, colour, size in ((False, "With names", NAMES, 16), (True, "Names hidden", MASKED, 9)):
        own = {method: score for method, score in scores.items() if (method.mask != "none") == masked}
        figure.add_scatter(
            x=[_nines(score.percentile) for score in own.values()],
            y=[_label(method) for method in own],
            name=name,
            mode="markers",
            marker={"color": colour, "size": size},
            hovertext=[
                f"{method}: {score.score:.3f}, above {percent(score.percentile)}"
                for method, score in own.items()
            ],
            hoverinfo="text",
        )
    figure.update_xaxes(
        title="Unrelated pairs that score lower",
        tickvals=[_nines(tick) for tick in _TICKS],
        ticktext=[f"{100 * tick:g}%" for tick in _TICKS],
        range=[-0.12, 3.12],
        showgrid=True,
        zeroline=False,
    )
    figure.update_yaxes(categoryorder="array", categoryarray=methods[::-1])
    return styled(figure, 110 + 36 * len(methods))


def shares_plot(found: Research) -> go.Figure:
    """Each channel's share of each fused score, and the total that they add up to."""
    figure = go.Figure()
    for name, shares in found.shares.items():
        values = [*shares.values(), sum(shares.values())]
        figure.add_bar(
            x=values,
            y=[*shares, "<b>total</b>"],
            orientation="h",
            name="With names" if name == "fusion" else "Names hidden",
            text=[f"{value:.2f}" for value in values],
            textposition="outside",
            cliponaxis=False,
            marker_color=NAMES if name == "fusion" else MASKED,
            hoverinfo="skip",
        )
    figure.update_yaxes(autorange="reversed").update_xaxes(title="Standard deviations above the usual pair")
    return styled(figure, 340).update_layout(showlegend=True, margin_r=40)


def grid_plot(grid: ActGrid) -> go.Figure:
    """The act-by-act cosines, with the matching acts outlined."""
    acts = range(1, len(grid.cosines) + 1)
    figure = go.Figure(
        go.Heatmap(
            z=grid.cosines,
            x=[f"B {act}" for act in acts],
            y=[f"A {act}" for act in acts],
            zmin=0,
            zmax=max(grid.cosines.max(), 0.1),
            colorscale=[[0, "#EEF7F4"], [1, MATCH]],
            texttemplate="%{z:.2f}",
            textfont={"color": "#111"},
            showscale=False,
            xgap=3,
            ygap=3,
            hovertemplate="Act %{y} and act %{x}: %{z:.3f}<extra></extra>",
        )
    )
    for place in range(len(acts)):
        figure.add_shape(
            type="rect",
            x0=place - 0.5,
            x1=place + 0.5,
            y0=place - 0.5,
            y1=place + 0.5,
            line={"color": BASELINE, "width": 2},
        )
    return styled(figure.update_yaxes(autorange="reversed", showgrid=False).update_xaxes(side="top"), 320)


def _nines(share: float) -> float:
    return float(-np.log10(max(1 - share, 0.001)))


def _label(method: Method) -> str:
    return plain(f"{method.label} ({method.name})", 34)
