"""Stories into a corpus, from a table's rows or a folder's files, with a record of each."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from os.path import commonprefix
from statistics import median
from textwrap import shorten
from typing import Any

from narrsim_core import limits, progress
from narrsim_core.datasets import documents
from narrsim_core.datasets.columns import resolve
from narrsim_core.datasets.files import TooLargeError, Tree, stem, suffix
from narrsim_core.datasets.report import Action, Entry, Imported, Report, place
from narrsim_core.datasets.tables import NAME_THE_ROW, NO_COLUMN, Layout, Table, one_line, unique
from narrsim_core.errors import InputError
from narrsim_core.store import corrections
from narrsim_core.stories import ROLES, SCANNED, Corpus, Story, fold, tidy

_ABOUT = ("readme", "license", "licence")
_NO_LABEL = re.compile(r"[-–—−?._*/\\ ]+|#?n ?[/.] ?a\.?|\(?(?:blank|none)\)", re.IGNORECASE)
_MAYBE_NO_LABEL = re.compile(
    r"na|nan|nil|null|none|unknown|unclassified|unassigned|unlabell?ed|tbd|tbc|todo|other|misc\.?|-1",
    re.IGNORECASE,
)


def label(cell: str) -> str:
    """A cell as a family's label: "" for a mark that means none, such as "N/A", "-" or "?"."""
    return "" if _NO_LABEL.fullmatch(cell := one_line(cell)) else cell


def spelling(name: str) -> str:
    """The same for labels that differ only in spacing, case, accents or a final stop."""
    return fold(name).replace(" ", "").rstrip(".")


def opening(text: str) -> str:
    """A title for a story that has none."""
    return shorten(text[:100], 50, placeholder="…").lstrip("…") or one_line(text[:50])


def story_at(where: str, story_id: str, title: str, text: str, family: str = "", **more: Any) -> Story:
    """A story whose refusal, if it is too long, says where it stands."""
    try:
        return Story(story_id, title, text, family or None, **more)
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


class Collector:
    """Gathers stories. One id twice is one story or an error; one text under two ids is flagged."""

    def __init__(self, source: str, notes: Iterable[Entry] = ()) -> None:
        self.source = source
        self._entries = list(notes)
        self._stories: dict[str, tuple[str, Story]] = {}
        self._texts: dict[int, str] = {}
        self._families: dict[str, str] = {}

    def note(self, where: str, action: Action, detail: str) -> None:
        """Record one event."""
        self._entries.append(Entry(where, action, detail))

    def add(self, where: str, story_id: str, title: str, text: str, family: str, **more: Any) -> None:
        """Take one story, unless it is empty or already here. `more` are its other fields."""
        if not text:
            self.note(where, "skipped", "no story text")
            return
        story = story_at(place(self.source, where), story_id, title, text, family, **more)
        if story_id in self._stories:
            self._merge(where, story)
            return
        self._stories[story_id] = where, story
        if len(self._stories) > limits.CORPUS_STORIES:
            raise InputError(f"{self.source} is too large: the limit is {limits.CORPUS_STORIES:,} stories.")
        self.note(where, "read", title)
        twin = self._texts.setdefault(hash(wording(text)), story_id)
        if twin != story_id:
            detail = f"“{story_id}” has the same text as “{twin}” ({self._stories[twin][0]})"
            self.note(where, "flagged", f"{detail}; identical texts inflate P@1")
        first = self._families.setdefault(spelling(family), family)
        if first != family:
            self.note(where, "flagged", f"the families “{family}” and “{first}” are spelt almost alike")

    def _merge(self, where: str, story: Story) -> None:
        first_at, first = self._stories[story.id]
        start = f"{place(self.source, where)}: the id “{story.id}” is also on {first_at}"
        if wording(first.text) != wording(story.text):
            raise InputError(f"{start}, with a different text. Give each story an id of its own.")
        self.note(where, "merged", f"same id “{story.id}” and text as {first_at}")
        if first.family is None and story.family:
            self._stories[story.id] = first_at, replace(first, family=story.family)
        elif story.family not in (None, first.family):
            detail = f"“{story.id}” stays in the family “{first.family}”, not “{story.family}”"
            self.note(where, "flagged", detail)

    def stories(self) -> tuple[Story, ...]:
        """The stories, in input order."""
        if not self._stories:
            cause = next((f" ({e.where}: {e.detail})" for e in self._entries if e.action == "skipped"), "")
            raise InputError(f"{self.source} holds no stories{cause}. Check that it is the right file.")
        return tuple(story for _, story in self._stories.values())

    def report(self) -> Report:
        """Everything that has been recorded."""
        return Report(self.source, tuple(self._entries))


def wording(text: str) -> str:
    """The same for texts that differ only in spacing or the style of their quotes."""
    return one_line(text.replace("‘", "'").replace("’", "'").replace("“", '"').replace("”", '"'))


