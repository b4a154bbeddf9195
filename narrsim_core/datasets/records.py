"""JSON and JSON Lines, as a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

from narrsim_core.datasets.files import decode
from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import Known, Row, Table, bounded, one_line
from narrsim_core.errors import InputError
from narrsim_core.stories import tidy

_NEXT = re.compile(r"[^\s,\ufeff]")


def read_records(name: str, data: bytes, known: Known) -> Table:
    """One row for each JSON value on a line of its own, or for each item of the file's one value."""
    records = bounded(name, _values(name, decode(name, data)))
    if not records:
        raise InputError(f"{name} is empty. Give a file with one JSON object a story.")
    if len(records) == 1 and (items := _items(name, records[0][1], known)) is not None:
        records = bounded(name, ((f"item {number}", item) for number, item in enumerate(items, 1)))
    header: dict[str, str] = {}
    rows, notes = [], []
    for where, record in records:
        if not isinstance(record, dict | str | None):
            raise InputError(f'{name}, {where}: expected an object such as {{"text": "…"}}.')
        cells: dict[str, str] = {}
        for key, value in _flat(record if isinstance(record, dict) else {"text": record}):
            key = one_line(tidy(key)) or "(no name)"
            column = header.setdefault(key.casefold(), key)
            if cells.setdefault(column, value) != value:
                notes.append(Entry(where, "flagged", f"“{column}” is given twice; the first was read"))
        rows.append(Row(where, cells))
    return Table(name, tuple(header.values()), tuple(rows), tuple(notes))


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
            raise InputError(f"{name}, {at}: not valid JSON{within} ({error.msg}). Mend it there.") from error
        except RecursionError as error:
            raise InputError(f"{name}, line {line}: nested too deeply. Give flat records.") from error
        yield f"line {line}", value


def _items(name: str, value: Any, known: Known) -> list[Any] | None:
    """The records in a list, a wrapped list, an object of columns or an object keyed by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    lists = [key for key, part in value.items() if isinstance(part, list) and part and type(part[0]) is dict]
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


def _flat(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", _cell(part)) for inner, part in value.items())
        else:
            yield key, _cell(value)


def _cell(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return tidy("\n".join(str(part) for part in parts if isinstance(part, str | bool)))
