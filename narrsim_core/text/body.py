"""The body of a story: its text without wrappers, headings, footnotes or broken words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from narrsim_core.stories import SCANNED, Skipped, Story
from narrsim_core.text.layout import speeches
from narrsim_core.text.words import STOP_WORDS, WORD, Span, is_common, is_listed_name

_START = re.compile(
    r"^\W*(?:START OF (?:THE|THIS) PROJECT GUTENBERG[^*\n]*(?:\n[^*\n]+(?=\*))?|END\W*THE SMALL PRINT).*"
    r"(?:\s+(?:Produced|E-?text prepared|This e-?(?:book|text) was (?:produced|prepared)) by(?:.+\n)+)?",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(r"^\W*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE)
_NUMBER = (
    r"(?:\d{1,3}|(?-i:[IVXLC]{1,8})|(?:the )?(?:(?:twen|thir|for|fif)ty[- ]?)?(?:one|two|three|four"
    r"|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen(?:th)?|\w+t(?:y|ieth)"
    r"|first|second|third|last|\w{3,7}th))\b"
)
_DIVISION = rf"(?:act|scene|chapter|part|book|volume|stave|canto|episode) {_NUMBER}"
_SECTION = r"prologue|epilogue|contents|(?:plot )?(?:summary|synopsis)|plot|the end|finis|references|notes"
_HEADING = re.compile(
    rf"^ *(?:(?:{_DIVISION}[.,:]? *)+|(?:{_SECTION})[.:]?|(?-i:[IVXLC]{{2,8}}\.?|[IVX]\.)"
    r"|==+[^=\n]+==+|#{1,6} .+|.{1,60}\[ ?edit ?\]|(?:[*~#=_-] *){3,})$",
    re.IGNORECASE | re.MULTILINE,
)
_LEADING = re.compile(
    rf"^ *(?=[A-Z])(?:(?:{_DIVISION}(?:[.,:]| ?[–—]| -) *)+|(?-i:CHAPTER|ACT) {_NUMBER} +)(.*)", re.I | re.M
)
_MARK = re.compile(
    r"(?<=\S) ?\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|(?:note|nb) \d+|citation needed)\]"
    r"|(?<=[\w.,;!?])\[[a-z]\](?!\w)"
    r"|(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?\"”’]))[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]+"
    r"|(?:(?<=[a-z]{3}[.,;!?])|(?<=[a-z][.,!?][\"”’]))\d{1,3}(?=\s+[^\d\s]|\Z)"
)
_GLUED = re.compile(r"\b[^\W\d_]+[a-z]{2}(\d{1,2})(?![\w-]|[.,]\d)")
_NOTE = re.compile(r"\[(?:Footnote|Transcriber's note)[^\[\]]*\]|(?<=\n\n) *\[\d{1,3}\] .+(?:\n.+)*", re.I)
_PICTURE = re.compile(r"\[Illustration[^\[\]]*\]", re.IGNORECASE)
_ALONE = re.compile(r"(?:\A|(?<=\n\n)).{1,90}(?=\n\n)")
_FIRST = re.compile(r"\s*(.{1,90})\n(\s*(?i:by|author:) .{1,50}\n)?")
_BYLINE = re.compile(r" *(?i:by|author:|translated by) (?:[A-Z]\S* ?|and |the |de |van ){1,6}")
_ENDED = re.compile(r"""[.!?…:;,।。]["'”’)\]]*$""")
_SLUG = re.compile(r" *(?:INT|EXT|FADE|CUT)\b")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐]\n[ \t]*([^\W\d_]+)")
_TITLE_WORDS, _HEADING_WORDS = 14, 7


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
    for kind, find in _FINDERS:
        spans = [] if kind in restored else list(find(text))
        if spans and WORD.search(rest := _without(text, spans)):
            skipped += [Skipped(kind, text[start:end].strip()) for start, end in spans]
            text = rest
    return Body(_rejoin(text), skipped)