def from_table(table: Table, layout: Layout, like: Corpus | None = None) -> Imported:
    """One story a row. The other columns go to `meta`. Without ids, the stories are numbered from 1."""
    layout = as_before(table, layout, like)
    chosen, notes = resolve(table, layout)
    collector = Collector(table.source, (*notes, *table.notes, *_doubtful(table, chosen)))
    if not chosen.family and layout.family is None:
        collector.note("", "flagged", "found no family column: a study needs one, searching does not")
    roles = {getattr(chosen, role): role for role in ROLES}
    others = [column for column in table.header if column not in (*roles, corrections.COLUMN)]
    kept = dict(zip(others, unique([*ROLES, *others])[len(ROLES) :], strict=True))
    given = {one_line(row[chosen.id]) for row in table.rows}
    labelled = any(row[chosen.family] for row in table.rows)
    if chosen.family and not labelled:
        collector.note(
            "", "flagged", f"“{chosen.family}” is empty: a study needs families, searching does not"
        )
    number, numbered = 0, set()
    for row in table.rows:
        text, story_id = row[chosen.text], one_line(row[chosen.id])
        title = one_line(row[chosen.title]) or story_id or opening(text)
        number += bool(text)
        if text and not story_id:
            story_id = str(number)
            while story_id in given:
                story_id += "*"
            numbered.add(story_id)
            if chosen.id:
                collector.note(row.where, "flagged", f"no id, so it is called “{story_id}”")
        if text and labelled and not row[chosen.family]:
            collector.note(row.where, "flagged", "no family, so it is a candidate and never a query")
        meta = {kept[column]: cell for column, cell in row.cells.items() if cell and column in kept}
        corrected = corrections.from_cell(place(table.source, row.where), row[corrections.COLUMN])
        collector.add(row.where, story_id, title, text, label(row[chosen.family]), meta=meta, **corrected)
    header = {column: name for column in table.header if (name := roles.get(column) or kept.get(column))}
    corpus = Corpus(
        stem(table.source), collector.stories(), note=f"Imported from {table.source}.", header=header
    )
    return Imported("table", collector.report(), corpus, numbered=frozenset(numbered))


def as_before(table: Table, layout: Layout, like: Corpus | None) -> Layout:
    """`layout`, with the columns that `like` was read from in place of guesses."""
    header = like.header if like else {}
    before = {name: column for column, name in header.items() if column in table.header}
    same_form = set(table.header) <= set(header) and "text" in before
    absent = NO_COLUMN if same_form else None
    roles: dict[str, Any] = {
        role: before.get(role, absent) for role in ROLES if getattr(layout, role) is None
    }
    return replace(layout, **roles)


def _doubtful(table: Table, chosen: Layout) -> Iterable[Entry]:
    """Marks that stand for no family, and a word or two among whole stories, such as a second header."""
    for cell, count in Counter(one_line(row[chosen.family]) for row in table.rows).items():
        if cell and not label(cell):
            yield Entry("", "flagged", f"“{cell}” was read as no family ({count:,} of the rows)")
        elif count > 1 and _MAYBE_NO_LABEL.fullmatch(cell):
            yield Entry(
                "", "flagged", f"“{cell}” was read as a family of {count:,}. If it means none, clear it"
            )
    texts = [(row.where, row[chosen.text]) for row in table.rows if row[chosen.text]]
    usual = median(len(text) for _, text in texts) if texts else 0
    for number, (where, text) in enumerate(texts):
        if len(text) <= min(25, usual / 4):
            hint = f". {NAME_THE_ROW}" if number == 0 and table.header_row is not None else ""
            yield Entry(where, "flagged", f"its whole story is “{one_line(text)}”{hint}")


def from_story(name: str, data: bytes) -> Imported:
    """The story in one document, to add to a corpus."""
    collector = Collector(name)
    story = documents.read_story(name, data)
    collector.add("", "1", stem(name), story.text, "", skipped=story.skipped)
    corpus = Corpus(stem(name), collector.stories())
    return Imported("folder", collector.report(), corpus, numbered=frozenset("1"))


def story_files(tree: Tree) -> list[str]:
    """The files of a folder or zip that hold one story each."""
    return [f for f in tree.files if suffix(f) in documents.SUFFIXES and stem(f).lower() not in _ABOUT]


def from_tree(tree: Tree) -> Imported:
    """One story a file. A file's folder is its family, leaving out the folders that hold every file."""
    collector, files = Collector(tree.name), story_files(tree)
    if len(files) > limits.CORPUS_STORIES:
        raise InputError(f"{tree.name} is too large: the limit is {limits.CORPUS_STORIES:,} stories.")
    for file in sorted(set(tree.files) - set(files)):
        collector.note(tidy(file), "skipped", "not a story in a txt, md, docx, PDF, EPUB or HTML file")
    shared = len(commonprefix([file.split("/")[:-1] for file in files]))  # noqa: RUF071 (lists of folders)
    for file in progress.track(files, "Reading files"):
        inside = tidy("/".join(file.split("/")[shared:]))
        try:
            story = documents.read_story(inside, tree.read(file))
        except TooLargeError:
            raise
        except InputError as error:
            collector.note(inside, "skipped", str(error))
        else:
            collector.add(
                inside, inside, stem(file), story.text, inside.rpartition("/")[0], skipped=story.skipped
            )
            if scans := [piece.text for piece in story.skipped if piece.kind == SCANNED]:
                collector.note(
                    inside, "flagged", f"no text could be read on {', '.join(scans)}: run OCR on it"
                )
    name = stem(tree.name) if suffix(tree.name) == ".zip" else tree.name
    corpus = Corpus(name, collector.stories(), note=f"Imported from {tree.name}.")
    return Imported("folder", collector.report(), corpus)
