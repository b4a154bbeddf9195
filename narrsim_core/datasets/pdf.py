"""The story in a PDF, apart from running heads, page numbers and scanned pages."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from narrsim_core import limits
from narrsim_core.errors import InputError
from narrsim_core.progress import track
from narrsim_core.stories import SCANNED

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_PAGE_NUMBER = re.compile(r"\W*(?:(?i:page|p\.) *)?(?:\d{1,4}|[ivxl]{1,6})(?: *(?:of|/) *\d{1,4})?\W*")
_MARGIN = 3  # Lines at the top or the foot of a page that may be furniture.


def pdf_parts(name: str, data: bytes) -> Iterator[tuple[str, str]]:
    """Each line of each page, after the reason if it is set aside."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    sheets, pages = PdfReader(io.BytesIO(data)).pages, []
    words = characters = 0
    for sheet in track(sheets, "Reading pages"):
        text = sheet.extract_text().translate(_LIGATURES)
        pages.append(text.strip().splitlines())
        words, characters = words + len(text.split()), characters + len(text)
        if words > 2 * limits.STORY_WORDS or characters > 2 * limits.STORY_CHARACTERS:
            break  # Story refuses it, so the other pages need not be read.
    if not words:
        raise InputError(f"{name} holds no text: it may be a scan. Run OCR on it, or paste the story.")
    heads = _running_heads(pages)
    for number, lines in enumerate(pages, 1):
        kinds = _furniture(lines, heads)
        yield from ((kind, f"{line}\n") for kind, line in zip(kinds, lines, strict=True))
        if all(kinds) and _is_drawn_on(sheets[number - 1]):
            yield SCANNED, f"page {number} of {len(sheets)}"


def _pattern(line: str) -> str:
    return " ".join(re.sub(r"\d+", " ", line).lower().split())


def _running_heads(pages: list[list[str]]) -> set[str]:
    """Lines that recur in the margins and hardly anywhere else, unlike a speaker's name or a refrain."""
    margins: Counter[str] = Counter()
    for lines in pages:
        filled = [line for line in lines if line.strip()]
        margins.update({_pattern(line) for line in filled[:2] + filled[-2:] if len(line) < 120})
    everywhere = Counter(_pattern(line) for lines in pages for line in lines)
    fewest = 2 if len(pages) < 7 else 3
    return {
        line
        for line, count in margins.items()
        if count >= fewest and everywhere[line] <= count + 1 and not line.endswith(('"', "”", "’"))
    }


def _furniture(lines: list[str], heads: set[str]) -> list[str]:
    kinds = [""] * len(lines)
    filled = [place for place, line in enumerate(lines) if line.strip()]
    for margin in (filled[:_MARGIN], filled[::-1][:_MARGIN]):
        for place in margin:
            if _PAGE_NUMBER.fullmatch(lines[place]):
                kinds[place] = "page number"
            elif _pattern(lines[place]) in heads:
                kinds[place] = "running head"
            else:
                break
    return kinds


def _is_drawn_on(sheet: Any) -> bool:
    contents = sheet.get_contents()
    return contents is not None and bool(re.search(rb"\b(?:Do|BI|c)\s", contents.get_data() + b" "))
