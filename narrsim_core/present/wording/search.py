"""A search in sentences."""

from narrsim_core.index.scale import percent
from narrsim_core.tasks.compare.reading import confidence
from narrsim_core.tasks.search.run import CLEAR_HIT, Hit, Search

_PLOTS = {"same": "The same plot", "possible": "Possibly the same plot", "different": "A different plot"}


def search_finding(found: Search) -> str:
    """The top hit, and whether any hit shares the plot or, with no verdicts, beats chance."""
    if not found.hits:
        return "The corpus holds no other story."
    top, nearest = found.hits[0], f"The nearest story is “{found.hits[0].title}”"
    alike, possible = ([hit for hit in found.hits if hit.verdict == kind] for kind in ("same", "possible"))
    if same := found.clear:
        others = f", as do {len(same) - 1} more" if len(same) > 2 else f", as does “{same[-1].title}”"
        opening = (
            f"{nearest}, which has" if same[0] is top else f"{nearest}, but it is “{same[0].title}” that has"
        )
        return f"{opening} the same plot{others if same[1:] else ''}."
    if alike:
        return (
            f"No hit is certain. “{alike[0].title}” reads as the same plot, but among {found.searched:,} "
            "stories an unrelated one can score as high. Compare their episodes."
        )
    if possible:
        return f"No hit clearly has the same plot, but “{possible[0].title}” may."
    if top.verdict == "different":
        setting = "shares only the setting" if top.setting == "same" else "is a different story"
        return f"No hit is close in plot. The nearest, “{top.title}”, {setting}."
    if found.chance is None:
        return f"{nearest}."
    doubt = "a clear match" if found.chance <= CLEAR_HIT else "but it may be so by chance"
    share = f"{found.chance:.0%}" if found.chance >= 0.01 else "under 1%"
    return f"{nearest}, {doubt}: in {share} of searches here, some unrelated story does as well."


def hit_verdict(hit: Hit) -> str:
    """Plot and setting in a few words; empty if the hit was not judged."""
    if hit.verdict not in _PLOTS or hit.plot_score is None:
        return ""
    setting = "the same setting" if hit.setting == "same" else "another setting"
    return f"{_PLOTS[hit.verdict]}, in {setting} (chance of one plot: {confidence(hit.plot_score)})."


def hit_score(hit: Hit) -> str:
    """The score that ranked a hit, with its scale; empty if the verdict has already given it."""
    if hit.percentile is None:
        return (
            ""
            if hit.plot_score is not None and abs(hit.score - hit.plot_score) < 1e-4
            else f"Score {hit.score:.3f}."
        )
    return f"Score {hit.score:.3f}, above {percent(hit.percentile)} of unrelated pairs."
