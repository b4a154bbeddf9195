"""The charts of one pair of stories."""

import numpy as np
import plotly.graph_objects as go

from narrsim_core.present.figures.theme import BASELINE, MASKED, MATCH, NAMES, styled
from narrsim_core.tasks.compare.alignment import Match, OrderTest
from narrsim_core.tasks.compare.reading import SAME_PLOT, percent
from narrsim_core.tasks.compare.run import Comparison, Meaning
from narrsim_core.tasks.compare.terms import ActGrid

_TICKS = (0, 0.5, 0.9, 0.99, 0.999)


def percentile_plot(found: Comparison) -> go.Figure:
    """Each method's percentile, on an axis that spreads out the top, where the answer is decided."""
    scores = {found.methods[name]: score for name, score in found.scores.items()}
    methods = list(dict.fromkeys(method.name for method in scores))
    figure = go.Figure()
    for masked, name, colour, size in ((False, "With names", NAMES, 16), (True, "Names hidden", MASKED, 9)):
        own = {method: score for method, score in scores.items() if (method.mask != "none") == masked}
        figure.add_scatter(
            x=[_nines(score.percentile) for score in own.values()],
            y=[method.name for method in own],
            name=name,
            mode="markers",
            marker={"color": colour, "size": size},
            hovertext=[
                f"{method}: {score.score:.3f}, above {percent(score.percentile)}"
                for method, score in own.items()
            ],
            hoverinfo="text",
        )
    figure.add_vline(_nines(SAME_PLOT), line={"color": BASELINE, "dash": "dot", "width": 1})
    figure.update_xaxes(
        title="Unrelated pairs that score lower",
        tickvals=[_nines(tick) for tick in _TICKS],
        ticktext=[f"{100 * tick:g}%" for tick in _TICKS],
        range=[-0.12, 3.12],
        showgrid=True,
        zeroline=False,
    )
    figure.update_yaxes(categoryorder="array", categoryarray=methods[::-1])
    return styled(figure, 110 + 26 * len(methods))


def shares_plot(meaning: Meaning) -> go.Figure:
    """Each channel's share of each fused score, and the total that they add up to."""
    figure = go.Figure()
    for name, shares in meaning.shares.items():
        values = [*shares.values(), sum(shares.values())]
        figure.add_bar(
            x=values,
            y=[*shares, "<b>total</b>"],
            orientation="h",
            name=name,
            text=[f"{value:.2f}" for value in values],
            textposition="outside",
            cliponaxis=False,
            marker_color=NAMES if name == "fusion" else MASKED,
            hoverinfo="skip",
        )
    figure.update_yaxes(autorange="reversed").update_xaxes(title="Standard deviations above the usual pair")
    return styled(figure, 340).update_layout(showlegend=True, margin_r=40)


def order_plot(test: OrderTest) -> go.Figure:
    """The aligned score as told, against its shuffles."""
    figure = go.Figure(go.Histogram(x=test.shuffled, nbinsx=40, marker_color=BASELINE, hoverinfo="skip"))
    figure.add_vline(
        test.observed,
        line={"color": MASKED, "width": 3},
        annotation_text="as told",
        annotation_position="top",
    )
    low, high = min(test.shuffled.min(), test.observed), max(test.shuffled.max(), test.observed)
    margin = 0.08 * (high - low) + 1e-4
    figure.update_layout(
        xaxis={"title": "Aligned score", "range": [low - margin, high + margin]}, yaxis_title="Shuffles"
    )
    return styled(figure, 320)


def match_plot(matches: list[Match], sentences_a: int, sentences_b: int) -> go.Figure:
    """Where each match lies in the two stories: a diagonal is a shared order, at any length."""
    figure = go.Figure(
        go.Scatter(
            x=[match.a + 1 for match in matches],
            y=[match.b + 1 for match in matches],
            mode="markers",
            marker={"color": MATCH, "size": 10 if len(matches) < 60 else 4, "opacity": 0.8},
            hovertemplate="Sentence %{x} of A, sentence %{y} of B<extra></extra>",
        )
    )
    figure.update_xaxes(title="Sentence of A", range=[0.3, sentences_a + 0.7])
    return styled(figure.update_yaxes(title="Sentence of B", range=[0.3, sentences_b + 0.7]), 320)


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