def _without(text: str, spans: list[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    rest = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return re.sub(r"\n{3,}", "\n\n", rest).strip()


def _gutenberg(text: str) -> Iterator[Span]:
    start = _START.search(text)
    if start:
        yield 0, start.end()
    if end := _END.search(text, start.end() if start else 0):
        yield end.start(), len(text)


def _footnote_marks(text: str) -> list[Span]:
    glued = list(_GLUED.finditer(text))
    words = [mark[0] for mark in glued]
    once = [mark.span(1) for mark in glued[:500] if words.count(mark[0]) == 1]  # Agent47 recurs.
    return sorted([*(mark.span() for mark in _MARK.finditer(text)), *once])


def _numbered_headings(text: str) -> list[Span]:
    spans = {found.start(): found.end() for found in _HEADING.finditer(text)}
    for found in _LEADING.finditer(text):  # “Act I: …” opens either a name for the act, or its story.
        is_name = len(found[1].split()) <= _HEADING_WORDS + 3 and (
            text.startswith("\n\n", found.end()) and (not _ENDED.search(found[1]) or found[0].isupper())
        )
        is_scene = found[0].lower().lstrip().startswith("scene") and len(found[1].split()) <= _TITLE_WORDS
        spans.setdefault(found.start(), found.end() if is_name or is_scene else found.start(1))
    return sorted(spans.items())


def _title(text: str) -> Iterator[Span]:
    first = _FIRST.match(text)
    if not first or len(first[1].split()) > _TITLE_WORDS or _SLUG.match(first[1]):
        return
    line, rest = first[1].strip(), text[first.end() :]
    apart = rest.startswith("\n")
    if first.start(1) in {start for start, _ in speeches(text)} and not apart:
        return
    if _ENDED.search(line):
        is_title = apart and len(line.split()) > 2 and _is_title_case(line) and line[0].isalpha()
    else:
        is_title = (apart and _is_prose(rest)) or (
            _is_title_case(line) and (apart or _opens_anew(line, rest))
        )
    if is_title or line.startswith("Title: "):
        yield 0, first.end() if first[2] and _BYLINE.match(first[2].strip()) else first.end(1)


def _lone_headings(text: str) -> Iterator[Span]:
    """Short lines without a stop that stand alone in prose."""
    if speeches(text) or not _is_prose(text):
        return
    for found in _ALONE.finditer(text):
        line = found[0].strip()
        if not line or _ENDED.search(line) or _SLUG.match(line) or not line[0].isalnum() or line[0].islower():
            continue
        limit = _TITLE_WORDS if _is_title_case(line) else _HEADING_WORDS
        if len(line.split()) <= limit and line[-1] not in "-–—" and not text[found.end() + 2 :][:1].islower():
            yield found.span()


def _is_title_case(line: str) -> bool:
    words = [word for word in line.split() if word.lower() not in STOP_WORDS and word[0].isalpha()]
    return bool(words) and not line[0].islower() and all(word != word.lower() for word in words)


def _opens_anew(line: str, rest: str) -> bool:
    """Whether `line` was ended on purpose, and not wrapped, before prose."""
    following = rest.partition("\n")[0]
    return following[:1].isupper() and len(following) > 1.5 * len(line) and _is_prose(rest)


def _is_prose(text: str) -> bool:
    """Whether most of the text is in paragraphs that end with a stop, unlike an outline."""
    return 2 * sum(len(part) for part in text.split("\n\n") if _ENDED.search(part[-6:])) > len(text)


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
        is_word = is_common(joined) or is_listed_name(joined) or left.istitle()
        return f"{left}-{right}" if not is_word and is_common(left) and is_common(right) else joined

    return _BROKEN.sub(mend, text)


def _matches(pattern: re.Pattern[str]) -> Callable[[str], list[Span]]:
    return lambda text: [found.span() for found in pattern.finditer(text)]


_FINDERS: list[tuple[str, Callable[[str], Iterator[Span] | list[Span]]]] = [
    ("Project Gutenberg wrapper", _gutenberg),
    ("illustration", _matches(_PICTURE)),
    ("footnote", _matches(_NOTE)),
    ("footnote mark", _footnote_marks),
    ("title", lambda text: [] if _HEADING.match(text) or _LEADING.match(text) else _title(text)),
    ("heading", _numbered_headings),
    ("heading", _lone_headings),
]
