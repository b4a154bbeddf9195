"""A pair's LENS score as a waterfall."""

from plotly.graph_objects import Bar, Figure, Scatter

from narrsim_core.present.figures.theme import BASELINE, CROSS, GRAPH, MASKED, TEXT, styled
from narrsim_core.tasks.lens.pair import PLACES, TERMS, ExplainedPair


def split_waterfall(explained: ExplainedPair) -> Figure:
    """graph + text + cross = total. A marker shows where each bar would end for unrelated stories."""
    values, usual, low, high = (
        [getattr(split, term) for term in TERMS]
        for split in (
            explained.split.rounded(PLACES),
            explained.usual.rounded(PLACES),
            explained.low,
            explained.high,
        )
    )
    bases = [0, values[0], values[0] + values[1], 0]
    names = [
        f"{sign}{term}<br><b>{v:z.3f}</b>"
        for sign, term, v in zip(("", "+ ", "+ ", "= "), TERMS, values, strict=True)
    ]
    places = list(range(len(TERMS)))
    bars = Bar(
        x=places,
        y=values,
        base=bases,
        width=0.5,
        marker={
            "color": [GRAPH, TEXT, CROSS, MASKED],
            "line": {"color": [GRAPH, TEXT, CROSS, MASKED], "width": 1},
        },
        customdata=values,
        hovertemplate="This pair: %{customdata:.3f}<extra></extra>",
        showlegend=False,
    )
    scale = Scatter(
        x=[place + 0.36 for place in places],
        y=[base + mean for base, mean in zip(bases, usual, strict=True)],
        mode="markers",
        name="Unrelated pairs: mean and 95% range",
        marker={"color": BASELINE, "symbol": "diamond", "size": 10},
        error_y={
            "array": [top - mean for top, mean in zip(high, usual, strict=True)],
            "arrayminus": [mean - bottom for bottom, mean in zip(low, usual, strict=True)],
            "color": BASELINE,
            "width": 4,
        },
        customdata=usual,
        hovertemplate="Usual: %{customdata:.3f}<extra></extra>",
    )
    figure = Figure([bars, scale]).update_layout(showlegend=True)
    figure.update_xaxes(tickvals=places, ticktext=names, tickangle=0, zeroline=False, showgrid=False)
    return styled(figure.update_yaxes(title="Part of the score"), 330)
