"""A whole comparison as one HTML file that needs no network and runs no script."""

from __future__ import annotations

from typing import TYPE_CHECKING

from narrsim_core.present.exports.page import paragraph, section, standalone
from narrsim_core.present.figures.answer import gauge_row, side_by_side
from narrsim_core.present.figures.markup import finding, highlighted, table
from narrsim_core.present.wording import answer as words
from narrsim_core.present.wording import research as scores
from narrsim_core.tasks.compare.research import Research
from narrsim_core.tasks.compare.run import Answer
from narrsim_core.tasks.compare.terms import TOP_TERMS, act_grid
from narrsim_core.text.document import Document

if TYPE_CHECKING:
    from narrsim_core.lens.split import Split


def comparison_report(found: Answer, research: Research | None = None, split: Split | None = None) -> bytes:
    """What the Compare page shows, with both stories in full, and such research scores as were computed."""
    body = [
        finding(found.reading.reasons, found.reading.headline),
        *(paragraph(warning, "warning") for warning in found.warnings),
        gauge_row(words.gauges(found)),
    ]
    if found.episodes:
        body += section("Episodes", words.episodes_sentence(found), side_by_side(found))
        unpaired = paragraph(words.unpaired_sentence(found), "small")
        body += section(
            "Who plays whom", words.roles_sentence(found), table(words.role_rows(found)), unpaired
        )
    else:
        body += section("The two stories", "", side_by_side(found))
    if research:
        body += _research(found, research)
    if split:
        body += section("Graph and text", scores.split_sentence(split))
    backends = found.backends | (research.backends if research else {})
    notes = [f"{role}: {name}." for role, name in backends.items()]
    for story in (found.a, found.b):
        changes = {
            "Also hidden": story.names,
            "Not hidden": story.not_names,
            "Corrections to the cast": [" ".join(edit.split()) for edit in story.cast_edits],
        }
        notes += [f"{what} in “{story.title}”: {', '.join(some)}." for what, some in changes.items() if some]
    return standalone(f"{found.a.title} and {found.b.title}", body, [*notes, words.CHANCE, words.NO_VERDICT])


def _research(found: Answer, research: Research) -> list[str]:
    body = section(
        "Research scores",
        f"In brackets: the share of {research.background} that score lower.",
        *(paragraph(warning, "warning") for warning in research.warnings),
        table(scores.shown_scores(research)),
    )
    if shares := scores.share_rows(research):
        rounded = [
            {name: f"{v:.3f}" if isinstance(v, float) else v for name, v in row.items()} for row in shares
        ]
        about = "Each channel's share, in standard deviations above the usual pair."
        body += section("Words, passages, order and roles together (fusion)", about, table(rounded))
    stories = "".join(
        highlighted(Document.of(story).text, marks)
        for story, marks in zip((found.a, found.b), research.wording.marks, strict=True)
    )
    terms = (f"{row['Term']} ({row['Share of score']:.0%})" for row in scores.term_rows(research)[:TOP_TERMS])
    shown = f'<div class="pair">{stories}</div>', paragraph(", ".join(terms), "small")
    body += section("Shared words", scores.terms_sentence(research), *shown)
    grid = act_grid(research.space, found.a, found.b, "none", research.space.settings.acts)
    cells = [
        {"": f"A, act {i}"} | {f"B, act {j}": f"{cell:.3f}" for j, cell in enumerate(row, 1)}
        for i, row in enumerate(grid.cosines, 1)
    ]
    return body + section("Act by act", scores.grid_sentence(grid), table(cells))
