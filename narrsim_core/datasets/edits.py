"""Changes to one of the user's corpora. Each is applied to the corpus as it is now, and can be undone.

`seen` is the corpus as the editor saw it. If someone else has since changed what an edit would overwrite,
the edit is refused; changes elsewhere in the corpus are kept.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from narrsim_core.datasets import catalog
from narrsim_core.datasets.corpora import label, opening, spelling
from narrsim_core.datasets.tables import one_line
from narrsim_core.errors import InputError
from narrsim_core.store import corrections, library
from narrsim_core.stories import ROLES, Corpus, Story, fold, tidy

if TYPE_CHECKING:
    from pandas import DataFrame

NOTHING = "Nothing changed"


@dataclass(frozen=True)
class Change:
    """What was done to the dataset that is now called `name`. `summary` quotes the user's text."""

    name: str
    summary: str

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "summary": self.summary}

    def to_frame(self) -> "DataFrame":
        """One row."""
        from pandas import DataFrame

        return DataFrame([self.to_dict()])


def set_cells(
    name: str, cells: Mapping[str, Mapping[str, str | None]], seen: Corpus | None = None, called: str = ""
) -> Change:
    """Set cells, given by id and column. An unknown column is added; None or "" clears a cell.

    The change is `called` that, or else described by its columns.
    """

    def edit(corpus: Corpus) -> tuple[Corpus, str]:
        edited, touched = {}, dict[str, None]()
        for story_id, given in cells.items():
            story = before = corpus.story(story_id)
            for asked, value in given.items():
                column = column_for(corpus, asked, touched)
                old, story = story.cell(column), with_cell(story, column, value)
                if story.cell(column) != old:
                    _check_unchanged(seen, before, column)
                    edited[story_id], touched[column] = story, None
        added = [column for column in touched if column not in (*ROLES, *corpus.columns)]
        summary = f"Changed the {', '.join(touched)} of {_some(edited.values())}"
        return with_stories(corpus, edited), called or summary + f" (new column: {', '.join(added)})" * bool(
            added
        )

    return apply(name, edit)


def set_families(name: str, labels: Mapping[str, str | None], seen: Corpus | None = None) -> Change:
    """Give these stories, by id, a family's label or none."""
    return set_cells(name, {story_id: {"family": family} for story_id, family in labels.items()}, seen)


def set_corrections(name: str, corrected: Story, seen: Corpus | None = None) -> Change:
    """Save the name corrections of `corrected` with the story that has its id."""

    def edit(corpus: Corpus) -> tuple[Corpus, str]:
        story = corpus.story(corrected.id)
        if story.text != corrected.text:
            raise InputError(f"“{story.title}” has another text in {name}, so its names were not saved.")
        new = replace(story, **{field: getattr(corrected, field) for field in corrections.FIELDS})
        if new == story:
            return corpus, NOTHING
        if seen and corrections.of(seen.story(story.id)) != corrections.of(story):
            raise _conflict(f"The names of “{story.title}” were corrected")
        return with_stories(corpus, {story.id: new}), f"Corrected the reading of “{story.title}”"

    return apply(name, edit)


def delete(name: str, ids: Iterable[str], seen: Corpus | None = None) -> Change:
    """Take these stories out."""

    def edit(corpus: Corpus) -> tuple[Corpus, str]:
        gone = {story_id: corpus.story(story_id) for story_id in ids}
        if len(gone) == len(corpus):
            raise InputError(f"That is every story of {name}. Remove the dataset instead.")
        for story in gone.values():
            if seen and seen.story(story.id) != story:
                raise _conflict(f"“{story.title}” was changed")
        kept = [place for place, story in enumerate(corpus.stories) if story.id not in gone]
        return corpus.subset(kept), f"Deleted {_some(gone.values())}"

    return apply(name, edit)


def similar_labels(corpus: Corpus) -> list[list[str]]:
    """Family labels that differ only in spacing, case or accents, the commonest spelling of each first."""
    groups: dict[str, list[str]] = {}
    for family in sorted(corpus.families, key=lambda family: -corpus.families[family]):
        groups.setdefault(spelling(family), []).append(family)
    return [group for group in groups.values() if len(group) > 1]


