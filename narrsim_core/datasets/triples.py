"""Triples in both forms of SemEval-2026 Task 4, and its Track B list of texts."""

import hashlib

from narrsim_core.datasets.columns import resolve
from narrsim_core.datasets.corpora import opening, story_at
from narrsim_core.datasets.report import Entry, Imported, Report, place
from narrsim_core.datasets.tables import NO_COLUMN, Layout, Row, Table, one_line, squash
from narrsim_core.errors import InputError
from narrsim_core.stories import Story, Triple

_TRACK_A = ("anchor_text", "text_a", "text_b")
_CONTRASTIVE = ("anchor_story", "similar_story", "dissimilar_story")
_LABEL = "text_a_is_closer"
_NAMES = {squash(name): name for name in (*_TRACK_A, *_CONTRASTIVE, _LABEL)}
_TRUE = ("true", "1", "1.0", "yes", "y", "t", "a", "wahr", "vrai", "verdadero", "vero")
_FALSE = ("false", "0", "0.0", "no", "n", "f", "b", "falsch", "faux", "falso")
EXPECTED = f"Triples need {', '.join(_TRACK_A)}; or {', '.join(_CONTRASTIVE)}."


def is_text(header: str) -> bool:
    """Whether `header` is the task's name for one of a triple's stories."""
    return _NAMES.get(squash(header), _LABEL) != _LABEL


def knows(header: str) -> bool:
    """Whether `header` is one of the task's names."""
    return squash(header) in _NAMES


def holds_triples(table: Table) -> bool:
    """Whether `table` is meant as triples, even if it lacks one of their columns."""
    return sum(map(knows, table.header)) >= 2


def from_table(table: Table) -> Imported:
    """One triple a row. In the contrastive form the similar story is a and b in turn."""
    columns = {_NAMES[squash(column)]: column for column in table.header if knows(column)}
    form = max(_TRACK_A, _CONTRASTIVE, key=lambda names: sum(name in columns for name in names))
    if missing := [name for name in form if name not in columns]:
        raise InputError(f"{table.source} has no {' or '.join(missing)}. {EXPECTED}")
    entries = list(table.notes)
    rows: list[Triple | None] = []
    first_at: dict[tuple[str, ...], str] = {}
    for row in table.rows:
        where = place(table.source, row.where)
        if empty := [name for name in form if not row[columns[name]]]:
            entries.append(Entry(row.where, "skipped", f"no text in {' or '.join(empty)}"))
            rows.append(None)
            continue
        anchor, a, b = (
            _story(where, row[columns[name]], title) for name, title in zip(form, _titles(row), strict=True)
        )
        if form is _TRACK_A:
            rows.append(Triple(anchor, a, b, _label(where, row[columns.get(_LABEL)])))
        else:
            rows.append(Triple(anchor, b, a, False) if len(rows) % 2 else Triple(anchor, a, b, True))
        entries.append(Entry(row.where, "read", anchor.title))
        if a.id == b.id:
            entries.append(Entry(row.where, "flagged", "its two candidates are the same text"))
        if (first := first_at.setdefault((anchor.id, *sorted((a.id, b.id))), row.where)) != row.where:
            entries.append(Entry(row.where, "flagged", f"the same triple as {first}; both are kept"))
    labels = [triple.a_is_closer for triple in rows if triple]
    if not labels:
        raise InputError(f"{table.source} holds no triple with all three texts. {EXPECTED}")
    if 0 < labels.count(None) < len(labels):
        entries.append(Entry("", "flagged", f"{labels.count(None)} of {len(labels)} triples have no label"))
    return Imported("triples", Report(table.source, tuple(entries)), triple_rows=tuple(rows))


def texts_from_table(table: Table, text_column: str | None = None) -> tuple[tuple[Story, ...], Report]:
    """One story for every row, repeated and empty ones too, so that output lines up with input."""
    if holds_triples(table) and text_column is None:
        raise InputError(f'{table.source} holds triples. Give one {{"text": "…"}} a line.')
    chosen, notes = resolve(table, Layout(text_column, NO_COLUMN, None, NO_COLUMN))
    if not table.rows:
        raise InputError(f'{table.source} holds no stories. Give one {{"text": "…"}} a line.')
    notes += table.notes
    notes += [
        Entry(row.where, "flagged", "no text; kept, so that the output lines up")
        for row in table.rows
        if not row[chosen.text]
    ]
    stories = (_story(place(table.source, r.where), r[chosen.text], r[chosen.title]) for r in table.rows)
    return tuple(stories), Report(table.source, tuple(notes))


def _story(where: str, text: str, title: str) -> Story:
    """A story whose id is the same wherever its text recurs."""
    return story_at(
        where, hashlib.sha256(text.encode()).hexdigest()[:16], one_line(title) or opening(text), text
    )


def _titles(row: Row) -> list[str]:
    """The test file's titles. It lists a's and b's in the annotators' order, not the texts'."""
    order = ("b", "a") if row["in_original_annotation_order"].lower() == "false" else ("a", "b")
    return [row[f"story_details_{role}.title"] for role in ("anchor", *order)]


def _label(where: str, cell: str) -> bool | None:
    if cell.lower() not in (*_TRUE, *_FALSE, ""):
        raise InputError(f"{where}: {_LABEL} is “{cell[:40]}”. Write true or false, or leave it out.")
    return cell.lower() in _TRUE if cell else None
