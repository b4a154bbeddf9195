"""A pair's research scores as tables and sentences, for the page, the report and the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from narrsim_core.index.scale import percent
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.research import Research
from narrsim_core.tasks.compare.terms import ActGrid

if TYPE_CHECKING:
    from narrsim_core.lens.split import Split

Row = dict[str, object]


def shown_scores(found: Research) -> list[Row]:
    """A row for each method, with names and without: the score, and its percentile."""
    rows: dict[str, Row] = {}
    for name, score in found.scores.items():
        method = found.methods[name]
        column = "With names" if method.mask == "none" else "Names hidden"
        row = rows.setdefault(method.name, {"What is compared": f"{method.label} ({method.name})"})
        row[column] = f"{score.score:.3f} ({percent(score.percentile)})"
    return list(rows.values())


def score_rows(found: Research) -> list[Row]:
    """The same as plain numbers."""
    return [
        {"method": name, "score": score.score, "percentile": score.percentile}
        for name, score in found.scores.items()
    ]


def share_rows(found: Research) -> list[Row]:
    """Each channel's share of each fused score, and their sum."""
    return [
        {"method": name, **shares, "total": sum(shares.values())} for name, shares in found.shares.items()
    ]


def term_rows(found: Research) -> list[Row]:
    """The shared terms, the weightiest first."""
    total = sum(term.weight for term in found.wording.terms)
    return [
        {"Term": term.text, "Share of score": term.weight / total, "Kind": "name" if term.is_name else "word"}
        for term in found.wording.terms
    ]


def terms_sentence(found: Research) -> str:
    """How much of the word overlap is names."""
    terms = found.wording.terms
    if not terms:
        return "The two stories share no content word."
    names = sum(term.weight for term in terms if term.is_name) / sum(term.weight for term in terms)
    return (
        f"Names carry {names:.0%} of the word overlap. The weightiest terms: "
        f"{', '.join(term.text for term in terms[:5])}."
    )


def standing_sentence(closer: list[Story], corpus: str, size: int) -> str:
    """Where B stands among a corpus's stories, as a match for A's plot."""
    among = f"of the {size:,} stories in “{corpus}”"
    if not closer:
        return f"None {among} is closer to A's plot than B is."
    count = f"{len(closer):,} {among} {'is' if len(closer) == 1 else 'are'}"
    return f"{count} closer to A's plot than B is; the closest is “{closer[0].title}”."


def grid_sentence(grid: ActGrid) -> str:
    """What position adds."""
    return (
        f"Matching acts have a mean cosine of {grid.matching:.3f}, against {grid.overall:.3f} for "
        "any two acts."
    )


def split_sentence(split: Split) -> str:
    """LENS's identity, with this pair's numbers."""
    split = split.rounded(4)
    return (
        f"LENS: graph {split.graph:.4f} + text {split.text:.4f} + cross {split.cross:.4f} = "
        f"{split.total:.4f}; cosine {split.cosine:.4f}."
    )
