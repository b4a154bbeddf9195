"""The story in a saved web page or an EPUB book, apart from menus, scripts and headings."""

import posixpath
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any
from urllib.parse import unquote

from lxml import etree, html

from narrsim_core.datasets.files import Archive, decode
from narrsim_core.errors import InputError

Part = tuple[str, str]  # Why a text is set aside, or nothing if it is story; and the text.

_BLOCKS = re.compile(
    "p|div|li|dd|dt|tr|td|th|blockquote|pre|section|article|main|body|hr|ul|ol|table|figure|center|h[1-6]"
)
_KINDS = (
    dict.fromkeys(("script", "style", "noscript", "template", "svg", "iframe"), "script")
    | dict.fromkeys(
        ("nav", "header", "footer", "aside", "button", "select", "label", "dialog", "menu"), "menu"
    )
    | dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading")
    | {"title": "title", "figcaption": "illustration"}
)
_LABELLED = (  # By an element's class, id, role or epub:type.
    ("footnote mark", re.compile(r"(?:doc-)?noteref|reference|fnanchor|footnote-ref")),
    ("footnote", re.compile(r"(?:doc-)?(?:foot|end|rear)notes?|references|reflist")),
    ("page number", re.compile(r"pagenum|pageno|(?:doc-)?pagebreak")),
    (
        "menu",
        re.compile(
            r"(?:(?:site|main|top|page|mw)[-_]?)?(?:nav(?:igation|bar|box)?|menu|sidebar|header|footer|banner|toc"
            r"|contentinfo|breadcrumbs?|comments|share|ads?|infobox|hatnote|editsection|cookies?[\w-]*)"
        ),
    ),
    ("front or back matter", re.compile(r"frontmatter|backmatter|titlepage|copyright-page|colophon|imprint")),
)
_SELF_CLOSED = re.compile(r"<(title|script|style|a|span|div)\b([^<>]*)/>")


def page_parts(text: str) -> Iterator[Part]:
    """Each paragraph of a page, and each thing that is set aside, in order."""
    source = _SELF_CLOSED.sub(r"<\1\2></\1>", text).encode()
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(source or b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log) and root is not None:
        raise ValueError("only a part of the page was parsed")
    for kind, pieces in groupby([] if root is None else _walk(root), lambda piece: piece[0]):
        yield kind, re.sub(r" *\n *", "\n", re.sub(" +", " ", "".join(words for _, words in pieces)))


def book_parts(name: str, data: bytes) -> Iterator[Part]:
    """The same for each file of an EPUB's spine."""
    book, parser = Archive(name, data, "an EPUB book"), etree.XMLParser(resolve_entities=False)
    container = etree.fromstring(book.read("META-INF/container.xml"), parser)
    path = container.find(".//{*}rootfile").get("full-path")
    package = etree.fromstring(book.read(path), parser)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    locked = unquote(decode(name, book.read(lock))) if (lock := "META-INF/encryption.xml") in book else ""
    for entry in dict.fromkeys(entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref")):
        file = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(items[entry].get("href"))))
        if file in locked:
            raise InputError(
                f"{name} is locked by its seller (DRM). Use a copy that is not, or paste the story."
            )
        if "html" in items[entry].get("media-type", "html"):
            is_contents = "nav" in items[entry].get("properties", "").split()
            for kind, text in page_parts(decode(f"{name}: {file}", book.read(file))):
                yield kind or ("menu" if is_contents else ""), text
            yield "", "\n\n"


def _walk(root: Any) -> Iterator[Part]:
    mains = root.xpath("//main|//*[@role='main']") or root.xpath("//article")
    story = mains[0] if len(mains) == 1 else None
    around = set() if story is None else {story, *story.iterancestors()}
    size = _length(root, ".//p")
    states = [("", story is None, False)]  # The kind, whether it is in the story's element, and in <pre>.
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            kind, inside, verbatim = states[-1]
            own = "" if element in around else _kind(element, size)
            states.append(
                (
                    own if own == "script" else kind or own,
                    inside or element is story,
                    verbatim or element.tag == "pre",
                )
            )
        else:
            states.pop()
        kind, inside, verbatim = states[-1]
        words = (element.text if event == "start" else element.tail) or ""
        is_block = _BLOCKS.fullmatch(element.tag)
        edge = "\n\n" if is_block else "\n" if element.tag == "br" and event == "start" else ""
        if edge or words:
            yield (
                kind or ("" if inside else "menu"),
                edge + (words if verbatim else re.sub(r"\s+", " ", words)),
            )


def _kind(element: Any, size: int) -> str:
    """Why an element is not story. One that holds most of the page's paragraphs is, whatever it is called."""
    labels = " ".join(element.get(name, "") for name in ("class", "id", "role", "epub:type")).lower().split()
    kind = next((kind for kind, label in _LABELLED if any(map(label.fullmatch, labels))), "")
    kind = kind or _KINDS.get(element.tag, "menu" if "hidden" in element.attrib else "")
    if (
        not kind
        and element.tag in ("sup", "p", "li", "div", "td")
        and (linked := _length(element, ".//a[@href]"))
    ):
        is_links = linked > 0.8 * _length(element, ".") or element.tag == "sup"
        kind = "" if not is_links else "footnote mark" if element.tag == "sup" else "menu"
    return "" if kind == "menu" and _length(element, ".//p") > size / 2 else kind


def _length(element: Any, path: str) -> int:
    return sum(sum(map(str.isalnum, found.xpath("string()"))) for found in element.xpath(path))
