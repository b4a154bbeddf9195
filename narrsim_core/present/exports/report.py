"""A whole comparison as one HTML file that needs no network."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

from narrsim_core import __version__
from narrsim_core.index.space import Space
from narrsim_core.present.figures.markup import STYLE, highlighted, table
from narrsim_core.present.figures.ribbons import ribbons
from narrsim_core.present.wording import comparison as parts
from narrsim_core.tasks.compare.background import scale_space
from narrsim_core.tasks.compare.run import Comparison
from narrsim_core.tasks.compare.terms import TOP_TERMS, act_grid
from narrsim_core.text.document import Document

if TYPE_CHECKING:
    from narrsim_core.lens.split import Split

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title><style>:root {{ color-scheme: light dark; }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }}
body > * {{ margin: .8rem 0; }}
h1 {{ font-size: 1.6rem; overflow-wrap: anywhere; }} h2 {{ font-size: 1.2rem; margin-top: 2rem; }}
.pair {{ display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }}
{style}</style><body><h1>{title}</h1>{body}</body></html>"""


def comparison_report(space: Space, found: Comparison, split: Split | None = None) -> bytes:
    """The reading, the scores and all the evidence, with both stories in full."""
    body = [_text(str(found.reading), "finding"), *(_text(warning, "warning") for warning in found.warnings)]
    if meaning := found.meaning:
        shares = [
            {name: f"{value:.3f}" if isinstance(value, float) else value for name, value in row.items()}
            for row in parts.share_rows(meaning)
        ]
        body += _section(
            "Matching passages",
            parts.matches_sentence(found, meaning),
            ribbons(found.a, found.b, meaning.matches),
        )
        body += _section(
            "Who plays whom", parts.casting_sentence(meaning), table(parts.casting_rows(found, meaning))
        )
        body += _section("Order", parts.order_sentence(meaning))
        body += _section(
            "The fused score",
            "Each channel's share, in standard deviations above the usual pair.",
            table(shares),
        )
    body += _section(
        "Scores",
        f"In brackets: the share of {found.background} that score lower.",
        table(parts.shown_scores(found)),
    )
    stories = "".join(
        highlighted(Document.of(story).text, marks)
        for story, marks in zip((found.a, found.b), found.wording.marks, strict=True)
    )
    terms = ", ".join(
        f"{row['Term']} ({row['Share of score']:.0%})" for row in parts.term_rows(found)[:TOP_TERMS]
    )
    body += _section(
        "Shared words",
        parts.terms_sentence(found),
        f'<div class="pair">{stories}</div>',
        _text(terms, "small"),
    )
    grid = act_grid(scale_space(space), found.a, found.b, "none", space.settings.acts)
    cells = [
        {"": f"A, act {i}"} | {f"B, act {j}": f"{cell:.3f}" for j, cell in enumerate(row, 1)}
        for i, row in enumerate(grid.cosines, 1)
    ]
    body += _section("Act by act", parts.grid_sentence(grid), table(cells))
    if split:
        body += _section("Graph and text", parts.split_sentence(split))
    notes = [f"{role}: {name}." for role, name in found.backends.items()]
    for story in (found.a, found.b):
        notes += [f"Also hidden in “{story.title}”: {', '.join(story.names)}."] if story.names else []
        notes += [f"Not hidden in “{story.title}”: {', '.join(story.not_names)}."] if story.not_names else []
    body.append(_text(" ".join([f"Made by narrsim {__version__}.", *notes, parts.NO_VERDICT]), "small"))
    return _PAGE.format(
        title=html.escape(f"{found.a.title} and {found.b.title}"), style=STYLE, body="\n".join(body)
    ).encode()


def _text(text: str, kind: str = "") -> str:
    return f'<div class="ns {kind}">{html.escape(text)}</div>'


def _section(heading: str, sentence: str, *content: str) -> list[str]:
    return [f"<h2>{heading}</h2>", _text(sentence), *content]
