"""Recognises what a file, folder or upload holds, and hands it to its reader."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from narrsim_core.datasets import corpora, documents, remakes, tell_me_again, triples
from narrsim_core.datasets.columns import Columns, resolve
from narrsim_core.datasets.delimited import has_header, read_delimited
from narrsim_core.datasets.files import Archive, Folder, Tree, check_size, read_file, suffix
from narrsim_core.datasets.records import read_records
from narrsim_core.datasets.report import Imported, Kind
from narrsim_core.datasets.tables import Table
from narrsim_core.datasets.workbooks import read_workbook
from narrsim_core.errors import InputError
from narrsim_core.stories import tidy

_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm")
_RECORDS = (".json", ".jsonl", ".ndjson")
_TABLES = (*_DELIMITED, *_WORKBOOKS, *_RECORDS)
SUFFIXES = (*_TABLES, ".txt", ".zip")  # Excel saves tab-separated "Unicode Text" as .txt.
_PREVIEW_ROWS = 10
_PREVIEW_CHARACTERS = 300


@dataclass(frozen=True)
class Preview:
    """The first rows of an upload, with long cells cut short.

    Only the kind "table" has `columns` to choose: the guess, with `NO_COLUMN` for what was not found.
    `doubts` are the choices that the guess could not settle.
    """

    kind: Kind
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = field(repr=False)
    total: int
    columns: Columns | None = None
    doubts: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def preview(name: str, data: bytes, sheet: str | None = None) -> Preview:
    """What an upload holds, and how it would be read."""
    found = _from_bytes(name, data, Columns(), sheet)
    if isinstance(found, Imported):
        stories = found.corpus.stories if found.corpus else ()
        cells = [(story.id, story.title, story.family or "", story.text) for story in stories[:_PREVIEW_ROWS]]
        return Preview(found.kind, ("id", "title", "family", "text"), _cut(cells), len(stories))
    rows = _cut([tuple(row[column] for column in found.header) for row in found.rows[:_PREVIEW_ROWS]])
    shown = Preview("triples", found.header, rows, len(found.rows), sheets=found.sheets, sheet=found.sheet)
    if triples.holds_triples(found):
        return shown
    columns, _ = resolve(found, Columns(), doubts := list[str]())
    return replace(shown, kind="table", columns=columns, doubts=tuple(doubts))


def import_upload(
    name: str, data: bytes, columns: Columns | None = None, sheet: str | None = None
) -> Imported:
    """Read an upload, all in memory."""
    columns = columns or Columns()
    return _finish(_from_bytes(name, data, columns, sheet), columns)


def import_path(path: Path, columns: Columns | None = None, sheet: str | None = None) -> Imported:
    """Read a file or folder."""
    columns = columns or Columns()
    return _finish(_from_path(path, columns, sheet), columns)


def import_triples(path: Path) -> Imported:
    """Read a file or folder that must hold triples."""
    found = _from_path(path, Columns(), None)
    imported = triples.from_table(found) if isinstance(found, Table) else found
    if not imported.triples:
        raise InputError(f"{imported.report.source} holds no triples. {triples.EXPECTED}")
    return imported


def read_table(name: str, data: bytes, columns: Columns, sheet: str | None = None) -> Table:
    """The table in a CSV, TSV, xlsx, JSON or JSON Lines file."""

    def known(header: str) -> bool:
        return columns.knows(header) or triples.knows(header)

    kind = suffix(name)
    if kind in _WORKBOOKS:
        return read_workbook(name, data, known, sheet)
    if kind in _RECORDS:
        return read_records(name, data, known)
    if kind in _DELIMITED or (kind == ".txt" and has_header(name, data, known)):
        return read_delimited(name, data, known)
    if kind in documents.SUFFIXES:
        raise InputError(
            f"{name} looks like one story, not a corpus. Put your stories in a table with a header, or in a "
            "folder or zip with one file each."
        )
    raise InputError(
        f"{name} is not a CSV, TSV, xlsx, JSON, JSON Lines or zip file. Save it as one of those."
    )


def _finish(found: Table | Imported, columns: Columns) -> Imported:
    if isinstance(found, Imported):
        return found
    if triples.holds_triples(found) and not columns.text:
        return triples.from_table(found)
    return corpora.from_table(found, columns)


def _from_path(path: Path, columns: Columns, sheet: str | None) -> Table | Imported:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when access is denied)
        return _from_tree(Folder(path), columns, sheet)
    if path.name == remakes.TSV:
        return remakes.read_remakes(path.name, read_file(path), Folder(path.parent))
    if suffix(path.name) == ".zip" and os.access(path, os.R_OK):
        return _from_tree(Archive(tidy(path.name), path), columns, sheet)
    return _from_bytes(path.name, read_file(path), columns, sheet)


def _from_bytes(name: str, data: bytes, columns: Columns, sheet: str | None) -> Table | Imported:
    name = tidy(name)
    check_size(name, len(data))
    if suffix(name) == ".zip":
        return _from_tree(Archive(name, data), columns, sheet)
    if suffix(name) in (".tsv", ".txt") and not columns.text and remakes.looks_like_tsv(name, data):
        return remakes.read_remakes(name, data)
    return read_table(name, data, columns, sheet)


def _from_tree(tree: Tree, columns: Columns, sheet: str | None) -> Table | Imported:
    usual = [file for file in (remakes.TSV, f"{remakes.FOLDER}/{remakes.TSV}") if file in tree]
    if found := usual or [file for file in tree.files if file.endswith(f"/{remakes.TSV}")]:
        prefix = found[0].removesuffix(remakes.TSV)
        return remakes.read_remakes(remakes.TSV, tree.read(found[0]), tree, prefix)
    if tell_me_again.work_files(tree):
        return tell_me_again.read_tell_me_again(tree)
    tables = [file for file in tree.files if suffix(file) in _TABLES]
    if corpora.story_files(tree) or not tables:
        return corpora.from_tree(tree)
    if len(tables) > 1:
        raise InputError(
            f"{tree.name} holds several tables ({tidy(', '.join(tables[:5]))}). Give one of them."
        )
    return _from_bytes(tables[0], tree.read(tables[0]), columns, sheet)


def _cut(rows: list[tuple[str, ...]] | list[tuple[str, str, str, str]]) -> tuple[tuple[str, ...], ...]:
    most = _PREVIEW_CHARACTERS
    return tuple(tuple(cell[:most] + "…" * (len(cell) > most) for cell in row) for row in rows)
