"""Small pieces of HTML that the pages and the report share. All text is escaped here."""

import html
from collections.abc import Iterable, Mapping, Sequence

from narrsim_core.present.figures.theme import BASELINE, MASKED, MATCH, MISS, NAMES
from narrsim_core.text.masks import display
from narrsim_core.text.words import Span

STYLE = f"""
.ns {{ overflow-wrap: anywhere; }}
.ns.finding {{ font-size: 1.05rem; line-height: 1.45; padding: .65rem 1rem; border-radius: 0 .5rem .5rem 0;
  border-left: 4px solid {MASKED}; background: {MASKED}1a; }}
.ns.finding strong {{ display: block; font-size: 1.35rem; }}
.ns.title {{ font-weight: 600; }}
.ns.small {{ font-size: .85rem; opacity: .75; }}
.ns.story {{ white-space: pre-line; line-height: 1.6; max-height: 26rem; overflow-y: auto;
  padding: .6rem .8rem; border: 1px solid {BASELINE}55; border-radius: .5rem; font-size: .95rem; }}
@media print {{ .ns.story {{ max-height: none; }} }}
.ns.warning, .ns.error {{ padding: .55rem 1rem; border-radius: .5rem; background: {NAMES}26;
  font-size: .95rem; }}
.ns.error {{ background: {MISS}2e; }}
.ns mark {{ color: inherit; border-radius: .2rem; padding: 0 .1rem; }}
.ns mark.name {{ background: {NAMES}55; }}
.ns mark.shared {{ background: {MATCH}40; }}
.ns mark.missed {{ background: none; text-decoration: underline wavy {MISS}; }}
.ns table {{ border-collapse: collapse; width: 100%; font-size: .92rem; }}
.ns th, .ns td {{ text-align: left; vertical-align: top; padding: .35rem .7rem .35rem 0;
  border-bottom: 1px solid {BASELINE}44; overflow-wrap: break-word; white-space: pre-line;
  min-width: min(6rem, 12vw); }}
"""


def highlighted(text: str, marks: Mapping[str, Iterable[Span]]) -> str:
    """A story with spans marked by kind: `name`, `shared` or `missed`. Earlier kinds win overlaps."""
    spans = sorted(
        ((*span, kind) for kind, found in marks.items() for span in found), key=lambda mark: mark[0]
    )
    pieces, place = [], 0
    for start, end, kind in spans:
        if start >= place:
            pieces += [
                _escaped(text[place:start]),
                f'<mark class="{kind}">{_escaped(text[start:end])}</mark>',
            ]
            place = end
    return f'<div class="ns story" tabindex="0">{"".join(pieces)}{_escaped(text[place:])}</div>'


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """Rows whose cells may wrap, such as sentences."""
    if not rows:
        return ""
    names = list(dict.fromkeys(name for row in rows for name in row))
    head = "".join(f"<th>{html.escape(name)}</th>" for name in names)
    cells = ((html.escape(str(row.get(name, ""))) for name in names) for row in rows)
    body = "".join(f"<tr><td>{'</td><td>'.join(line)}</td></tr>" for line in cells)
    return f'<div class="ns" style="overflow-x:auto"><table><tr>{head}</tr>{body}</table></div>'


def _escaped(text: str) -> str:
    return html.escape(display(text))
