"""A result in one sentence. It claims no more than the corrected test allows."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from narrsim_core.present.wording.labels import method_name
from narrsim_core.stats.resampling import Difference
from narrsim_core.tasks.study.checks import FEW_FAMILIES
from narrsim_core.tasks.study.plans import BASELINE
from narrsim_core.tasks.study.run import Study
from narrsim_core.text.masks import MASKS

_ORDER_EFFECTS = {
    "helps": "the order of events helps to find a relative",
    "hurts": "heeding the order of events does harm",
    "is inconclusive": "it is inconclusive whether order helps",
}


def verdict(pair: Difference, *, by_place: bool = False) -> str:
    """Which of two methods is better, if the data can tell: by its code name, or by its place in the pair."""
    if not pair.conclusive:
        return "inconclusive"
    first, second = ("the first", "the second") if by_place else (pair.a, pair.b)
    return f"{first if pair.difference > 0 else second} is better"


def difference_finding(pair: Difference, show: Callable[[str], str] = str) -> str:
    """One method against another."""
    test = f"p = {p_value(pair.p)}" + (
        f", or {p_value(pair.p_holm)} after Holm" if pair.p_holm > pair.p else ""
    )
    named = replace(pair, a=show(pair.a), b=show(pair.b))
    return f"{named.a} against {named.b}: {pair}, {test}. The verdict: {verdict(named)}."


def p_value(p: float) -> str:
    """A p-value that is never printed as zero."""
    return f"{p:.4f}" if p >= 0.0001 else np.format_float_positional(p, precision=1, fractional=False)


def study_finding(study: Study, show: Callable[[str], str] = str) -> str:
    """The best method, beside the baseline. It was picked from several, so its p is corrected for that."""
    most = max(result.correct for result in study.results.values())
    best, *tied = (name for name, result in study.results.items() if result.correct == most)
    result = study.results[best]
    count = f"{result.correct} of {result.queries} queries ({result.p_at_1:.1%})"
    if tied:
        which = " and ".join(map(show, [best, *tied])) if len(tied) == 1 else f"{1 + len(tied)} methods"
        return f"{which} tie: each ranks a relative first in {count}."
    sentence = f"{show(best)} ranks a relative first most often: {count}"
    if best == BASELINE or BASELINE not in study.results:
        return f"{sentence}."
    pair = study.difference(best, BASELINE)
    pair = replace(pair, p_holm=max(pair.p_holm, pair.p * (len(study.results) - 1)))
    picked = " for the best of so many methods" * (pair.ci[0] > 0)
    doubt = "" if pair.conclusive else f", which is inconclusive{picked}"
    return f"{sentence}, {pair} over plain shared words (TF-IDF){doubt}."


def order_findings(study: Study) -> list[str]:
    """Whether order helps in plain words, then each order-aware method against its orderless control."""
    effects: dict[str, set[str]] = {}
    tests = []
    for pair in study.comparisons:
        method = study.methods[pair.a]
        if method.ordered and study.methods[pair.b].name == method.control:
            effect = "is inconclusive" if not pair.conclusive else "helps" if pair.difference > 0 else "hurts"
            names = "With names" if method.mask == "none" else "With names hidden"
            effects.setdefault(names, set()).add(effect)
            tests.append(
                f"{method_name(pair.a)} against {method_name(pair.b)}: {pair}; "
                f"Holm p = {p_value(pair.p_holm)}."
            )
    if not tests:
        return [f"To test order, choose {method_name('three-act')} with {method_name('orderless')}."]
    if len(effects) > 1 and len(agreed := set().union(*effects.values())) == 1:
        effects = {"With names or without": agreed}
    answers = (
        f"{names}, {_ORDER_EFFECTS[found.pop()] if len(found) == 1 else 'the tests disagree'}."
        for names, found in effects.items()
    )
    return [" ".join(answers), *tests]


def mask_finding(study: Study, methods: Iterable[str], mask: str) -> str:
    """What hiding names does to those of `methods` that ran."""
    effects = []
    for method in methods:
        if method not in study.results or (masked := f"{method}:{mask}") not in study.results:
            continue
        pair = study.difference(masked, method)
        before, after = (study.results[name].p_at_1 for name in (method, masked))
        doubt = (
            ", so the names misled it" * (after > before) if pair.conclusive else ", which is inconclusive"
        )
        change = f"goes from {before:.1%} to {after:.1%} right, {pair}{doubt}"
        effects.append(
            f"{method_name(method)} {change if before != after else f'stays at {after:.1%} right'}"
        )
    return f"With {MASKS[mask].lower()}, {'. '.join(effects) or 'the results are not ready yet'}."


def slice_finding(study: Study, name: str) -> str:
    """One method's best and worst slice, among those that have an interval."""
    parts = [part for part in study.slices if part.method == name and part.p_at_1_ci]
    if len(parts) < 2:
        return "Fewer than two values of this column span more than one family, so they cannot be compared."
    low, *_, high = sorted(parts, key=lambda part: part.p_at_1)
    assert low.p_at_1_ci
    assert high.p_at_1_ci
    if low.p_at_1 == high.p_at_1:
        return f"{method_name(name)} is right on {low.p_at_1:.1%} for each value that has an interval."
    ends = (f"{part.p_at_1:.1%} of {part.queries:,} for “{part.value or '(blank)'}”" for part in (low, high))
    if low.p_at_1_ci[1] >= high.p_at_1_ci[0]:
        caution = "Their intervals overlap, so that may be chance."
    elif min(low.families, high.families) < FEW_FAMILIES:
        caution = "With so few families, that may be chance."
    else:
        caution = (
            f"Their intervals do not overlap, but they are the extremes of {len(parts)}: this is no test."
        )
    return f"{method_name(name)} ranges from {' to '.join(ends)}. {caution}"
