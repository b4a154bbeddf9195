"""Small pieces of HTML that the pages and the report share. All text is escaped here."""

import html
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from string import Template

from narrsim_core.present.figures import theme
from narrsim_core.text.masks import display
from narrsim_core.text.words import Span

STYLE = Template(Path(__file__).with_name("style.css").read_text(encoding="utf-8")).substitute(vars(theme))


def finding(text: str, lead: str = "") -> str:
    """The computed sentence that a page or section opens with, under a bold `lead` if there is one."""
    heading = lead and f"<strong>{html.escape(lead)}</strong>"
    return f'<div class="ns finding">{heading}{html.escape(text)}</div>'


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


def heading(title: str, verdict: str, *, sure: bool) -> str:
    """A title with a verdict beside it."""
    badge = f'<span class="ns verdict {"same" if sure else "possible"}">{html.escape(verdict)}</span>'
    return f'<div class="ns heading"><span class="ns title">{html.escape(title)}</span>{badge}</div>'


def bullets(lines: Iterable[str]) -> str:
    """A short list."""
    return f'<ul class="ns excerpts">{"".join(f"<li>{html.escape(line)}</li>" for line in lines)}</ul>'


def folded(title: str, note: str, text: str) -> str:
    """A title and a note, which open on a story's text."""
    summary = f'{html.escape(title)} <span class="ns small">· {html.escape(note)}</span>'
    return f'<details class="ns"><summary>{summary}</summary>{highlighted(text, {})}</details>'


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
