"""`narrsim.data`: the user's corpora, kept under names. Each function is a `narrsim data` command.

A function that reads a table takes the keywords of `narrsim.load`. Results have `to_dict()` and `to_frame()`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from narrsim_core.datasets import additions, catalog, edits, exports
from narrsim_core.datasets.additions import Addition
from narrsim_core.datasets.edits import Change
from narrsim_core.datasets.report import Imported
from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import InputError
from narrsim_core.store import corrections, library, paths
from narrsim_core.stories import ROLES, Corpus, Story, Where

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "add",
    "append",
    "copy",
    "correct",
    "delete",
    "export",
    "merge",
    "remove",
    "rename",
    "set",
    "show",
    "undo",
]


@dataclass(frozen=True)
class Added:
    """An import, and the name that it is kept under."""

    name: str
    imported: Imported

    @property
    def sizes(self) -> dict[str, int]:
        corpus = self.imported.corpus
        stories, families = (len(corpus), len(corpus.families)) if corpus else (0, 0)
        return {"stories": stories, "families": families, "triples": len(self.imported.triples)}

    def to_dict(self) -> dict[str, Any]:
        report = self.imported.report
        return {"name": self.name, **self.sizes, **report.counts, "rows": list(map(asdict, report.entries))}

    def to_frame(self) -> DataFrame:
        """A row for each event of the import."""
        from pandas import DataFrame

        return DataFrame(self.to_dict()["rows"])


@dataclass(frozen=True)
class Shown:
    """A corpus, the labels in it that look alike, and the change that `undo` would take back."""

    corpus: Corpus
    similar_labels: list[list[str]]
    last_change: str | None

    def to_dict(self) -> dict[str, Any]:
        stories = [
            {role: getattr(story, role) for role in ROLES}
            | {"meta": dict(story.meta)}
            | corrections.of(story)
            for story in self.corpus.stories
        ]
        return {
            "name": self.corpus.name,
            "columns": list(self.corpus.columns),
            "families": dict(self.corpus.families),
            "similar_labels": self.similar_labels,
            "last_change": self.last_change,
            "stories": stories,
        }

    def to_frame(self) -> DataFrame:
        """A row a story, as in an export."""
        from pandas import DataFrame

        header, *rows = exports.grid(self.corpus)
        return DataFrame([[cell or None for cell in row] for row in rows], columns=header)


def add(
    source: str | Path | DataFrame, name: str | None = None, *, replace: bool = False, **table: Any
) -> Added:
    """Import a corpus or triples, and keep them under `name`, or the file's."""
    imported = catalog.read(source, Layout.from_keywords(**table))
    name = catalog.save(imported, name, replace=replace)
    imported.report.log(everything=True)
    return Added(name, imported)


def show(name: str, *, where: Where | None = None) -> Shown:
    """A corpus's stories, or those that meet `where`."""
    corpus = catalog.load_corpus(name)
    saved = library.describe(name) if library.file(name) else None
    last = saved.change and "Undone: " * saved.undone + saved.change if saved else None
    return Shown(corpus.where(where), edits.similar_labels(corpus), last)


def append(
    name: str, source: str | Path | DataFrame, *, overwrite: bool = False, dry_run: bool = False, **table: Any
) -> Addition:
    """Add new stories, and update those that are there by id or text. A `dry_run` only reports."""
    edits.check_own(name)
    corpus = catalog.open_corpus(name)
    imported = catalog.read(source, Layout.from_keywords(**table), corpus)
    imported.report.log(everything=True)
    if dry_run:
        return additions.plan(corpus, imported, overwrite=overwrite)[1]
    return additions.append(name, imported, overwrite=overwrite)


def set(
    name: str, ids: str | Iterable[str], cells: Mapping[str, str | None] | None = None, **more: str | None
) -> Change:
    """Set the title, family, text or another column of one story or several. None clears a cell."""
    return edits.set_cells(name, {story_id: {**(cells or {}), **more} for story_id in _ids(ids)})


def correct(name: str, story: Story) -> Change:
    """Save `story`'s name corrections, such as `names` and `not_names`, with the story that has its id."""
    return edits.set_corrections(name, story)


def delete(name: str, ids: str | Iterable[str]) -> Change:
    """Take stories out of a corpus."""
    return edits.delete(name, _ids(ids))


def merge(name: str, into: Mapping[str, str] | None = None) -> Change:
    """Relabel families, each key as its value; by default, those that differ in spacing, case or accents."""
    return edits.merge_labels(name, into)


def rename(name: str, new: str) -> Change:
    """Give a dataset another name."""
    return edits.rename(name, new)


def copy(corpus: str | Corpus, name: str, *, where: Where | None = None) -> Change:
    """Keep any corpus, or a part of it, as one of your own."""
    return edits.copy(_corpus(corpus).where(where), name)


def undo(name: str) -> Change:
    """Take back the last change. A second undo redoes it."""
    return edits.undo(name)


def export(
    corpus: str | Corpus, path: str | Path, *, where: Where | None = None, replace: bool = False
) -> Change:
    """Write a .csv, .xlsx, .jsonl or .parquet file. One that exists stays unless `replace` is set."""
    path = Path(path)
    with paths.guarding_inputs():
        paths.note_output(path)
        part = _corpus(corpus).where(where)
        if os.path.isfile(path) and not replace:  # noqa: PTH113 (Path.is_file raises when access is denied)
            raise InputError(f"{path} exists. Choose another name, or replace it (--replace).")
        paths.write_atomic(path, exports.export(part, path.suffix[1:].lower()))
    return Change(part.name, f"Wrote {path} (stories: {len(part):,}).")


def remove(name: str) -> Change:
    """Delete an imported or fetched dataset for good."""
    before = [dataset.name for dataset in catalog.datasets()]
    catalog.remove(name)
    after = [dataset.name for dataset in catalog.datasets()]
    return Change(name, f"Removed {', '.join(gone for gone in before if gone not in after) or name}.")


def _corpus(corpus: str | Corpus) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else catalog.load_corpus(corpus)


def _ids(ids: str | Iterable[str]) -> list[str]:
    return [str(ids)] if isinstance(ids, str) or not isinstance(ids, Iterable) else [str(one) for one in ids]
