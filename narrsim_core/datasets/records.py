"""JSON and JSON Lines, as a table."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from narrsim_core.datasets.files import decode
from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import Known, Row, Table, bounded, from_grid, one_line, squash
from narrsim_core.errors import InputError
from narrsim_core.stories import tidy

_NEXT = re.compile(r"[^\s,\ufeff]")


def read_records(name: str, data: bytes, known: Known) -> Table:
    """One row for each JSON value on a line of its own, or for each item of the file's one value."""
    records = bounded(name, _values(name, decode(name, data)))
    if not records:
        raise InputError(f"{name} is empty. Give a file with one JSON object a story.")
    try:
        if len(records) == 1 and (items := _items(name, records[0][1], known)) is not None:
            records = bounded(name, ((f"item {number}", item) for number, item in enumerate(items, 1)))
        if (
            records
            and all(_is_row(record) for _, record in records)
            and any(map(known, map(_text, records[0][1])))
        ):
            grid = ((number, [_text(cell) for cell in row]) for number, (_, row) in enumerate(records, 1))
            return from_grid(name, grid, known, 1)
        return from_records(name, records, known)
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply. Give flat records.") from error


def from_records(name: str, records: list[tuple[str, Any]], known: Known) -> Table:
    """Objects as rows. A nested key is the column `outer.inner`, and a story in parts is joined."""
    header: dict[str, str] = {}
    rows, notes, flattener = [], [], _Flattener(known)
    for where, record in records:
        if not isinstance(record, dict | str | None):
            raise InputError(f'{name}, {where}: expected an object such as {{"text": "…"}}.')
        cells: dict[str, str] = {}
        for key, value in flattener.cells(record if isinstance(record, dict) else {"text": record}):
            key = one_line(tidy(key)) or "(no name)"
            column = header.setdefault(key.casefold(), key)
            if column in cells and column != key:  # "Region" beside "region" is a column of its own.
                column = header.setdefault(f"\0{key}", key)
            if cells.setdefault(column, value) != value:
                notes.append(Entry(where, "flagged", f"“{column}” is given twice; the first was read"))
        rows.append(Row(where, cells))
    return Table(name, tuple(header.values()), tuple(rows), (*flattener.notes(), *notes))


def _values(name: str, text: str) -> Iterator[tuple[str, Any]]:
    def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise InputError(f"{name}: the key “{key}” has two values in one object. Rename one.")
            found[key] = value
        return found

    decoder = json.JSONDecoder(
        strict=False,
        object_pairs_hook=unrepeated,
        parse_int=str,
        parse_float=lambda number: number.removesuffix(".0"),  # pandas writes ids so, beside gaps.
        parse_constant=lambda _: None,
    )
    line, counted, position = 1, 0, 0
    while start := _NEXT.search(text, position):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            at = f"line {error.lineno}, column {error.colno}"
            within = f" in the record that starts on line {line}" if error.lineno != line else ""
            raise InputError(
                f"{name}, {at}: not valid JSON{within} ({_cause(error)}). Mend it there."
            ) from error
        except RecursionError as error:
            raise InputError(f"{name}, line {line}: nested too deeply. Give flat records.") from error
        yield f"line {line}", value


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("]", "}")):
        return "a comma stands after the last item"
    if after.startswith(("//", "/*", "#", "```")):
        return "JSON has no comments or code fences"
    return error.msg


def _items(name: str, value: Any, known: Known) -> list[Any] | None:
    """The records in a list, a wrapped list, an object of columns or an object keyed by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if _is_row(names := value.get("columns")) and isinstance(value.get("data"), list):  # pandas's "split".
        return [names, *value["data"]]
    lists = [key for key, part in value.items() if isinstance(part, list) and part and type(part[0]) is dict]
    if any(squash(key) == "text" for key in value) and not all(
        isinstance(p, list | dict) for p in value.values()
    ):
        return None
    if len(lists) > 1:
        raise InputError(
            f"{name} holds several lists ({', '.join(lists[:5])}). Keep the one with the stories."
        )
    if lists:
        return value[lists[0]]
    if not any(map(known, value)):
        if all(isinstance(part, list) for part in value.values()):
            return [{"family": key, "text": text} for key, texts in value.items() for text in texts]
        return [
            {"id": key} | (part if isinstance(part, dict) else {"text": part}) for key, part in value.items()
        ]
    if not all(isinstance(part, list | dict) for part in value.values()):
        return None
    rows: dict[Any, dict[str, Any]] = {}
    for column, part in value.items():
        for index, cell in part.items() if isinstance(part, dict) else enumerate(part):
            rows.setdefault(index, {})[column] = cell
    return list(rows.values())


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)


def _text(value: Any) -> str:
    return "" if value is None else str(value)


class _Flattener:
    """Turns records into cells, and remembers which keys of their parts were joined or left out."""

    def __init__(self, known: Known) -> None:
        self._known = cache(known)
        self._keys: dict[tuple[str, str], dict[str, None]] = {}

    def cells(self, record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
        for key, value in record.items():
            column = prefix + key
            if isinstance(value, dict) and (not self._holds_text(column) or self._is_record(column, value)):
                yield from self.cells(value, f"{column}.")
            else:
                yield column, tidy("\n".join(self._parts(column, value)))

    def notes(self) -> Iterator[Entry]:
        for (column, fate), keys in self._keys.items():
            listed = ", ".join(f"“{tidy(key)[:40]}”" for key in list(keys)[:10]) + ", …" * (len(keys) > 10)
            yield Entry("", "flagged", f"in “{tidy(column)}”, these parts were {fate}: {listed}")

    def _holds_text(self, key: str) -> bool:
        return self._known(key) in ("text", "chosen")

    def _is_record(self, column: str, value: dict[str, Any]) -> bool:
        """Whether one of an object's keys holds the story, where otherwise each holds a part of it."""
        return any(self._holds_text(key) or self._known(f"{column}.{key}") == "chosen" for key in value)

    def _parts(self, column: str, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            others = [key for key in value if not self._holds_text(key)]
            labels = dict.fromkeys(
                key for key in others if len(others) < len(value) and _is_label(value[key])
            )
            read = [key for key in value if key not in labels]
            if labels:
                self._keys.setdefault((column, "left out"), {}).update(labels)
            if len(read) > 1:
                self._keys.setdefault((column, "joined"), {}).update(dict.fromkeys(read))
            value = [value[key] for key in read]
        if isinstance(value, list):
            for part in value:
                yield from self._parts(column, part)
        elif value is not None:
            yield str(value)


def _is_label(part: Any) -> bool:
    """Whether what stands beside a part's text is a number, a language or a speaker, and not more story."""
    return not isinstance(part, list | dict) and len(_text(part).split()) < 3
