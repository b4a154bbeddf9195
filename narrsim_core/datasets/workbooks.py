"""Excel workbooks, read as their cells are shown. calamine and pandas would hide the number formats."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any

from narrsim_core.datasets.files import Archive, parsing
from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import HEAD_ROWS, Known, Table, bounded, filled, find_header, from_grid
from narrsim_core.errors import InputError

CELL_CHARACTERS = 32_767
_SHEET_ROWS = 2**20
# What openpyxl does not tell of a read-only sheet, the only kind that streams.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^<>]*hidden="(?:1|true)"[^<>]*(?<!/)>')
_FORMULA = re.compile(
    rb'<(?:\w+:)?c (?=[^<>]*\br="([A-Z]+)(\d+)")([^<>]*)>\s*<(?:\w+:)?f\b(?:[^<>]*/>|[^<>]*>[^<]*<[^<>]*>)'
    rb"\s*(?:<(?:\w+:)?v\b[^<>]*>([^<]*))?"
)
_LITERAL = r'((?:"[^"]*"|\\.|[ ()$€£-])*)'
_NUMBER_FORMAT = re.compile(_LITERAL + r"[#,]*(0*)(?:\.(0*)[#?]*)?(%?)" + _LITERAL)

Lines = list[tuple[int, list[str]]]


def read_workbook(
    name: str, data: bytes, known: Known, sheet: str | None = None, header_row: int | None = None
) -> Table:
    """The table on `sheet`, or on the first visible sheet whose header has the most known names."""
    with _opened(name, data) as (book, postponed):
        heads = {page.title: list(islice(filled(_lines(page, [])), HEAD_ROWS)) for page in book.worksheets}
        sheets = tuple(title for title, head in heads.items() if head)
        if not sheets:
            raise InputError(f"{name} is empty. Give a workbook with one story a row.")
        hidden = [title for title in sheets if book[title].sheet_state != "visible"]
        listed = ", ".join(title + " (hidden)" * (title in hidden) for title in sheets)
        named = [
            title for title in sheets if sheet is None or title.strip().casefold() == sheet.strip().casefold()
        ]
        if not named:
            raise InputError(f"{name} has no sheet “{sheet}”. Choose one of: {listed}.")
        chosen = max(named, key=lambda title: (title not in hidden, find_header(heads[title], known)[0]))
        notes: list[Entry] = []
        lines = bounded(name, (line for line in _lines(book[chosen], notes) if line[1]))
        xml = book[chosen]._get_source().read()
        _fill_merged(lines, xml)
        unsaved = _unsaved(xml, postponed=postponed)
    if sheet is None and (len(sheets) > 1 or hidden):
        notes.insert(0, Entry("", "flagged", f"only the sheet “{chosen}” was read, of: {listed}"))
    if count := len(_HIDDEN_ROW.findall(xml)):
        notes.append(Entry("", "flagged", f"hidden or filtered rows were read too: {count:,}"))
    table = from_grid(name, lines, known, header_row, ragged=True)
    if unsaved:
        notes.append(_report_unsaved(table, dict(lines).get(table.header_row or 0, []), unsaved, known))
    return replace(table, notes=(*table.notes, *notes), sheet=chosen)


def sheet_names(name: str, data: bytes) -> dict[str, bool]:
    """Each sheet, and whether it is hidden."""
    with _opened(name, data) as (book, _):
        return {page.title: page.sheet_state != "visible" for page in book.worksheets}


@contextmanager
def _opened(name: str, data: bytes) -> Iterator[tuple[Any, bool]]:
    """The workbook, and whether it leaves its formulas to be worked out when a spreadsheet opens it."""
    from openpyxl import load_workbook

    with parsing(name, "an Excel workbook"), warnings.catch_warnings(action="ignore"):
        parts = Archive(name, data, "an Excel workbook").xml_parts()
        postponed = b'fullCalcOnLoad="1"' in parts.getvalue()
        yield load_workbook(parts, read_only=True, data_only=True, keep_links=False), postponed


def _lines(page: Any, notes: list[Entry]) -> Iterator[tuple[int, list[str]]]:
    page.reset_dimensions()  # Some programs write the wrong size.
    for number, cells in enumerate(islice(page.iter_rows(), _SHEET_ROWS), 1):
        shown: list[str] = []
        for cell in (cell for cell in cells if cell.value is not None):
            text = "" if cell.data_type == "e" else _shown(cell)
            shown += [*[""] * (cell.column - 1 - len(shown)), text]
            if cell.data_type == "e":
                detail = f"{cell.coordinate} holds the error {cell.value}, and was read as blank"
                notes.append(Entry(f"row {number}", "flagged", detail))
            elif len(text) == CELL_CHARACTERS:
                detail = f"{cell.coordinate} is as long as Excel allows, so its end may be cut off"
                notes.append(Entry(f"row {number}", "flagged", detail))
        yield number, shown


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return _number(value, cell.number_format) if type(value) in (int, float) else str(value)


def _number(value: float, number_format: str) -> str:
    """A number with the zeros and words that its format adds, so 3.10 is not 3.1. Nothing is rounded."""
    found = _NUMBER_FORMAT.fullmatch(re.sub(r"\[[^\[\]]*\]|_.", "", number_format[:255].partition(";")[0]))
    before, zeros, decimals, percent, after = found.groups("") if found else [""] * 5
    exact = Decimal(value if isinstance(value, int) else f"{value:.15g}") * (100 if percent else 1)
    whole, _, fraction = f"{exact:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(len(decimals), "0")
    digits = whole.zfill(len(zeros)) + (f".{fraction}" if fraction else "")
    return re.sub(r'"|\\(.)', r"\1", before + digits + percent + after)


def _unsaved(sheet_xml: bytes, *, postponed: bool) -> list[tuple[str, int]]:
    """The column and row of each formula that no spreadsheet has worked out.

    Some libraries save no value. XlsxWriter saves 0 for each, and marks the calculation as `postponed`.
    """
    formulas = list(_FORMULA.finditer(sheet_xml))
    zeros = postponed and all(found[4] == b"0" for found in formulas)
    return [
        (found[1].decode(), int(found[2]))
        for found in formulas
        if zeros or found[4] is None or not (found[4].strip() or b't="str"' in found[3])
    ]


def _report_unsaved(table: Table, header: list[str], unsaved: list[tuple[str, int]], known: Known) -> Entry:
    """Refuse if a column that the import needs may hold them. Otherwise a note is enough."""
    from openpyxl.utils import get_column_letter

    cells = ", ".join(f"{column}{row}" for column, row in unsaved[:10]) + ", …" * (len(unsaved) > 10)
    detail = (
        f"formulas have no saved value ({cells}). Open the workbook in Excel or LibreOffice and save it again"
    )
    roles = {get_column_letter(number): known(name) for number, name in enumerate(header, 1)}
    if any(roles.get(column) for column, _ in unsaved) or not {"text", "chosen"} & set(roles.values()):
        raise InputError(f"{table.source}: {detail}.")
    return Entry("", "flagged", detail)


def _fill_merged(lines: Lines, sheet_xml: bytes) -> None:
    """Repeat a cell that is merged downwards, such as a family's name, on each of its rows."""
    from openpyxl.utils import range_boundaries

    numbers = [number for number, _ in lines]
    for reference in _MERGED.findall(sheet_xml):
        column, first, _, last = range_boundaries(reference.decode())
        covered = lines[bisect_right(numbers, first - 1) : bisect_right(numbers, last)]
        if covered and covered[0][0] == first and column <= len(covered[0][1]):
            for _, cells in covered[1:]:
                cells += [""] * (column - len(cells))
                cells[column - 1] = covered[0][1][column - 1]
