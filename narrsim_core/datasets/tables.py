"""A table of strings, and how one is found in a grid of cells that people have typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, TypeVar

from narrsim_core import limits
from narrsim_core.datasets.report import Entry
from narrsim_core.errors import InputError
from narrsim_core.stories import ROLES, tidy

T = TypeVar("T")
Line = tuple[int, Sequence[str]]
"""A row's number as a spreadsheet shows it, and its cells."""
Known = Callable[[str], Literal["chosen", "text", "other"] | None]
"""Whether a cell is a header that the user chose, a usual one for stories, or another usual one."""

NO_COLUMN = ""
HEAD_ROWS = 50
NAME_THE_ROW = "If another row is the header, name it (--header-row on the command line)."
_HEADER_CHARACTERS = 60
_SPARE_ROWS = 1000  # Titles, headers and notes, beyond the limit on stories.


@dataclass(frozen=True)
class Layout:
    """How to read a table. Whatever is None is guessed.

    The first four are headers, in any case, or `NO_COLUMN`. `header_row` counts from 1; 0 means none.
    """

    text: str | None = None
    family: str | None = None
    title: str | None = None
    id: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None

    @classmethod
    def from_keywords(
        cls,
        text_column: str | None = None,
        family_column: str | None = None,
        title_column: str | None = None,
        id_column: str | None = None,
        sheet: str | None = None,
        header_row: int | None = None,
        separator: str | None = None,
    ) -> "Layout":
        """From the names that the API and the command line use."""
        return cls(text_column, family_column, title_column, id_column, sheet, header_row, separator)

    def keywords(self) -> dict[str, Any]:
        """The choices that were made, by those names."""
        return {
            name + "_column" * (name in ROLES): value
            for name, value in vars(self).items()
            if value is not None
        }

    def flags(self) -> list[str]:
        """The same choices on the command line."""
        return [f"--{name.replace('_', '-')}={value}" for name, value in self.keywords().items()]


@dataclass(frozen=True)
class Row:
    """One record. `where` is "row 7", "line 7" or "item 7"."""

    where: str
    cells: Mapping[str, str]

    def __getitem__(self, column: str | None) -> str:
        return self.cells.get(column, "") if column else ""


@dataclass(frozen=True)
class Table:
    """Rows under unique headers. `notes` tell what was passed over; the rest, how the file was read."""

    source: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    notes: tuple[Entry, ...] = ()
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None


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


def find_header(lines: Sequence[Line], known: Known) -> tuple[int, int | None]:
    """How many known headers the header row has, and its place; None if the table has no header.

    A title may hold known words too, such as "Stories" or "Name". So the header is the row that best
    fits what is under it: as wide, unlike its cells, and with a likely name over the stories.
    """
    head = [cells for _, cells in lines[:HEAD_ROWS]]
    if tuple(head[0][: len(ROLES)]) == ROLES:  # An export, whatever its stories say.
        return len(ROLES), 0
    width = _usual_width(head)
    lengths = Counter[int]()
    for cells in head[len(head) // 2 :]:
        lengths.update(dict(enumerate(map(len, cells))))
    stories = max(lengths, key=lengths.__getitem__)
    roles = [[known(cell) if 0 < len(cell) <= _HEADER_CHARACTERS else None for cell in row] for row in head]
    counts = [sum(map(bool, row)) for row in roles]
    is_story = [
        _width(cells) >= min(2, width) and count < 2 and not _is_label("".join(cells[stories : stories + 1]))
        for cells, count in zip(head, counts, strict=True)
    ]
    body = is_story.index(True) if any(is_story) else None

    def over_stories(place: int) -> str | None:
        return roles[place][stories] if any(head[place][stories : stories + 1]) else "other"

    def fit(place: int) -> tuple[int, int, int]:
        cells, chosen = head[place], roles[place].count("chosen")
        points = min(0, _width(cells) - width)
        if body is None:
            return chosen, points + 2 * counts[place], -place
        below = {pair for row in head[place + 1 :] if row != cells for pair in enumerate(row) if pair[1]}
        points -= sum(pair in below or pair[1].isdigit() for pair in enumerate(cells))
        if over_stories(place) == "other":
            points -= 1
        elif counts[place] > 1 or over_stories(place):
            points += 2 * counts[place]
        return chosen, points, place

    def may_head(place: int) -> bool:
        labels = all(map(_is_label, head[place]))
        if body is not None and place >= body:
            return over_stories(place) in ("text", "chosen")
        return bool(counts[place]) or (labels and 2 * _width(head[place]) > width)

    places = [place for place, cells in enumerate(head) if may_head(place) and head.index(cells) == place]
    best = max(places, key=fit, default=None)
    return (0, None) if best is None else (counts[best], best)


def from_grid(
    source: str, grid: Iterable[Line], known: Known, header_row: int | None = None, *, ragged: bool = False
) -> Table:
    """The table in `grid`. Only a `ragged` grid, a spreadsheet's, may have cells beyond its header."""
    lines = bounded(source, filled(grid))
    if not lines:
        raise InputError(f"{source} is empty. Give a file with one story a row.")
    numbers, notes = [number for number, _ in lines], []
    if header_row and header_row not in numbers:
        raise InputError(
            f"{source} has nothing in row {header_row}. Give the header's row as a spreadsheet numbers it, "
            f"from {numbers[0]} to {numbers[-1]}, or 0 if there is no header."
        )
    if header_row is None:
        place = find_header(lines, known)[1]
    else:
        place = numbers.index(header_row) if header_row else None
    if place is not None:
        start, names, body = place, list(lines[place][1]), lines[place + 1 :]
    else:
        width = _usual_width([cells for _, cells in lines[:HEAD_ROWS]]) if header_row is None else 0
        start = next(at for at, (_, cells) in enumerate(lines) if 2 * _width(cells) > width)
        names, body = [""] * len(lines[start][1]), lines[start:]
        if header_row is None:
            notes.append(
                Entry("", "flagged", f"found no header, so the columns are numbered. {NAME_THE_ROW}")
            )
    top = lines[start][1]
    notes += [
        Entry(f"row {number}", "skipped", f"above the table: “{one_line(' '.join(cells))[:60]}”")
        for number, cells in lines[:start]
    ]
    if ragged:
        names += [""] * (max(len(cells) for _, cells in lines) - len(names))
    header, rows = unique(names), []
    for number, cells in body:
        if any(cells[len(header) :]):
            raise InputError(
                f"{source}, row {number}: it has {len(cells)} cells, but the table has {len(header)} "
                "columns. Put double quotes around any cell that holds the separator, or name the "
                "separator (--separator) or the header's row (--header-row)."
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
    return Table(source, kept, tuple(rows), tuple(notes), header_row=0 if place is None else numbers[place])


def _width(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    return max(Counter(map(_width, rows)).items(), key=lambda pair: (pair[1], pair[0]))[0]


def _is_label(cell: str) -> bool:
    """Whether a cell could be a header: short and no sentence, or a form's question."""
    if cell.endswith(("?", ":")) and len(cell) <= 2 * _HEADER_CHARACTERS and ". " not in cell:
        return True
    return len(cell) <= _HEADER_CHARACTERS and not re.search(r"\s.*[.!。]$", cell)


def unique(names: Sequence[str]) -> list[str]:
    """Headers with a number for each that is blank or repeated."""
    header: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = one_line(name) or f"Column {number}"
        while name in header:
            name = f"{name} ({number})"
        header[name] = None
    return list(header)
