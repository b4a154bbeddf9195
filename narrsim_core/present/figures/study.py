"""The charts of a retrieval study."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from narrsim_core.present.figures.estimates import METRICS, Estimate, accuracy_estimates, difference_estimates
from narrsim_core.present.figures.theme import BASELINE, MASKED, MATCH, MISS, NAMES, PUBLISHED, styled
from narrsim_core.stats.resampling import Difference
from narrsim_core.tasks.study.ranking import Tuning
from narrsim_core.tasks.study.run import Study

_MASK_SYMBOLS = {"none": "circle", "characters": "triangle-up", "entities": "square", "all": "circle"}


def accuracy_plot(study: Study, metric: str = "p_at_1") -> go.Figure:
    """Each method with its interval, and the published figure where there is one."""
    legend = {NAMES: "With names", MASKED: "Names hidden", BASELINE: "TF-IDF baseline"}
    figure = _dots(accuracy_estimates(study, metric), legend, f"{METRICS[metric]} (%), with 95% interval")
    if baseline := study.results.get("tfidf"):
        figure.add_vline(100 * getattr(baseline, metric), line={"color": BASELINE, "dash": "dot", "width": 1})
    return figure


def forest_plot(study: Study) -> go.Figure:
    """The planned paired differences."""
    legend = {MATCH: "First is better", MISS: "Second is better", BASELINE: "Inconclusive"}
    figure = _dots(difference_estimates(study), legend, "Difference in P@1 (points)")
    figure.update_yaxes(labelalias={f"{p.a} − {p.b}": f"{p.a}<br>− {p.b}" for p in study.comparisons})
    return figure.add_vline(0, line={"color": BASELINE, "width": 1}).update_layout(
        height=110 + 42 * len(study.comparisons)
    )


def weight_curve(tuning: Tuning) -> go.Figure:
    """`hybrid`'s development scores at each weight."""
    weights, *metrics = zip(*tuning.curve, strict=True)
    figure = go.Figure()
    for name, values, dash in zip(("P@1", "MRR"), metrics, ("solid", "dot"), strict=True):
        figure.add_scatter(
            x=weights,
            y=[100 * value for value in values],
            name=name,
            line={"color": NAMES, "dash": dash},
            mode="lines+markers",
        )
    figure.add_vline(
        tuning.weight,
        line={"color": BASELINE, "width": 1},
        annotation_text="chosen",
        annotation_position="top",
    )
    figure.update_layout(
        xaxis_title="Weight w of the temporal residual",
        yaxis_title="Development score (%)",
        yaxis_hoverformat=".1f",
    )
    return styled(figure, 320)


def acts_plot(sweep: Mapping[str, Mapping[int, Difference]]) -> go.Figure:
    """What position adds at each number of acts."""
    figure = go.Figure()
    for offset, (mask, pairs) in zip((-0.07, 0.07), sweep.items(), strict=False):
        rows = [Estimate("", 100 * p.difference, 100 * p.ci[0], 100 * p.ci[1], "") for p in pairs.values()]
        figure.add_scatter(
            x=[acts + offset for acts in pairs],
            y=[row.value for row in rows],
            error_y=_bars(rows),
            **_mask_style(mask),
        )
    figure.add_hline(0, line={"color": BASELINE, "width": 1})
    figure.update_layout(
        xaxis={"title": "Acts", "dtick": 1, "hoverformat": ".0f"},
        yaxis={"title": "In place − orderless (points)", "hoverformat": "+.1f"},
    )
    return styled(figure, 320)


def mask_plot(study: Study) -> go.Figure:
    """Each method's P@1 under each mask."""
    rows = {study.methods[row.label]: row for row in accuracy_estimates(study)}
    methods, masks = (list(dict.fromkeys(getattr(one, part) for one in rows)) for part in ("name", "mask"))
    figure = go.Figure()
    for place, mask in enumerate(masks):
        own = {one: row for one, row in rows.items() if one.mask == mask}
        figure.add_scatter(
            x=[row.value for row in own.values()],
            y=[methods.index(one.name) + 0.19 * (place - (len(masks) - 1) / 2) for one in own],
            error_x=_bars(list(own.values())),
            hovertext=[
                f"{row.label}: {row.value:.1f} ({row.low:.1f} to {row.high:.1f})" for row in own.values()
            ],
            hoverinfo="text",
            **_mask_style(mask),
        )
    for place in range(0, len(methods), 2):
        figure.add_hrect(
            place - 0.5, place + 0.5, fillcolor=BASELINE, opacity=0.08, line_width=0, layer="below"
        )
    figure.update_yaxes(
        tickvals=list(range(len(methods))),
        ticktext=methods,
        range=[len(methods) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
    )
    figure.update_xaxes(title="P@1 (%), with 95% interval", showgrid=True)
    return styled(figure, 110 + 14 * max(len(masks), 3) * len(methods))


def _mask_style(mask: str) -> dict[str, Any]:
    marker = {"color": NAMES if mask == "none" else MASKED, "size": 9, "symbol": _MASK_SYMBOLS[mask]}
    return {"name": "With names" if mask == "none" else f"Mask “{mask}”", "mode": "markers", "marker": marker}


def _bars(rows: Sequence[Estimate]) -> dict[str, Any]:
    return {
        "array": [row.high - row.value for row in rows],
        "arrayminus": [row.value - row.low for row in rows],
        "width": 0,
        "thickness": 2,
    }


def _dots(rows: Sequence[Estimate], legend: Mapping[str, str], title: str) -> go.Figure:
    figure = go.Figure()
    for colour, name in legend.items():
        if own := [row for row in rows if row.colour == colour]:
            figure.add_scatter(
                x=[row.value for row in own],
                y=[row.label for row in own],
                error_x=_bars(own),
                name=name,
                mode="markers",
                marker={"color": colour, "size": 10},
                hovertext=[f"{row.label}: {row.value:.1f} ({row.low:.1f} to {row.high:.1f})" for row in own],
                hoverinfo="text",
            )
    if theirs := [row for row in rows if row.published is not None]:
        figure.add_scatter(
            x=[row.published for row in theirs],
            y=[row.label for row in theirs],
            name="Published",
            mode="markers",
            marker={"color": PUBLISHED, "size": 12, "symbol": "diamond-open", "line": {"width": 2}},
            hovertemplate="Published: %{x:.1f}<extra></extra>",
        )
    figure.update_yaxes(
        categoryorder="array",
        categoryarray=[row.label for row in reversed(rows)],
        range=[-0.6, len(rows) - 0.4],
    )
    figure.update_xaxes(title=title, showgrid=True)
    return styled(figure, 110 + 25 * len(rows)).update_layout(showlegend=True)
