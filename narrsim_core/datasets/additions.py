"""Adds an import's stories to a corpus, and tells which were new, changed or repeated."""

from collections import Counter
from dataclasses import asdict, dataclass, fields, replace
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from narrsim_core.datasets import edits
from narrsim_core.datasets.corpora import opening, wording
from narrsim_core.datasets.report import Imported, Report
from narrsim_core.errors import InputError
from narrsim_core.store import corrections
from narrsim_core.stories import Corpus, Story, fold

if TYPE_CHECKING:
    from pandas import DataFrame

FATES = ("new", "changed", "repeated")
_SAME_STORY = 0.3  # The share of words that an edited text keeps, at least.


@dataclass(frozen=True)
class Fate:
    """What became of one incoming story. `id` is its id in the corpus."""

    action: Literal["new", "changed", "repeated"]
    id: str
    title: str
    detail: str = ""


@dataclass(frozen=True)
class Addition:
    """The fate of each incoming story, and the `report` on reading them."""

    name: str
    rows: tuple[Fate, ...]
    report: Report

    @property
    def counts(self) -> dict[str, int]:
        found = Counter[str](row.action for row in self.rows)
        return {fate: found[fate] for fate in FATES} | {"skipped": self.report.counts["skipped"]}

    @property
    def summary(self) -> str:
        return ", ".join(f"{number:,} {fate}" for fate, number in self.counts.items()) + "."

    def to_dict(self) -> dict[str, Any]:
        problems = [asdict(entry) for entry in self.report.problems]
        return {"name": self.name, **self.counts, "rows": list(map(asdict, self.rows)), "problems": problems}

    def to_frame(self) -> "DataFrame":
        """A row for each incoming story."""
        from pandas import DataFrame

        return DataFrame(map(asdict, self.rows), columns=[field.name for field in fields(Fate)])


def append(name: str, imported: Imported, *, overwrite: bool = False, seen: Corpus | None = None) -> Addition:
    """Store `plan`'s corpus. With `seen`, only if the outcome is the one that was planned on it."""
    done = []

    def edit(corpus: Corpus) -> tuple[Corpus, str]:
        new, addition = plan(corpus, imported, overwrite=overwrite)
        if seen and plan(seen, imported, overwrite=overwrite)[1].rows != addition.rows:
            raise edits.ConflictError(f"“{name}” was changed elsewhere just now, so nothing was added.")
        done.append(addition)
        counts = addition.counts
        return new, f"Added {imported.report.source} ({counts['new']:,} new, {counts['changed']:,} changed)"

    edits.apply(name, edit)
    return done[0]


def plan(corpus: Corpus, imported: Imported, *, overwrite: bool = False) -> tuple[Corpus, Addition]:
    """`corpus` with the import's stories, unsaved.

    A row is a story that is already there if it has that story's id or, having no id, its text. The row's
    filled cells then replace the story's. An id that seems to mean another story needs `overwrite`.
    """
    if imported.corpus is None:
        raise InputError(f"{imported.report.source} holds triples, which cannot be added to a corpus.")
    incoming = imported.corpus
    columns = {name: name for name in incoming.columns}
    for header, name in incoming.header.items():
        if name in columns:
            column = corpus.header.get(header) or edits.column_for(corpus, name)
            columns[name] = column if column in corpus.columns else name
    by_text: dict[str, list[str]] = {}
    for story in corpus.stories:
        by_text.setdefault(wording(story.text), []).append(story.id)
    titles = {fold(story.title): story.id for story in corpus.stories}
    given = incoming.positions.keys() - imported.numbered
    numbers = [int(own) for own in corpus.positions if own.isdecimal() and len(own) < 16]
    free = (str(number) for number in count(max(numbers, default=0) + 1) if str(number) not in given)
    edited: dict[str, Story] = {}
    matched, rows = set(given), []
    for story in incoming.stories:
        story = replace(story, meta={columns[name]: cell for name, cell in story.meta.items()})
        twins = by_text.setdefault(wording(story.text), [])
        has_id = story.id in given
        own = story.id if has_id else next((twin for twin in twins if twin not in matched), None)
        if own is not None and own in corpus.positions:
            old = corpus.story(own)
            if not overwrite:
                _check_same_story(imported.report.source, old, story)
            new, changed = _updated(old, story)
            edited |= {own: new} if changed else {}
            rows.append(Fate("changed" if changed else "repeated", own, new.title, ", ".join(changed)))
        elif twins:
            rows.append(Fate("repeated", twins[0], story.title, f"the text of “{twins[0]}” again; not added"))
            continue
        else:
            own = story.id if has_id else next(free)
            edited[own] = replace(story, id=own)
            twins.append(own)
            namesake = titles.get(fold(story.title))
            rows.append(Fate("new", own, story.title, f"“{namesake}” has the same title" if namesake else ""))
        matched.add(own)
    return edits.with_stories(corpus, edited), Addition(corpus.name, tuple(rows), imported.report)


def _titled(story: Story) -> bool:
    return story.title not in (story.id, opening(story.text))


def _updated(old: Story, row: Story) -> tuple[Story, list[str]]:
    """`old` with the row's filled cells, and the columns that this changes."""
    cells = {"title": row.title * _titled(row), "family": row.family, **row.meta}
    if wording(row.text) != wording(old.text):
        cells["text"] = row.text
    new = replace(old, **corrections.of(row))
    changed = [corrections.COLUMN] * (new != old)
    for column, cell in cells.items():
        if cell and (new := edits.with_cell(new, column, cell)).cell(column) != old.cell(column):
            changed.append(column)
    return new, changed


def _check_same_story(source: str, old: Story, row: Story) -> None:
    """Two tables that are each numbered from 1 must not overwrite one another."""
    if old.text == row.text or (_titled(row) and fold(row.title) == fold(old.title)):
        return
    before, after = (set(fold(story.text).split()) for story in (old, row))
    if len(before & after) < _SAME_STORY * max(len(before), len(after)):
        raise InputError(
            f"{source}: the id “{old.id}” is already that of “{old.title}”, but this row looks like another "
            f"story (“{opening(row.text)}”). Nothing was added. To add such rows as new stories, choose no "
            'id column (--id-column ""); to let them replace the old ones, overwrite (--overwrite).'
        )
