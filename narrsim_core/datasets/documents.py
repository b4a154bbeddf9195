"""Single stories: plain text, Markdown, Word and text PDF."""

import io
import logging
import re
from pathlib import Path

from narrsim_core import limits
from narrsim_core.datasets.files import Archive, check_size, decode, parsing, read_file, stem, suffix
from narrsim_core.errors import InputError
from narrsim_core.stories import Story

SUFFIXES = (".txt", ".text", ".fountain", ".md", ".markdown", ".docx", ".pdf")
_OTHER_DOCUMENTS = (".doc", ".rtf", ".odt", ".pages", ".epub", ".fdx", ".xlsx", ".xls", ".zip")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=\w+:)(?s:.{0,2000}?)\n---\r?\n")


def read_story(name: str, data: bytes) -> Story:
    """The story in an uploaded file. It is private, and nothing touches the disk."""
    return Story.from_text(document_text(name, data), stem(name))


def load_story(path: str | Path) -> Story:
    """The private story in a file."""
    return read_story(Path(path).name, read_file(Path(path)))


def document_text(name: str, data: bytes) -> str:
    """A document's words, with its line breaks."""
    check_size(name, len(data))
    kind = suffix(name)
    if kind in _OTHER_DOCUMENTS:
        raise InputError(f"{name}: a story cannot be read from a {kind} file. Save it as .docx or .txt.")
    if kind == ".docx":
        return _word(name, data)
    if kind == ".pdf":
        return _pdf(name, data)
    text = decode(name, data)
    return _markdown(text) if kind in (".md", ".markdown") else text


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
        body = docx.Document(Archive(name, data, "a Word file").xml_parts()).element.body
        return "\n\n".join(
            "".join(run.text for run in paragraph.xpath(".//w:r[not(ancestor::w:moveFrom)]"))
            for paragraph in body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
        )


def _pdf(name: str, data: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    pages: list[str] = []
    words = characters = 0
    with parsing(name, "a PDF"):
        for page in PdfReader(io.BytesIO(data)).pages:
            pages.append(page.extract_text())
            words, characters = words + len(pages[-1].split()), characters + len(pages[-1])
            if words > limits.STORY_WORDS or characters > limits.STORY_CHARACTERS:
                break  # Story refuses it, so the other pages need not be read.
    if not words:
        raise InputError(f"{name} holds no text: it may be a scan. Run OCR on it, or paste the story.")
    return "\n".join(pages).translate(_LIGATURES)
