"""Excel workbooks, read as their cells are shown. calamine and pandas would hide the number formats."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any

from narrsim_core.datasets.files import Archive, parsing
from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import HEAD_ROWS, Known, Table, bounded, filled, from_grid, named_header
from narrsim_core.errors import InputError

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_SHEET_ROWS = 2**20
_CELL_CHARACTERS = 32_767


def read_workbook(name: str, data: bytes, known: Known, sheet: str | None = None) -> Table:
    """The table on `sheet`, or on the first sheet whose header has the most known names."""
    from openpyxl import load_workbook

    with parsing(name, "an Excel workbook"), warnings.catch_warnings(action="ignore"):
        book = load_workbook(
            Archive(name, data, "an Excel workbook").xml_parts(), read_only=True, data_only=True
        )
        visible_first = sorted(book.worksheets, key=lambda page: page.sheet_state != "visible")
        heads = {page.title: list(islice(filled(_lines(page)), HEAD_ROWS)) for page in visible_first}
        sheets = tuple(title for title, head in heads.items() if head)
        if not sheets:
            raise InputError(f"{name} is empty. Give a workbook with one story a row.")
        if sheet is not None and sheet not in sheets:
            raise InputError(f"{name} has no sheet “{sheet}”. Choose one of: {', '.join(sheets)}.")
        chosen = sheet or max(sheets, key=lambda title: named_header(heads[title], known)[0])
        lines = bounded(name, ((number, cells) for number, cells in _lines(book[chosen]) if any(cells)))
        # Read-only sheets, the only kind that streams, do not list their merged cells.
        _fill_merged(lines, book[chosen]._get_source().read())
    table = from_grid(name, lines, known, ragged=True)
    notes = [
        Entry(f"row {number}", "flagged", "a cell is as long as Excel allows, so its end may be cut off")
        for number, cells in lines
        if _CELL_CHARACTERS in map(len, cells)
    ]
    if sheet is None and len(sheets) > 1:
        detail = f"only the sheet “{chosen}” was read, of: {', '.join(sheets)}"
        notes.insert(0, Entry("", "flagged", detail))
    return replace(table, notes=(*table.notes, *notes), sheets=sheets, sheet=chosen)


def _lines(page: Any) -> Iterator[tuple[int, list[str]]]:
    page.reset_dimensions()  # Some programs write the wrong size.
    for number, cells in enumerate(islice(page.iter_rows(), _SHEET_ROWS), 1):
        yield number, [_shown(cell) for cell in cells]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F])_", lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) in (int, float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return str(value)


def _fill_merged(lines: list[tuple[int, list[str]]], sheet_xml: bytes) -> None:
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
