"""Charts for the evaluation of LENS on triples."""

from collections.abc import Mapping, Sequence

from plotly.graph_objects import Bar, Figure, Scatter
from plotly.subplots import make_subplots

from narrsim_core.lens.graph import EDGE_WORDS
from narrsim_core.present.figures.theme import BASELINE, GRAPH, MASKED, PUBLISHED, TEXT, styled
from narrsim_core.present.wording.lens import CHANNELS, PUBLISHED_ACCURACY
from narrsim_core.tasks.lens.analysis import Analysis
from narrsim_core.tasks.triples import TripleReport

COLOURS = {"lens": MASKED, "lens-graph": GRAPH, "lens-text": TEXT, "tfidf": BASELINE}


def accuracy_chart(report: TripleReport, *, published: bool) -> Figure:
    """Each channel's accuracy and interval; with `published`, LENS's own figure on the test triples."""
    figure = Figure()
    for name, result in report.results.items():
        if result.accuracy is None or result.accuracy_ci is None:
            continue
        (low, high), value = result.accuracy_ci, result.accuracy
        figure.add_scatter(
            x=[value],
            y=[CHANNELS[name]],
            mode="markers+text",
            text=f"{value:.2%}",
            textposition="top center",
            marker={"color": COLOURS[name], "size": 12},
            error_x={"array": [high - value], "arrayminus": [value - low], "color": COLOURS[name]},
            hovertemplate=f"{low:.1%} to {high:.1%}<extra></extra>",
            cliponaxis=False,
        )
    lines = [
        (0.5, "chance", BASELINE),
        *[(PUBLISHED_ACCURACY[0][1], "published, Track B", PUBLISHED)] * published,
    ]
    for place, text, colour in lines:
        figure.add_vline(place, line={"color": colour, "dash": "dot"})
        figure.add_annotation(
            x=place, y=1, yref="paper", yanchor="bottom", text=text, showarrow=False, font_color=colour
        )
    figure.update_xaxes(tickformat=".0%", title="Accuracy, with its 95% interval").update_yaxes(
        range=[3.5, -0.8]
    )
    return styled(figure.update_layout(showlegend=False), 280)


def ablation_chart(analysis: Analysis) -> Figure:
    """How far each edge type's removal turns the graph vector, beside its weight norm."""
    figure = make_subplots(1, 2, shared_yaxes=True, horizontal_spacing=0.06)
    edges = [EDGE_WORDS[ablation.edge] for ablation in analysis.ablations]
    panels = {
        "Turn without it (°)": ([ablation.turn for ablation in analysis.ablations], GRAPH),
        "Weight norm": ([ablation.weight_norm for ablation in analysis.ablations], BASELINE),
    }
    for column, (title, (values, colour)) in enumerate(panels.items(), 1):
        bars = Bar(
            x=values, y=edges, orientation="h", marker_color=colour, hovertemplate="%{x:.2f}<extra></extra>"
        )
        figure.add_trace(bars, 1, column).update_xaxes(title=title, row=1, col=column)
    return styled(figure.update_layout(showlegend=False).update_yaxes(autorange="reversed"), 320)


def margin_chart(report: TripleReport, place: int) -> Figure:
    """Each channel's margin on one triple."""
    bars = Bar(
        x=[margins[place] for margins in report.margins.values()],
        y=[f"{CHANNELS[name]} {margins[place]:+.3f}" for name, margins in report.margins.items()],
        orientation="h",
        marker_color=[COLOURS[name] for name in report.margins],
        hoverinfo="skip",
    )
    reach = 1.1 * max(0.01, *(abs(margins[place]) for margins in report.margins.values()))
    figure = Figure(bars).add_vline(0, line_color=BASELINE).update_yaxes(autorange="reversed")
    return styled(figure.update_xaxes(range=[-reach, reach], title="← B is closer · A is closer →"), 210)


def curve_chart(curve: Sequence[Mapping[str, float]]) -> Figure:
    """Losses above and the other measure below, by the first key of each point: epoch or round."""
    step, *measures = dict.fromkeys(name for point in curve for name in point)
    figure = make_subplots(2, 1, shared_xaxes=True, vertical_spacing=0.12)
    colours = {"training loss": BASELINE, "held-out loss": GRAPH}
    for name in measures:
        points = [point for point in curve if name in point]
        line = Scatter(
            x=[point[step] for point in points],
            y=[point[name] for point in points],
            name=name,
            mode="lines+markers",
            line_color=colours.get(name, MASKED),
        )
        figure.add_trace(line, 1 if name in colours else 2, 1)
        if name not in colours:
            figure.update_yaxes(title=name.capitalize(), row=2, col=1)
    if "held-out accuracy" in measures:
        figure.update_yaxes(range=[0.45, 1.05], tickformat=".0%", row=2, col=1)
    figure.update_yaxes(title="Loss", rangemode="tozero", row=1, col=1)
    figure.update_xaxes(title=step.capitalize(), dtick=1 + len(curve) // 12, row=2, col=1)
    return styled(figure.update_yaxes(exponentformat="e"), 400)
