"""Shares with their intervals, as Markdown."""

from collections.abc import Iterable, Sequence

import numpy as np

from narrsim_core.stats.resampling import interval


def share(outcomes: Sequence[float] | np.ndarray, families: Sequence[str] | np.ndarray | None = None) -> str:
    """A percentage and its 95% interval over families; Wilson's, if all outcomes are alike."""
    values = np.asarray(outcomes, float)
    groups = np.arange(len(values)) if families is None else np.asarray(families)
    low, high = interval(values, groups, draws=2000)
    if low == high:
        slack = 3.84 / (len(set(groups.tolist())) + 3.84)
        low, high = (1 - slack, 1) if values.all() else (0, slack)
    return f"{100 * values.mean():.1f} ({100 * low:.1f}–{100 * high:.1f})"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print one table."""
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    print(f"{title}\n", lines[0], "|---" * len(header) + "|", *lines[1:], "", sep="\n", flush=True)
