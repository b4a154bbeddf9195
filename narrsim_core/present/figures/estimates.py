"""Estimates with intervals, ready to be drawn on a page or for print."""

from dataclasses import dataclass

from narrsim_core.methods.base import Method
from narrsim_core.present.figures.theme import BASELINE, MASKED, MATCH, MISS, NAMES, TEXT
from narrsim_core.tasks.study.run import Study


@dataclass(frozen=True)
class Estimate:
    """One row of a plot, in percent or percentage points."""

    label: str
    value: float
    low: float
    high: float
    colour: str
    published: float | None = None


def method_colour(method: Method) -> str:
    """One each for a user's own method, the baseline, and those that have and have not seen names."""
    if method.name not in Method.named:
        return TEXT
    return BASELINE if str(method) == "tfidf" else MASKED if method.blind or method.mask != "none" else NAMES


def accuracy_estimates(study: Study, metric: str = "p_at_1") -> list[Estimate]:
    """Each method that has this metric, the best first."""
    rows = []
    for name, result in study.results.items():
        if (value := getattr(result, metric)) is not None:
            low, high = getattr(result, f"{metric}_ci")
            theirs = getattr(study.published.get(name), metric, None)
            colour = method_colour(study.methods[name])
            rows.append(Estimate(name, 100 * value, 100 * low, 100 * high, colour, theirs and 100 * theirs))
    return sorted(rows, key=lambda row: -row.value)


def difference_estimates(study: Study) -> list[Estimate]:
    """Each planned comparison; grey where it is inconclusive."""
    rows = []
    for pair in study.comparisons:
        colour = BASELINE if not pair.conclusive else MATCH if pair.difference > 0 else MISS
        theirs = study.published_comparisons.get((pair.a, pair.b))
        value, low, high = (100 * share for share in (pair.difference, *pair.ci))
        published = 100 * theirs.difference if theirs else None
        rows.append(Estimate(f"{pair.a} − {pair.b}", value, low, high, colour, published))
    return rows
