"""A table of strings, and how one is found in a grid of cells that people have typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from narrsim_core import limits
from narrsim_core.datasets.report import Entry
from narrsim_core.errors import InputError
from narrsim_core.stories import tidy

T = TypeVar("T")
Line = tuple[int, Sequence[str]]
"""A row's number as a spreadsheet shows it, and its cells."""
Known = Callable[[str], bool]
"""Tells whether a cell is a header that the reader is looking for."""

HEAD_ROWS = 50
_HEADER_CHARACTERS = 60
_SPARE_ROWS = 1000  # Titles, headers and notes, beyond the limit on stories.


@dataclass(frozen=True)
class Row:
    """One record. `where` is "row 7", "line 7" or "item 7"."""

    where: str
    cells: Mapping[str, str]

    def __getitem__(self, column: str | None) -> str:
        return self.cells.get(column, "") if column else ""


@dataclass(frozen=True)
class Table:
    """Rows under unique headers. `notes` tell what was passed over on the way."""

    source: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    notes: tuple[Entry, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def squash(header: str) -> str:
    """A header without case, spaces, punctuation or a remark in brackets."""
    return re.sub(r"(?<=\S)\s?[(\[][^()\[\]]*[)\]]$|[\W_]", "", header).casefold()


def one_line(text: str) -> str:
    """A title, label or header, with single spaces."""
    return " ".join(text.split())


def bounded(source: str, rows: Iterable[T]) -> list[T]:
    """All of `rows`, unless there are too many to be worth reading on."""
    most = limits.CORPUS_STORIES + _SPARE_ROWS
    taken = list(islice(rows, most + 1))
    if len(taken) > most:
        raise InputError(f"{source} is too large: the limit is {limits.CORPUS_STORIES:,} rows. Split it.")
    return taken


def filled(lines: Iterable[Line]) -> Iterable[Line]:
    """The lines that are not blank, with tidy cells."""
    for number, cells in lines:
        if any(cells) and any(tidied := [tidy(cell) if cell else "" for cell in cells]):
            yield number, tidied


def named_header(lines: Sequence[Line], known: Known) -> tuple[int, int]:
    """How many known headers the likeliest header row has, and its place.

    A title such as "Stories" is a known header too, so the row with the most cells wins a tie.
    """
    first_full = _first_full(lines)
    scores = [
        (sum(len(cell) <= _HEADER_CHARACTERS and known(cell) for cell in cells), _width(cells), -place)
        for place, (_, cells) in enumerate(lines[:HEAD_ROWS])
        if place <= first_full or _looks_like_header(cells)
    ]
    count, _, place = max(scores, default=(0, 0, 0))
    return count, -place


def from_grid(source: str, grid: Iterable[Line], known: Known, *, ragged: bool = False) -> Table:
    """The table in `grid`. Only a `ragged` grid, a spreadsheet's, may have cells beyond its header."""
    lines = bounded(source, filled(grid))
    if not lines:
        raise InputError(f"{source} is empty. Give a file with one story a row.")
    count, start = named_header(lines, known)
    start = start if count else _first_full(lines)
    notes = [Entry(f"row {number}", "skipped", "above the table") for number, _ in lines[:start]]
    top = lines[start][1]
    if count or _looks_like_header(top):
        names, body = list(top), lines[start + 1 :]
    else:
        names, body = [""] * len(top), lines[start:]
        notes.append(Entry("", "flagged", "there is no header row, so the columns are numbered"))
    if ragged:
        names += [""] * (max(len(cells) for _, cells in lines) - len(names))
    header, rows = _unique(names), []
    for number, cells in body:
        if any(cells[len(header) :]):
            raise InputError(
                f"{source}, row {number}: it has {len(cells)} cells, but the table has {len(header)} "
                "columns. Put double quotes around any cell that holds the separator."
            )
        if cells == top and any(names):
            notes.append(Entry(f"row {number}", "skipped", "repeats the header"))
            continue
        if len(cells) < _width(names) and not ragged:
            notes.append(Entry(f"row {number}", "flagged", f"has only {len(cells)} of {len(names)} cells"))
        rows.append(
            Row(f"row {number}", {key: cell for key, cell in zip(header, cells, strict=False) if cell})
        )
    used = {column for row in rows for column in row.cells}
    kept = tuple(column for column, name in zip(header, names, strict=True) if name or column in used)
    return Table(source, kept, tuple(rows), tuple(notes))


def _width(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _first_full(lines: Sequence[Line]) -> int:
    """The place of the first line that is as wide as most are."""
    widths = [_width(cells) for _, cells in lines[:HEAD_ROWS]]
    usual = max(Counter(widths).items(), key=lambda pair: (pair[1], pair[0]))[0]
    return next(place for place, width in enumerate(widths) if width >= usual)


def _looks_like_header(cells: Sequence[str]) -> bool:
    return all(len(cell) <= _HEADER_CHARACTERS and not re.search(r"\s.*[.!?。]$", cell) for cell in cells)


def _unique(names: Sequence[str]) -> list[str]:
    header: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = one_line(name) or f"Column {number}"
        while name in header:
            name = f"{name} ({number})"
        header[name] = None
    return list(header)
