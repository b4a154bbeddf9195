"""A comparison's tables and explanatory sentences, for the page, the report and the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from narrsim_core.tasks.compare.reading import ORDER_P, percent
from narrsim_core.tasks.compare.run import Comparison, Meaning
from narrsim_core.tasks.compare.terms import ActGrid
from narrsim_core.text.cast import Character
from narrsim_core.text.document import Document

if TYPE_CHECKING:
    from narrsim_core.lens.split import Split

Row = dict[str, object]

NO_VERDICT = (
    "narrsim measures similarity. It cannot tell borrowing from a common source, and passes no verdict "
    "of plagiarism."
)


def shown_scores(found: Comparison) -> list[Row]:
    """A row for each method, with names and without: the score, and its percentile."""
    rows: dict[str, Row] = {}
    for name, score in found.scores.items():
        method = found.methods[name]
        column = "With names" if method.mask == "none" else f"Mask “{method.mask}”"
        row = rows.setdefault(method.name, {"Method": method.name, "What it compares": method.label})
        row[column] = f"{score.score:.3f} ({percent(score.percentile)})"
    return list(rows.values())


def score_rows(found: Comparison) -> list[Row]:
    """The same as plain numbers."""
    return [
        {"method": name, "score": score.score, "percentile": score.percentile}
        for name, score in found.scores.items()
    ]


def share_rows(meaning: Meaning) -> list[Row]:
    """Each channel's share of each fused score, and their sum."""
    return [
        {"method": name, **shares, "total": sum(shares.values())} for name, shares in meaning.shares.items()
    ]


def term_rows(found: Comparison) -> list[Row]:
    """The shared terms, the weightiest first."""
    total = sum(term.weight for term in found.wording.terms)
    return [
        {"Term": term.text, "Share of score": term.weight / total, "Kind": "name" if term.is_name else "word"}
        for term in found.wording.terms
    ]


def terms_sentence(found: Comparison) -> str:
    """How much of the word overlap is names."""
    terms = found.wording.terms
    if not terms:
        return "The two stories share no content word."
    names = sum(term.weight for term in terms if term.is_name) / sum(term.weight for term in terms)
    return (
        f"Names carry {names:.0%} of the word overlap. The weightiest terms: "
        f"{', '.join(term.text for term in terms[:5])}."
    )


def match_rows(found: Comparison, meaning: Meaning) -> list[Row]:
    """Each pair of matching sentences."""
    a, b = Document.of(found.a).originals, Document.of(found.b).originals
    return [
        {"a": m.a + 1, "b": m.b + 1, "cosine": m.cosine, "sentence_a": a[m.a], "sentence_b": b[m.b]}
        for m in meaning.matches
    ]


def matches_sentence(found: Comparison, meaning: Meaning) -> str:
    """How much of each story has a match."""
    a, b = len({match.a for match in meaning.matches}), len({match.b for match in meaning.matches})
    left, right = (len(Document.of(story).sentences) for story in (found.a, found.b))
    return (
        f"With names hidden, {a:,} of {left:,} sentences on the left and {b:,} of "
        f"{right:,} on the right have a match. Unrelated stories match up to a "
        "quarter by chance."
    )


def casting_rows(found: Comparison, meaning: Meaning) -> list[Row]:
    """Who plays whom, with the sentences that support each pairing; then those who play nobody."""
    a, b, casting = Document.of(found.a).originals, Document.of(found.b).originals, meaning.casting
    rows = [
        (
            _named(pair.a),
            _named(pair.b),
            percent(pair.percentile),
            *("\n\n".join(side) for side in ([a[m.a] for m in pair.support], [b[m.b] for m in pair.support])),
        )
        for pair in casting.pairings
    ]
    rows += [(_named(person), "no match", "", "", "") for person in casting.only_a]
    rows += [("no match", _named(person), "", "", "") for person in casting.only_b]
    return [
        dict(zip(("In A", "In B", "Percentile", "Evidence in A", "Evidence in B"), row, strict=True))
        for row in rows
    ]


def casting_sentence(meaning: Meaning) -> str:
    """The first few pairings."""
    pairs = [f"{pair.a.name} and {pair.b.name}" for pair in meaning.casting.pairings]
    if not pairs:
        return (
            "No character has a counterpart: no two roles are more alike than unrelated stories' often are."
        )
    more = f"; and {len(pairs) - 3} more" if len(pairs) > 3 else ""
    return f"Judged by what they do, these play the same part: {'; '.join(pairs[:3])}{more}."


def order_sentence(meaning: Meaning) -> str:
    """The order test's result."""
    if (test := meaning.order) is None:
        return "A story is too short to have an order worth testing."
    beaten = int((test.shuffled < test.observed).sum())
    result = "they share an order of events" if test.p <= ORDER_P else "there is no sign of a shared order"
    return (
        f"As told, the stories align better than {beaten} of {len(test.shuffled)} shuffles "
        f"(p = {test.p:.3f}): {result}."
    )


def grid_sentence(grid: ActGrid) -> str:
    """What position adds."""
    return (
        f"Matching acts have a mean cosine of {grid.matching:.3f}, against {grid.overall:.3f} for "
        "any two acts."
    )


def split_sentence(split: Split) -> str:
    """LENS's identity, with this pair's numbers."""
    return (
        f"LENS: graph {split.graph:.4f} + text {split.text:.4f} + cross {split.cross:.4f} = "
        f"{split.total:.4f}; cosine {split.cosine:.4f}."
    )


def _named(person: Character) -> str:
    others = [alias for alias in person.aliases if alias != person.name]
    return f"{person.name} (also {', '.join(others[:3])})" if others else person.name
