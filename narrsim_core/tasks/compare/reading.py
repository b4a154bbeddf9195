"""A comparison in plain words. Each phrase follows from a number."""

from dataclasses import dataclass

from narrsim_core.stories import Story
from narrsim_core.tasks.compare.alignment import OrderTest
from narrsim_core.text.cast import name_parts
from narrsim_core.text.document import Document

SAME_PLOT = 0.99  # The name-blind percentile from which two stories share a plot.
FAINT, LIKELY = 0.95, 0.999
SAME_NAMES = 0.25  # The share of mentions that go to characters named in both.
ORDER_P = 0.05
SAME_EVENTS = 0.5  # The share of sentences that must match one to one.
SCRAMBLED = 0.4  # The concordance under which the matches are out of order.
_STRICT_P, _MANY_MATCHES, _NEARLY_ALL = 0.01, 20, 0.8

HEADLINES = {
    "same-names": "The same plot, with the same names.",
    "new-names": "The same plot, with new names.",
    "reordered": "The same events, in another order.",
    "names-only": "Only the names are shared.",
    "unrelated": "Unrelated, as far as these measures can tell.",
    "undecided": "Undecided: the corpus has no texts like these.",
}


@dataclass(frozen=True)
class SharedNames:
    """The characters' names found in both stories, and the mean share of mentions that they take."""

    names: list[str]
    share: float
    both_have_names: bool


@dataclass(frozen=True)
class Reading:
    """`kind` is a key of `HEADLINES`; `reasons` gives the numbers behind the `headline`."""

    kind: str
    headline: str
    reasons: str

    def __str__(self) -> str:
        return f"{self.headline} {self.reasons}"


def shared_names(a: Story, b: Story) -> SharedNames:
    """How far two stories use the same names for their characters."""
    casts = [Document.of(story).cast for story in (a, b)]
    words = [{part for person in cast for part in name_parts(person)} for cast in casts]
    kept = [
        [person for person in cast if name_parts(person) & other]
        for cast, other in zip(casts, words[::-1], strict=True)
    ]
    shares = [
        sum(len(person.mentions) for person in some) / max(sum(len(person.mentions) for person in cast), 1)
        for some, cast in zip(kept, casts, strict=True)
    ]
    return SharedNames([person.name for person in kept[0]], sum(shares) / 2, all(casts))


def read(
    plot: float, names: SharedNames, test: OrderTest | None, misfit: str | None, *, rough: bool
) -> Reading:
    """The reading for a name-blind percentile, the shared names and, where known, the order.

    A `misfit` beats the background whatever it tells, so its passages must agree. A shared plot is stated
    without a hedge only if it beats every pair of a background that is not `rough`.
    """
    same_names = names.share >= SAME_NAMES
    likeness = f"With names hidden, they are closer than {percent(plot)} of unrelated pairs"
    naming = (
        f"Shared names make up {names.share:.0%} of the mentions of characters."
        if names.names
        else "No character's name is shared."
    )
    if plot < SAME_PLOT:
        faint = "a resemblance, but short of" if plot >= FAINT else "well short of"
        kind = "names-only" if same_names else "unrelated"
        reasons = f"{likeness}: {faint} the {SAME_PLOT:.0%} that marks a shared plot. {naming}"
        return Reading(kind, HEADLINES[kind], reasons)
    if misfit and not (test and _is_corroborated(test)):
        evidence = "do not line up" if test else "could not be aligned"
        reasons = (
            f"{likeness}, but so are unrelated {misfit}. Their passages {evidence}, so nothing shows a "
            f"shared plot. {naming} Compare English summaries, or choose a corpus of {misfit}."
        )
        return Reading("undecided", HEADLINES["undecided"], reasons)
    kind, order = "same-names" if same_names else "new-names", ""
    headline = HEADLINES[kind] if names.both_have_names else "The same plot."
    if test and _is_reordered(test):
        kind, headline = "reordered", HEADLINES["reordered"]
        order = f" Their matching passages cross, and they fail the order test (p = {test.p:.2f})."
    elif test:
        found = "They share their order" if test.p <= ORDER_P else "Their order is inconclusive"
        order = f" {found} (p = {test.p:.3f})."
    if plot < 1 or rough:
        headline = f"{'Probably' if plot >= LIKELY else 'Possibly'} {headline.lower()}"
    doubt = " A shared genre can reach this level, so read the passages." if plot < 1 else ""
    return Reading(kind, headline, f"{likeness}. {naming}{order}{doubt}")


def _is_corroborated(test: OrderTest) -> bool:
    in_order = test.p <= _STRICT_P and (test.concordance or 0) >= SCRAMBLED
    return in_order or test.coverage >= (SAME_EVENTS if test.mutual >= _MANY_MATCHES else _NEARLY_ALL)


def _is_reordered(test: OrderTest) -> bool:
    """Failing the order test is not enough: a loose remake fails it for want of shared events."""
    if test.p <= ORDER_P or test.concordance is None or test.concordance >= SCRAMBLED:
        return False
    return test.coverage >= SAME_EVENTS or test.p >= 1 - ORDER_P / 2


def percent(share: float) -> str:
    """A percentile for a reader, rounded down so that it never crosses a threshold."""
    if share >= 0.999:
        return "99.9%"
    return f"{int(share * 1000 + 1e-6) / 10:.1f}%" if share >= FAINT else f"{int(share * 100 + 1e-6)}%"
