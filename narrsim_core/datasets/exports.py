"""A corpus as a table that imports again as the same stories."""

import io
import json
import re
from collections.abc import Callable

from narrsim_core.datasets.delimited import write_csv
from narrsim_core.datasets.workbooks import CELL_CHARACTERS
from narrsim_core.errors import InputError
from narrsim_core.store import corrections
from narrsim_core.stories import ROLES, Corpus

Grid = list[list[str]]
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def grid(corpus: Corpus) -> Grid:
    """A header, then a row a story: id, title, family, text, the other columns, and any name corrections."""
    header = [*ROLES, *corpus.columns]
    rows = [header, *([story.cell(column) for column in header] for story in corpus.stories)]
    if any(corrected := [corrections.to_cell(story) for story in corpus.stories]):
        return [[*row, cell] for row, cell in zip(rows, [corrections.COLUMN, *corrected], strict=True)]
    return rows


def check(corpus: Corpus, kind: str) -> None:
    """Refuse a format that is unknown, or that would cut a cell short."""
    if kind not in FORMATS:
        raise InputError(
            f"A corpus cannot be exported as “{kind}”. End the file's name in .{', .'.join(FORMATS)}."
        )
    header, *rows = grid(corpus) if kind == "xlsx" else [[]]
    for row in rows:
        for column, text in zip(header, row, strict=True):
            if len(_escaped(text)) >= CELL_CHARACTERS or _NOT_XML.search(text):
                raise InputError(
                    f"The {column} of “{row[1]}” does not fit an Excel cell, which holds under "
                    f"{CELL_CHARACTERS:,} characters and no control codes. Export in another format."
                )


def export(corpus: Corpus, kind: str) -> bytes:
    """The file of one of `FORMATS`."""
    corpus.check_ids()
    check(corpus, kind)
    return FORMATS[kind](grid(corpus))


def _escaped(text: str) -> str:
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)


def _xlsx(rows: Grid) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Stories", "A2"
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, _escaped(text) or None)
            cell.data_type = "s" if text else "n"  # Never a formula.
            if len(text) < 256:  # So that 3.10 stays when it is typed again. Longer text would show as ####.
                cell.number_format = "@"
    for cell, width in zip(sheet[1], (10, 32, 20, 80, *[20] * len(rows[0])), strict=False):
        cell.font, sheet.column_dimensions[cell.column_letter].width = Font(bold=True), width
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _jsonl(rows: Grid) -> bytes:
    records = ({name: cell or None for name, cell in zip(rows[0], row, strict=True)} for row in rows[1:])
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode()


def _parquet(rows: Grid) -> bytes:
    import pyarrow as pa
    from pyarrow.parquet import write_table

    columns = {
        name: pa.array([cell or None for cell in cells], pa.string())
        for name, *cells in zip(*rows, strict=True)
    }
    write_table(pa.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


FORMATS: dict[str, Callable[[Grid], bytes]] = {
    "csv": write_csv,
    "xlsx": _xlsx,
    "jsonl": _jsonl,
    "parquet": _parquet,
}
