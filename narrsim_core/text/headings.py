"""A story's title and headings, known by their words and by how their lines stand."""

import re
from collections.abc import Iterator

from narrsim_core.text.layout import speeches
from narrsim_core.text.words import STOP_WORDS, Span

_NUMBER = (
    r"(?:\d{1,3}|(?-i:[IVXLC]{1,8})|(?:the )?(?:(?:twen|thir|for|fif)ty[- ]?)?(?:one|two|three|four"
    r"|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen(?:th)?|\w{3,5}t(?:y|ieth)"
    r"|first|second|third|last|\w{3,7}th))\b"
)
_PART = "(?:act|scene|chapter|part|book|volume|stave|canto|episode)"
_DIVISION = rf"(?:{_PART} {_NUMBER}|(?:the )?(?:first|second|third|fourth|fifth|final) {_PART})"
_SECTION = r"prologue|epilogue|contents|(?:plot )?(?:summary|synopsis)|plot|the end|finis|references|notes"
_WHOLE = re.compile(
    rf"(?:{_DIVISION}[.,:]? *){{1,4}}|(?:{_SECTION})[.:]?|(?-i:[IVXLC]{{2,8}}\.?|[IVX]\.?)|\d{{1,3}}\.?", re.I
)
_MARKED = re.compile(r"==+[^=]+==+|#{1,6} .+|.{1,60}\[ ?edit ?\]|(?:[*~#=_-] *){3,}")
_LEADING = re.compile(
    rf"[*_]*(?=(?-i:[A-Z]))(?:(?:{_DIVISION}(?:[.,:]| ?[–—]| -)[*_]* *){{1,4}}"
    rf"|(?-i:CHAPTER|ACT) {_NUMBER} +)",
    re.I,
)
_NUMBERED = re.compile(r"(?:\d{1,3}|[IVXLC]{1,8})[.):] +")
_CREDIT = re.compile(r"(?i:(?:(?:written|translated|retold) )?by) (?:[A-Z]\S* ?|and |the |de |van ){1,6}")
_FIELD = re.compile(r"(?:Title|Author|Genre|Year): .+")
_ENDED = re.compile(r"""(?:[.!?…:;,।。]|[-–—]["'”’])["'”’)\]*_]*$""")
_SLUG = re.compile(r"(?:INT|EXT|FADE|CUT)\b")
_LINE = re.compile(r"\S(?:.*\S)?")
_ORNAMENTS = " *_[]()<>~=—–-"
_TITLE_WORDS, _HEADING_WORDS, _LONGEST = 14, 7, 120


def headings(text: str) -> Iterator[tuple[str, Span]]:
    """The place of each `title` and `heading`."""
    lines, labels, is_prose = (
        list(_LINE.finditer(text)),
        {start for start, _ in speeches(text)},
        _is_prose(text),
    )
    above = ""  # The kind of the line before, if it was not story.
    for index, found in enumerate(lines):
        line, (start, end) = found[0], found.span()
        below = lines[index + 1] if index + 1 < len(lines) else None
        following = below[0] if below else ""
        apart = not below or text.count("\n", end, below.start()) > 1
        opens = not index or bool(above) or text.count("\n", lines[index - 1].end(), start) > 1
        short, kind = len(line) <= _LONGEST, ""
        if short and _is_heading(line, alone=opens and (apart or is_prose)):
            kind = "heading"
        elif leading := _LEADING.match(line):  # “Act I: …” opens either a name for the act, or its story.
            if short and _names_a_part(leading[0], line[leading.end() :], apart, is_prose):
                kind = "heading"
            else:
                yield "heading", (start, start + leading.end())
        elif (
            short
            and opens
            and below
            and not _SLUG.match(line)
            and (start not in labels or (apart and not index))
        ):
            in_front = not index or above == "title"
            is_credit = in_front and (_FIELD.fullmatch(line) or _CREDIT.fullmatch(line))
            if is_credit or (not index and _is_title(line, following, apart, is_prose)):
                kind = "title"
            elif is_prose and not labels and _is_caption(line, following, apart, bool(above)):
                kind = "title" if in_front and not _NUMBERED.match(line) else "heading"
        if kind:
            yield kind, (start, end)
        above = kind


def _is_heading(line: str, *, alone: bool) -> bool:
    """Whether a line can be nothing else. A wrapped sentence may leave “plot.” or “12.” on a line."""
    bare = line.strip(_ORNAMENTS)
    is_sure = alone or (bare[:1].isupper() and " " in bare) or (bare.isupper() and bare != "I")
    return bool(_MARKED.fullmatch(line) or (is_sure and _WHOLE.fullmatch(bare)))


def _names_a_part(part: str, rest: str, apart: bool, is_prose: bool) -> bool:
    if len(rest.split()) > _TITLE_WORDS:
        return False
    if part.lower().startswith("scene") and part[:5].isupper():
        return True
    return is_prose and (_is_title_case(rest) or (apart and not _ENDED.search(rest)))


def _is_title(line: str, following: str, apart: bool, is_prose: bool) -> bool:
    words = len(line.split())
    if words > _TITLE_WORDS or _NUMBERED.match(line):
        return False
    if _ENDED.search(line):
        return apart and line[0].isalpha() and _is_title_case(line) and (words > 2 or line.isupper())
    if apart:
        return is_prose or _is_title_case(line)
    longer = 1.5 if _is_title_case(line) else 3
    heads_more = _is_title_case(line) and (_CREDIT.fullmatch(following) or _WHOLE.fullmatch(following))
    return is_prose and (_is_anew(line, following, longer) or bool(heads_more))


def _is_caption(line: str, following: str, apart: bool, after_heading: bool) -> bool:
    """Whether a line that opens a paragraph of prose is a name for it, and no sentence."""
    numbered = _NUMBERED.match(line)
    name = line[numbered.end() if numbered else 0 :].strip("*_")
    words = name.split()
    if not words or len(words) > _TITLE_WORDS or not name[0].isalnum() or name[-1] in "-–—":
        return False
    if following[0].islower() or name[0].islower():
        return False
    if _ENDED.search(name):
        return (after_heading or bool(numbered)) and name.isupper() and name.endswith(".") and apart
    if _is_title_case(name) or name.isdigit():
        return apart or after_heading or _is_anew(line, following, 1.5)
    return apart and len(words) <= _HEADING_WORDS and not numbered


def _is_title_case(line: str) -> bool:
    words = [word for word in line.split() if any(map(str.isalpha, word))]
    inner = [word for word in words[1:-1] if word not in STOP_WORDS]
    return bool(words) and not any(map(str.islower, [words[0], *inner, words[-1]]))


def _is_anew(line: str, following: str, longer: float) -> bool:
    """Whether `line` was ended on purpose, and not wrapped."""
    return following.lstrip("\"'“‘")[:1].isupper() and len(following) > longer * len(line)


def _is_prose(text: str) -> bool:
    """Whether most of the text is in paragraphs that end with a stop, unlike an outline."""
    return 2 * sum(len(part) for part in text.split("\n\n") if _ENDED.search(part[-6:])) > len(text)
