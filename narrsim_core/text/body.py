"""The body of a story: its text without wrappers, headings, footnotes or broken words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from narrsim_core.stories import SCANNED, Skipped, Story
from narrsim_core.text.headings import headings
from narrsim_core.text.words import WORD, Span, is_common, is_listed_name

_START = re.compile(
    r"^[^\w\n]*(?:START OF (?:THE|THIS) PROJECT GUTENBERG[^*\n]*(?:\n[^*\n]+(?=\*))?|END\W*THE SMALL PRINT).*"
    r"(?:\s+(?:Produced|E-?text prepared|This e-?(?:book|text) was (?:produced|prepared)) by(?:.+\n)+)?",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(r"^[^\w\n]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE)
_MARK = re.compile(
    r"(?= ?\[|[(\d⁰¹²³⁴⁵⁶⁷⁸⁹†‡])"  # Most places fail here, at once.
    r"(?:(?<=\S) ?\[(?:\^?\d{1,3}(?:[,–-] ?\d{1,3})*|(?:note|nb) \d+|citation needed)\]"
    r"|(?<=[\w.,;!?])\[[A-Za-z]\](?!\w)|(?<=[a-z][.,;!?])\(\d{1,2}\)"
    r"|(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?\"”’]))[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]+"
    r"|(?:(?<=[a-z]{3}[.,;!?])|(?<=[a-z][.,!?][\"”’]))\d{1,3}(?=\s+[^\d\s]|\Z))"
)
_GLUED = re.compile(r"\b[^\W\d_]{3,}+(?<=[a-z]{2})(\d{1,2})(?![\w-]|[.,]\d)")
_NOTE = re.compile(
    r"\[(?:Footnote|Transcriber['’]s note|(?P<picture>Illustration))[^\[\]]*\]"
    r"|(?<=\n\n) *\[\^?\d{1,3}\]:? .+(?:\n.+)*",
    re.IGNORECASE,
)
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]\n[ \t]*([^\W\d_]+)")

Piece = tuple[str, Span]  # A kind of text that is not story, and its place.


@dataclass(frozen=True)
class Body:
    """The `text` that is scored, and what was left out of it."""

    text: str
    skipped: list[Skipped]


def body(story: Story) -> Body:
    """`story` without whatever is not story, but for the kinds that the user has put back."""
    return story.derive(Body, lambda: _body(story))


def restorable(story: Story) -> list[str]:
    """The kinds of text that are set aside from `story` unless the user puts them back."""
    pieces = body(replace(story, restored=()) if story.restored else story).skipped
    return list(dict.fromkeys(piece.kind for piece in pieces if piece.kind != SCANNED))


def _body(story: Story) -> Body:
    text, restored = story.text, story.restored
    for piece in reversed(story.skipped):
        if piece.kind in restored and piece.place is not None:
            text = f"{text[: piece.place]}\n\n{piece.text}\n\n{text[piece.place :]}".strip()
    skipped = [piece for piece in story.skipped if piece.kind not in restored or piece.place is None]
    returned = {line for piece in story.skipped if piece.kind in restored for line in piece.text.splitlines()}
    for find in (_gutenberg, _notes, _footnote_marks, headings):
        pieces = [(kind, span) for kind, span in find(text) if kind not in restored]
        pieces = [(kind, span) for kind, span in pieces if text[slice(*span)].strip() not in returned]
        if pieces and WORD.search(rest := _without(text, [span for _, span in pieces])):
            skipped += [Skipped(kind, text[start:end].strip()) for kind, (start, end) in pieces]
            text = rest
    return Body(_rejoin(text), skipped)


def _without(text: str, spans: list[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    rest = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return re.sub(r"\n{3,}", "\n\n", rest).strip()


def _gutenberg(text: str) -> Iterator[Piece]:
    start = _START.search(text)
    if start:
        yield "Project Gutenberg wrapper", (0, start.end())
    if end := _END.search(text, start.end() if start else 0):
        yield "Project Gutenberg wrapper", (end.start(), len(text))


def _notes(text: str) -> Iterator[Piece]:
    return (
        ("illustration" if found["picture"] else "footnote", found.span()) for found in _NOTE.finditer(text)
    )


def _footnote_marks(text: str) -> list[Piece]:
    """Digits that are glued to a word are a mark only in their turn, unlike those of Agent47."""
    marks, due = [], {1}
    glued = list(_GLUED.finditer(text))
    uses = Counter(found[0] for found in glued)
    once = {found.span(1) for found in glued if uses[found[0]] == 1}
    for span in sorted({*(mark.span() for mark in _MARK.finditer(text)), *once}):
        number = int(re.sub(r"\D", "", unicodedata.normalize("NFKC", text[slice(*span)]))[:4] or 0)
        if span not in once or number in due:
            marks.append(("footnote mark", span))
            due.add(number + 1)
    return marks


def _rejoin(text: str) -> str:
    """Mend words that a line's end broke. A hyphen stays where the word has one of its own."""
    if not _BROKEN.search(text):
        return text
    whole = set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", _BROKEN.sub(" ", text).lower()))

    def mend(broken: re.Match[str]) -> str:
        left, right = broken.groups()
        joined = left + right
        if joined.lower() in whole:
            return joined
        if f"{left}-{right}".lower() in whole or (right[0].isupper() and not joined.isupper()):
            return f"{left}-{right}"
        if len(left) > 3 and is_common(f"{left}-{right}") and is_common(left):
            return f"{left}-{right}"
        is_word = is_common(joined) or is_listed_name(joined) or left.istitle()
        return f"{left}-{right}" if not is_word and is_common(left) and is_common(right) else joined

    return _BROKEN.sub(mend, text)
