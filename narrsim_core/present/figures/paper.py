"""A study's two figures for print, drawn by Matplotlib so that no browser is needed."""

import io
from collections.abc import Sequence

import matplotlib
from matplotlib.figure import Figure

from narrsim_core.present.figures.estimates import Estimate, accuracy_estimates, difference_estimates
from narrsim_core.present.figures.theme import BASELINE, PUBLISHED
from narrsim_core.tasks.study.run import Study


def accuracy(study: Study) -> Figure:
    """Each method's P@1 with its interval."""
    return _dots(
        accuracy_estimates(study), f"P@1 on {len(study.queries.test)} queries (%), with 95% intervals"
    )


def differences(study: Study) -> Figure:
    """The planned comparisons, as a forest plot."""
    figure = _dots(difference_estimates(study), "Difference in P@1 (points), with 95% intervals")
    figure.axes[0].axvline(0, color=BASELINE, linewidth=1)
    return figure


def render(figure: Figure, kind: str) -> bytes:
    """`figure` as `png` or `svg`, the same bytes each time."""
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "narrsim", "svg.fonttype": "none"}):
        figure.savefig(buffer, format=kind, dpi=200, metadata={"Date": None} if kind == "svg" else None)
    return buffer.getvalue()


def _dots(rows: Sequence[Estimate], label: str) -> Figure:
    figure = Figure(figsize=(7, 1.2 + 0.32 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for place, row in enumerate(rows):
        axes.plot([row.low, row.high], [place, place], color=row.colour, linewidth=2)
        axes.plot(row.value, place, "o", color=row.colour)
    if published := [(row.published, place) for place, row in enumerate(rows) if row.published is not None]:
        axes.plot(*zip(*published, strict=True), "D", color=PUBLISHED, fillstyle="none", label="Published")
        axes.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    axes.set_yticks(range(len(rows)), [row.label for row in rows])
    axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="x", alpha=0.25)
    return figure
