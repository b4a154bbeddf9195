"""CSV and TSV, with whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from narrsim_core import limits
from narrsim_core.datasets.files import decode, suffix
from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import HEAD_ROWS, Known, Line, Table, filled, find_header, from_grid
from narrsim_core.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", "^": "caret", "~": "tilde"}
_AS_TEXT = re.compile(r'="([^"]*)"')  # How exports keep Excel from turning 007 into 7.
_FORMULA = re.compile(r"'*(?:\s*[-=+@＝＋－＠]|[\t\r])")  # With the apostrophes that guard it.
_DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?\W*?[\r\n]', re.IGNORECASE)
_FENCE = re.compile(r"```\w*")  # Around a table that was copied from a chat.
_HEAD_CHARACTERS = 2**20

csv.field_size_limit(limits.UPLOAD_BYTES)


class _QuotingError(InputError):
    pass


def read_delimited(
    name: str, data: bytes, known: Known, separator: str | None = None, header_row: int | None = None
) -> Table:
    """The table in a CSV or TSV file. `separator` is one character, or a name such as "tab"."""
    text = decode(name, data)
    if separator is not None:
        separator = _character(separator)
    elif declared := _DECLARED.match(text):
        separator = declared[1]
    else:
        candidates = ["\t"] * (suffix(name) in (".tsv", ".tab")) + [*SEPARATORS]
        separator = max(candidates, key=lambda candidate: _fit(text[:_HEAD_CHARACTERS], candidate, known))
    spans: dict[int, list[str]] = {}
    try:
        table = from_grid(name, read_lines(name, text, separator, spans), known, header_row)
    except _QuotingError:
        if separator != "\t":
            raise
        # Much TSV has no quoting at all, and a story may well open with a quotation.
        spans = {}
        table = from_grid(name, read_lines(name, text, separator, spans, quoted=False), known, header_row)
        detail = "its double quotes do not pair up, so each was read as text and each line as a row"
        table = replace(table, notes=(Entry("", "flagged", detail), *table.notes))
    return replace(
        table, notes=(*_swallowed(table, text, separator, spans), *table.notes), separator=separator
    )


def has_header(name: str, data: bytes, known: Known) -> bool:
    """Whether a text file opens with two known headers or more, as a table does and a story does not."""
    head = decode(name, data)[:_HEAD_CHARACTERS]
    return any(_fit(head, separator, known)[0] > 1 for separator in SEPARATORS)


def write_csv(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """UTF-8 with the mark that Excel needs. Text that could become a formula gains a leading apostrophe."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def _character(separator: str) -> str:
    names = {name: character for character, name in SEPARATORS.items()} | {"\\t": "\t", "pipe": "|"}
    character = names.get(separator.lower(), separator)
    if len(character) != 1 or character in '"\r\n\0':
        raise InputError(
            f"“{separator}” cannot be the separator. Give one character, such as ; or the word tab."
        )
    return character


def _fit(head: str, separator: str, known: Known) -> tuple[int, float]:
    """How many known headers this separator reveals, then how evenly it cuts the rows."""
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    lines = list(islice(filled(enumerate(rows)), HEAD_ROWS))
    if not lines:
        return 0, 0
    count, place = find_header(lines, known)
    widths = Counter(len(cells) for _, cells in lines[place:])
    width, alike = max(widths.items(), key=lambda pair: (pair[1], pair[0]))
    if place is not None and len(lines[place][1]) == 1:  # One column: the best separator cuts nothing.
        return count, widths[1] / widths.total() / 2
    even = alike / widths.total() * (width > 1)
    # A full header of unknown names counts as much as a lone title such as "Stories" would.
    return max(count, place is not None and len(lines[place][1]) == width and even > 0.8), even


def read_lines(
    name: str, text: str, separator: str, spans: dict[int, list[str]], *, quoted: bool = True
) -> Iterator[Line]:
    """The rows. Those that take up several lines of the file leave these in `spans`."""
    taken: list[str] = []

    def source() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            taken.append(line)
            yield line

    rows = csv.reader(
        source(), delimiter=separator, skipinitialspace=True, strict=True, quotechar='"' if quoted else None
    )
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            if len(taken) > 1:
                spans[number] = [line for line in taken[:HEAD_ROWS] if line.strip()]
            taken.clear()
            if not (number == 1 and _DECLARED.match(text)) and not (
                len(cells) == 1 and _FENCE.fullmatch(cells[0])
            ):
                yield number, [_unguarded(cell) for cell in cells]
    except csv.Error as error:
        raise _QuotingError(
            f"{name}, row {number + 1}: a cell opens with a double quote but does not end with one. "
            'Close it, and write each quote inside it twice (""), or save the table as xlsx.'
        ) from error


def _unguarded(cell: str) -> str:
    if kept := _AS_TEXT.fullmatch(cell):
        return kept[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _swallowed(table: Table, text: str, separator: str, spans: dict[int, list[str]]) -> Iterator[Entry]:
    """Quoted cells whose every line has a whole row's separators. In prose, a space follows a comma."""
    width, mark = len(table.header), re.escape(separator)
    spaced = any(
        f"{separator} {name}" in text[:_HEAD_CHARACTERS].partition("\n")[0] for name in table.header[1:]
    )
    cut = re.compile(f"(?<!^){mark}" if spaced or separator == "\t" else f"{mark}(?! )")
    if width == 1 and len(spans) > 1:
        return
    for number, lines in spans.items():
        if len(lines) > 1 and all(len(cut.findall(line)) >= width - 1 for line in lines):
            yield Entry(
                f"row {number}",
                "flagged",
                "a double quote opens here and runs over lines that look like rows, such as "
                f"“{lines[1][:40].strip()}…”. They were read as part of this cell. If they are rows, "
                "close the quote",
            )
