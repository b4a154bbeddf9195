"""Single stories: plain text, Markdown, Word, PDF, saved web pages and EPUB."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from narrsim_core.datasets.files import Archive, check_size, decode, parsing, read_file, stem, suffix
from narrsim_core.errors import InputError
from narrsim_core.stories import SCANNED, Skipped, Story, tidy

_PAGES = (".html", ".htm", ".xhtml")
SUFFIXES = (".txt", ".text", ".fountain", ".md", ".markdown", ".docx", ".pdf", ".epub", *_PAGES)
_OTHER_DOCUMENTS = (".doc", ".rtf", ".odt", ".pages", ".mobi", ".azw3", ".fdx", ".xlsx", ".xls", ".zip")
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=\w+:)(?s:.{0,2000}?)\n---\r?\n")
_GAP = re.compile(r"\A\s+|\s+\Z|(?<=\n\n)\s+| +(?=\n)|(?<= ) +")
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)


def read_story(name: str, data: bytes) -> Story:
    """The story in an uploaded file. It is private, and nothing touches the disk."""
    check_size(name, len(data))
    kind = suffix(name)
    if kind in _OTHER_DOCUMENTS:
        raise InputError(f"{name}: a story cannot be read from a {kind} file. Save it as .docx or .txt.")
    if kind == ".docx":
        return Story.from_text(_word(name, data), stem(name))
    if kind == ".pdf":
        from narrsim_core.datasets.pdf import pdf_parts

        return _from_parts(name, "a PDF", pdf_parts(name, data))
    if kind == ".epub":
        from narrsim_core.datasets.markup import book_parts

        return _from_parts(name, "an EPUB book", book_parts(name, data))
    text = decode(name, data)
    if kind in _PAGES or _HTML.match(text):
        from narrsim_core.datasets.markup import page_parts

        return _from_parts(name, "a web page", page_parts(text))
    return Story.from_text(_markdown(text) if kind in (".md", ".markdown") else text, stem(name))


def load_story(path: str | Path) -> Story:
    """The private story in a file."""
    return read_story(Path(path).name, read_file(Path(path)))


def _from_parts(name: str, file_kind: str, parts: Iterable[tuple[str, str]]) -> Story:
    """A story of the parts that have no kind, which remembers where each of the others stood."""
    kept, aside = [], []
    with parsing(name, file_kind):
        for kind, text in parts:
            if not kind:
                kept.append(text.replace("\ufffc", ""))
            elif text := re.sub(r"\n{2,}", "\n", tidy(text)):
                kept.append("\ufffc")  # Holds the place while the text around it is tidied.
                aside.append((kind, text))
    pieces = tidy("".join(kept)).split("\ufffc")
    text, skipped = pieces[0], []
    for (kind, words), piece in zip(aside, pieces[1:], strict=True):
        skipped.append(Skipped(kind, words, None if kind == SCANNED else len(text)))
        text += piece
    return _closed_up(stem(name), text, skipped)


def _closed_up(title: str, text: str, skipped: list[Skipped]) -> Story:
    """Without the blank space that was left where something was taken out."""
    gaps = list(_GAP.finditer(text))
    ends, cuts = [gap.end() for gap in gaps], [0, *accumulate(len(gap[0]) for gap in gaps)]

    def moved(place: int) -> int:
        passed = bisect_right(ends, place)
        return min(place, gaps[passed].start() if passed < len(gaps) else place) - cuts[passed]

    pieces = tuple(
        piece if piece.place is None else piece._replace(place=moved(piece.place)) for piece in skipped
    )
    return Story("", title, _GAP.sub("", text), private=True, skipped=pieces)


def _markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    blocks = MarkdownIt("js-default").disable("code").parse(_FRONT_MATTER.sub("", text))
    return "\n\n".join(
        "".join("\n" if part.type.endswith("break") else part.content for part in block.children or [block])
        for block in blocks
        if block.content
    )


def _word(name: str, data: bytes) -> str:
    import docx

    with parsing(name, "a Word file"):
        # By XPath, as `Document.paragraphs` leaves out tables, content controls and tracked insertions.
        # A text box is saved twice, once as a fallback, and its paragraphs lie inside another's.
        body = docx.Document(Archive(name, data, "a Word file").xml_parts()).element.body
        return "\n\n".join(
            "".join(
                run.text
                for run in paragraph.xpath(".//w:r[not(ancestor::w:moveFrom)]")
                if next(run.iterancestors(paragraph.tag)) is paragraph
            )
            for paragraph in body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
        )
