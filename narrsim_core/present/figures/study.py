"""The charts of a retrieval study."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from narrsim_core.present.figures.estimates import (
    Estimate,
    accuracy_estimates,
    difference_estimates,
    method_colour,
)
from narrsim_core.present.figures.theme import (
    BASELINE,
    MASKED,
    MATCH,
    MISS,
    NAMES,
    PUBLISHED,
    TEXT,
    plain,
    styled,
)
from narrsim_core.present.wording.labels import mask_label, method_label, method_words
from narrsim_core.stats.resampling import Difference
from narrsim_core.tasks.study.ranking import Tuning
from narrsim_core.tasks.study.run import Study

MEASURES = {
    "p_at_1": "Right first (P@1)",
    "mrr": "Mean of 1/rank (MRR)",
    "hit_at_5": "In the top five (Hit@5)",
}
_MOST_SLICES = 15
_WITHOUT = {"all": ", no names", "entities": ", no entities", "characters": ", no cast names"}
_MASK_SYMBOLS = {"none": "circle", "characters": "triangle-up", "entities": "square", "all": "circle"}


def accuracy_plot(study: Study, metric: str = "p_at_1") -> go.Figure:
    """Each method with its interval, and the published figure where there is one."""
    legend = {NAMES: "With names", MASKED: "Names hidden", BASELINE: "Baseline", TEXT: "Your own"}
    rows = accuracy_estimates(study, metric)
    figure = _dots(rows, legend, f"{MEASURES[metric]}, %, with 95% interval")
    _name_rows(figure, [_sided(row.label) for row in rows])
    if baseline := study.results.get("tfidf"):
        figure.add_vline(100 * getattr(baseline, metric), line={"color": BASELINE, "dash": "dot", "width": 1})
    return figure


def forest_plot(study: Study) -> go.Figure:
    """The planned paired differences."""
    legend = {MATCH: "First is better", MISS: "Second is better", BASELINE: "Inconclusive"}
    figure = _dots(difference_estimates(study), legend, "Difference in right answers (points of P@1)")
    _name_rows(figure, [f"{_sided(pair.a)}<br>− {_sided(pair.b)}" for pair in study.comparisons], 60)
    return figure.add_vline(0, line={"color": BASELINE, "width": 1})


def slice_plot(study: Study, name: str) -> go.Figure:
    """One method's P@1 in the largest slices."""
    rows, colour = [], method_colour(study.methods[name])
    for part in [part for part in study.slices if part.method == name][:_MOST_SLICES]:
        label = f"{part.value[:40] or '(blank)'}: {part.correct} of {part.queries}"
        label += "" if part.p_at_1_ci else ", one family"
        low, high = part.p_at_1_ci or (part.p_at_1, part.p_at_1)
        rows.append(Estimate(label, 100 * part.p_at_1, 100 * low, 100 * high, colour))
    figure = _dots(rows, {colour: ""}, f"{MEASURES['p_at_1']}, %, with 95% interval")
    return _name_rows(figure, [plain(row.label) for row in rows]).update_layout(showlegend=False)


def weight_curve(tuning: Tuning) -> go.Figure:
    """`hybrid`'s development scores at each weight."""
    weights, *metrics = zip(*tuning.curve, strict=True)
    figure = go.Figure()
    for name, values, dash in zip(MEASURES.values(), metrics, ("solid", "dot"), strict=False):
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
        xaxis_title="Weight w given to order",
        yaxis_title="Score on the tuning families (%)",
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
        yaxis={"title": "What order adds (points of P@1)", "hoverformat": "+.1f"},
    )
    return styled(figure, 320)


def mask_plot(study: Study) -> go.Figure:
    """Each method's P@1 under each mask."""
    rows = {study.methods[row.label]: row for row in accuracy_estimates(study)}
    rows = {one: row for one, row in rows.items() if one.mask != "none" or not one.blind}
    methods, masks = (list(dict.fromkeys(getattr(one, part) for one in rows)) for part in ("name", "mask"))
    figure = go.Figure()
    for place, mask in enumerate(sorted(masks, key=list(_MASK_SYMBOLS).index)):
        own = {one: row for one, row in rows.items() if one.mask == mask}
        figure.add_scatter(
            x=[row.value for row in own.values()],
            y=[methods.index(one.name) + 0.55 * place / len(masks) for one in own],
            error_x=_bars(list(own.values())),
            hovertext=[
                f"{row.label}: {row.value:.1f} ({row.low:.1f} to {row.high:.1f})" for row in own.values()
            ],
            hoverinfo="text",
            **_mask_style(mask),
        )
    figure.update_xaxes(title=f"{MEASURES['p_at_1']}, %, with 95% interval", showgrid=True)
    return _name_rows(styled(figure, 400), list(map(_named, methods)), 30 + 12 * len(masks), below=0.55)


def _named(name: str) -> str:
    return plain(method_label(name))


def _sided(name: str) -> str:
    """A label that is short enough for a phone."""
    kind, _, mask = name.partition(":")
    return plain(f"{method_words(kind)}{_WITHOUT.get(mask, '')} ({name})")


def _name_rows(figure: go.Figure, labels: Sequence[str], height: int = 40, below: float = 0.25) -> go.Figure:
    """Each row's label above its marks, where a phone has room for it. Row `i` is drawn at y = `i`."""
    stripe = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "fillcolor": BASELINE, "opacity": 0.08}
    words = {
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "yanchor": "top",
        "align": "left",
        "showarrow": False,
    }
    tops = [place - 1 + below for place in range(len(labels))]
    figure.update_layout(
        shapes=[stripe | {"y0": y, "y1": y + 1, "line_width": 0, "layer": "below"} for y in tops[::2]],
        annotations=[
            words | {"y": y, "text": text, "font_size": 12} for y, text in zip(tops, labels, strict=True)
        ],
        height=120 + height * len(labels),
        dragmode=False,
    )
    return figure.update_yaxes(visible=False, range=[len(labels) - 1 + below, below - 1])


def _mask_style(mask: str) -> dict[str, Any]:
    marker = {"color": NAMES if mask == "none" else MASKED, "size": 9, "symbol": _MASK_SYMBOLS[mask]}
    return {"name": "With names" if mask == "none" else mask_label(mask), "mode": "markers", "marker": marker}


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
                y=[rows.index(row) for row in own],
                error_x=_bars(own),
                name=name,
                mode="markers",
                marker={"color": colour, "size": 10},
                hovertext=[f"{row.value:.1f} ({row.low:.1f} to {row.high:.1f})" for row in own],
                hoverinfo="text",
            )
    if theirs := [row for row in rows if row.published is not None]:
        figure.add_scatter(
            x=[row.published for row in theirs],
            y=[rows.index(row) for row in theirs],
            name="Published",
            mode="markers",
            marker={"color": PUBLISHED, "size": 12, "symbol": "diamond-open", "line": {"width": 2}},
            hovertemplate="Published: %{x:.1f}<extra></extra>",
        )
    figure.update_xaxes(title=title, showgrid=True)
    return styled(figure, 400).update_layout(showlegend=True)