def merge_labels(name: str, into: Mapping[str, str] | None = None) -> Change:
    """Relabel whole families, each key as its value; by default, `similar_labels` as their commonest."""

    def edit(corpus: Corpus) -> tuple[Corpus, str]:
        suggested = {family: group[0] for group in similar_labels(corpus) for family in group}
        new = {old: to for old, to in (suggested if into is None else into).items() if old != to}
        if unknown := [old for old in new if old not in corpus.families]:
            raise InputError(f"{name} has no family “{unknown[0]}”. Write its label exactly as it is shown.")
        edited = {
            s.id: with_cell(s, "family", new[s.family])
            for s in corpus.stories
            if s.family and s.family in new
        }
        pairs = [f"“{old}” as “{to}”" for old, to in new.items()]
        return with_stories(corpus, edited), f"Relabelled {', '.join(pairs[:5])}" + ", …" * (len(pairs) > 5)

    return apply(name, edit)


def rename(name: str, new: str) -> Change:
    """Give a dataset another name."""
    check_own(name)
    catalog.check_not_built_in(new := tidy(new))
    library.rename(name, new)
    return Change(new, f"Renamed “{name}” to “{new}”." if new != name else f"{NOTHING}.")


def copy(corpus: Corpus, name: str) -> Change:
    """Keep any corpus as one of the user's own, which can be edited."""
    catalog.check_not_built_in(name := tidy(name))
    corpus.check_ids()
    library.save(name, corpus)
    return Change(name, f"Copied “{corpus.name}” to “{name}”.")


def undo(name: str, revision: str | None = None) -> Change:
    """Take back the last change. A second undo redoes it."""
    check_own(name)
    saved = library.undo(name, revision)
    return Change(saved.name, f"{'Undone' if saved.undone else 'Redone'}: {saved.change}.")


def apply(name: str, edit: Callable[[Corpus], tuple[Corpus, str]]) -> Change:
    """Store what `edit` makes of the corpus, under the description that it gives."""

    def described(corpus: Corpus) -> tuple[Corpus, str]:
        new, summary = edit(corpus)
        return new, NOTHING if new is corpus else summary

    check_own(name)
    return Change(name, f"{library.change(name, described)[1]}.")


def check_own(name: str) -> None:
    """Refuse to change a built-in or fetched dataset."""
    if not library.file(name) and any(dataset.name == name for dataset in catalog.datasets()):
        raise InputError(
            f"“{name}” is not one of your own datasets, so it cannot be changed. Copy it on the Data page, "
            f"or with `narrsim data copy {name} NEW-NAME`, and change that."
        )


def column_for(corpus: Corpus, asked: str, added: Iterable[str] = ()) -> str:
    """The column that `asked` means, or its name as a new one."""
    try:
        return corpus.column_name(asked)
    except InputError:
        column = one_line(tidy(asked))
    if not column or column == corrections.COLUMN:
        raise InputError(f"“{asked}” cannot be a column's name. Choose another.")
    return next((other for other in added if fold(other) == fold(column)), column)


def with_cell(story: Story, column: str, value: object) -> Story:
    """`story` with one cell changed, and cleaned as an import would clean it."""
    cell = "" if value is None else tidy(str(value))
    if cell == tidy(story.cell(column)):
        return story
    if column == "id":
        raise InputError("A story's id cannot be changed: results and links refer to it.")
    if column == "title":
        return replace(story, title=one_line(cell) or opening(story.text))
    if column == "family":
        return replace(story, family=label(cell) or None)
    if column != "text":
        return replace(story, meta={key: text for key, text in {**story.meta, column: cell}.items() if text})
    if not cell:
        raise InputError(f"“{story.title}” cannot be left without a text. Delete the story instead.")
    return replace(story, text=cell, annotation=None, skipped=())  # Their offsets fit only the old text.


def with_stories(corpus: Corpus, edited: Mapping[str, Story]) -> Corpus:
    """`corpus` with these stories, by id, in place of the old ones or after the last."""
    if not edited:
        return corpus
    new = replace(
        corpus, stories=tuple(({story.id: story for story in corpus.stories} | {**edited}).values())
    )
    added = {column: column for column in new.columns if column not in corpus.header.values()}
    return replace(new, header={**corpus.header, **added})


def _check_unchanged(seen: Corpus | None, story: Story, column: str) -> None:
    if seen and seen.story(story.id).cell(column) != story.cell(column):
        now = "" if column == "text" else f" to “{story.cell(column)[:80]}”"
        raise _conflict(f"The {column} of “{story.title}” was changed{now}")


class ConflictError(InputError):
    """Someone else has changed what an edit would overwrite."""


def _conflict(what: str) -> ConflictError:
    return ConflictError(f"{what} elsewhere while you were editing, so nothing was saved.")


def _some(stories: Iterable[Story]) -> str:
    titles = [story.title for story in stories]
    return f"“{titles[0]}”" if len(titles) == 1 else f"{len(titles):,} stories"
