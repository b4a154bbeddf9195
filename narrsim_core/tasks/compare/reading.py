"""The verdicts on plot, setting and names as one sentence, with its reasons."""

from dataclasses import dataclass

from narrsim_core.plot.verdict import Order, Verdict
from narrsim_core.tasks.compare.names import SharedNames

_SURE = 0.9  # Under this, "the same plot" is only probable.


@dataclass(frozen=True)
class Reading:
    """`kind` is same-names, new-names or reordered for one plot; else names-only, unrelated or undecided."""

    kind: str
    headline: str
    reasons: str

    def __str__(self) -> str:
        return f"{self.headline} {self.reasons}"


def read(
    plot: Verdict, setting: Verdict, names: SharedNames, order: Order | None, *, identical: bool
) -> Reading:
    """Each phrase follows from one of the verdicts."""
    kind, headline = _headline(plot, setting.verdict == "same", names, bool(order and order.reordered))
    if identical:
        return Reading(kind, "The two texts are identical.", "Give two different stories to compare.")
    if plot.verdict == "unknown":
        return Reading(kind, headline, plot.reason)
    odds = f"With names hidden, the chance of one plot is {confidence(plot.score)}."
    doubt = " Read the episodes, and judge for yourself." if plot.verdict == "possible" else ""
    return Reading(kind, headline, odds + doubt)


def confidence(chance: float) -> str:
    """A probability for a reader: never certain, and rounded down so that it crosses no threshold."""
    return "over 99%" if chance >= 0.99 else "under 1%" if chance < 0.01 else f"{int(100 * chance)}%"


def _headline(plot: Verdict, same_setting: bool, names: SharedNames, reordered: bool) -> tuple[str, str]:
    if plot.verdict == "unknown":
        return "undecided", "narrsim cannot tell whether this is the same plot."
    if plot.verdict == "different":
        shared = " and ".join(["setting"] * same_setting + ["names"] * names.same)
        headline = f"The same {shared}, but a different plot." if shared else "Different stories."
        return "names-only" if names.same else "unrelated", headline
    parts = ["told in another order"] * reordered + ["in a new setting"] * (not same_setting)
    parts += [f"with {'the same' if names.same else 'new'} names"] * names.both_have_names
    opening = (
        "Possibly the" if plot.verdict == "possible" else "Probably the" if plot.score < _SURE else "The"
    )
    headline = ", ".join([f"{opening} same plot", *parts]) + "."
    if plot.verdict == "possible":
        return "undecided", headline
    return "reordered" if reordered else "same-names" if names.same else "new-names", headline
