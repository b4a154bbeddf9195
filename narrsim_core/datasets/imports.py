"""Recognises what a file, folder or upload holds, and hands it to its reader."""

import os
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from narrsim_core.datasets import columns, corpora, documents, frames, remakes, tell_me_again, triples
from narrsim_core.datasets.delimited import has_header, read_delimited
from narrsim_core.datasets.files import Archive, Folder, Tree, check_size, read_file, suffix
from narrsim_core.datasets.records import read_records
from narrsim_core.datasets.report import Entry, Imported, Kind
from narrsim_core.datasets.tables import Layout, Table
from narrsim_core.datasets.workbooks import read_workbook
from narrsim_core.errors import InputError
from narrsim_core.stories import Corpus, tidy

if TYPE_CHECKING:
    from pandas import DataFrame

GUESS = Layout()
DELIMITED = (".csv", ".tsv", ".tab", ".txt")  # Excel saves tab-separated "Unicode Text" as .txt.
WORKBOOKS = (".xlsx", ".xlsm")
_RECORDS = (".json", ".jsonl", ".ndjson")
_TABLES = (*DELIMITED[:-1], *WORKBOOKS, *_RECORDS, ".parquet")
SUFFIXES = (*_TABLES, ".txt", ".zip")
_PREVIEW_ROWS = 10
_PREVIEW_CHARACTERS = 300


class _OneStoryError(InputError):
    pass


@dataclass(frozen=True)
class Preview:
    """The first rows of an upload, with long cells cut short.

    `layout` is how it was read. Only the kind "table" has columns there, with `NO_COLUMN` for what was not
    found. `doubts` are the choices that the guess could not settle.
    """

    kind: Kind
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = field(repr=False)
    total: int
    layout: Layout = GUESS
    doubts: tuple[str, ...] = ()


def preview(name: str, data: bytes, layout: Layout = GUESS, like: Corpus | None = None) -> Preview:
    """What an upload holds, and how it would be read."""
    found = _from_bytes(name, data, layout)
    if isinstance(found, Imported):
        stories = found.corpus.stories if found.corpus else ()
        cells = [(story.id, story.title, story.family or "", story.text) for story in stories[:_PREVIEW_ROWS]]
        return Preview(found.kind, ("id", "title", "family", "text"), _cut(cells), len(stories))
    rows = _cut([tuple(row[column] for column in found.header) for row in found.rows[:_PREVIEW_ROWS]])
    kind: Kind = "triples" if triples.holds_triples(found) else "table"
    doubts: list[str] = []
    chosen = (
        columns.resolve(found, corpora.as_before(found, layout, like), doubts)[0]
        if kind == "table"
        else GUESS
    )
    chosen = replace(chosen, sheet=found.sheet, header_row=found.header_row, separator=found.separator)
    return Preview(kind, found.header, rows, len(found.rows), chosen, tuple(doubts))


def import_upload(name: str, data: bytes, layout: Layout = GUESS, like: Corpus | None = None) -> Imported:
    """Read an upload, all in memory. `like` is the corpus that it will join, if any."""
    return _finish(_from_bytes(name, data, layout), layout, like)


def import_path(path: Path, layout: Layout = GUESS, like: Corpus | None = None) -> Imported:
    """Read a file or folder. To join the corpus `like`, one story's file will do."""
    try:
        return _finish(_from_path(path, layout), layout, like)
    except _OneStoryError:
        if like is None:
            raise
    return corpora.from_story(tidy(path.name), read_file(path))


def import_frame(frame: "DataFrame", layout: Layout = GUESS, like: Corpus | None = None) -> Imported:
    """Read a pandas DataFrame."""
    return _finish(frames.read_frame("DataFrame", frame, partial(_known, layout)), layout, like)


def import_triples(path: Path, layout: Layout = GUESS) -> Imported:
    """Read a file or folder that must hold triples."""
    found = _from_path(path, layout)
    imported = triples.from_table(found) if isinstance(found, Table) else found
    if not imported.triples:
        raise InputError(f"{imported.report.source} holds no triples. {triples.EXPECTED}")
    return imported


def read_table(name: str, data: bytes, layout: Layout = GUESS) -> Table:
    """The table in a CSV, TSV, xlsx, JSON, JSON Lines or Parquet file."""
    table = _read_table(name, data, layout)
    unused = [
        Entry(
            "", "flagged", f"the {choice.replace('_', ' ')} that you gave does not apply to this kind of file"
        )
        for choice in ("sheet", "header_row", "separator")
        if getattr(layout, choice) is not None and getattr(table, choice) is None
    ]
    return replace(table, notes=(*unused, *table.notes))


def _known(layout: Layout, header: str) -> Literal["chosen", "text", "other"] | None:
    if triples.knows(header):
        return "text" if triples.is_text(header) else "other"
    return columns.known(layout, header)


def _read_table(name: str, data: bytes, layout: Layout) -> Table:
    kind, known = suffix(name), partial(_known, layout)
    if kind in WORKBOOKS:
        return read_workbook(name, data, known, layout.sheet, layout.header_row)
    if kind in _RECORDS:
        return read_records(name, data, known)
    if kind == ".parquet":
        return frames.read_parquet(name, data, known)
    told = layout.separator is not None or layout.header_row is not None
    if kind in DELIMITED and (kind != ".txt" or told or has_header(name, data, known)):
        return read_delimited(name, data, known, layout.separator, layout.header_row)
    if kind in documents.SUFFIXES:
        raise _OneStoryError(
            f"{name} looks like one story, not a corpus. Put your stories in a table with a header, or in a "
            "folder or zip with one file each."
        )
    raise InputError(
        f"{name} is not a CSV, TSV, xlsx, JSON, JSON Lines, Parquet or zip file. Save it as one of those."
    )


def _finish(found: Table | Imported, layout: Layout, like: Corpus | None) -> Imported:
    if isinstance(found, Imported):
        return found
    if triples.holds_triples(found) and not layout.text:
        return triples.from_table(found)
    return corpora.from_table(found, layout, like)


def _from_path(path: Path, layout: Layout) -> Table | Imported:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when access is denied)
        return _from_tree(Folder(path), layout)
    if path.name == remakes.TSV:
        return remakes.read_remakes(path.name, read_file(path), Folder(path.parent))
    if suffix(path.name) == ".zip" and os.access(path, os.R_OK):
        return _from_tree(Archive(tidy(path.name), path), layout)
    return _from_bytes(path.name, read_file(path), layout)


def _from_bytes(name: str, data: bytes, layout: Layout) -> Table | Imported:
    name = tidy(name)
    check_size(name, len(data))
    if suffix(name) == ".zip":
        return _from_tree(Archive(name, data), layout)
    if suffix(name) in (".tsv", ".txt") and not layout.text and remakes.looks_like_tsv(name, data):
        return remakes.read_remakes(name, data)
    return read_table(name, data, layout)


def _from_tree(tree: Tree, layout: Layout) -> Table | Imported:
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
    return _from_bytes(tables[0], tree.read(tables[0]), layout)


def _cut(rows: list[tuple[str, ...]] | list[tuple[str, str, str, str]]) -> tuple[tuple[str, ...], ...]:
    most = _PREVIEW_CHARACTERS
    return tuple(tuple(cell[:most] + "…" * (len(cell) > most) for cell in row) for row in rows)
