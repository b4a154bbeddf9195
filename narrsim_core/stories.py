"""Story, Corpus and Triple: what every other layer passes around."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar, get_args

from narrsim_core import limits
from narrsim_core.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")

Where = str | Iterable[str] | Mapping[str, object]
"""Conditions on columns: "COLUMN=VALUE", several of those, or a value or a list of values by column."""
ROLES = ("id", "title", "family", "text")
Edit = Literal["merge", "split", "rename", "remove"]
SCANNED = "scanned page"  # The kind of `Skipped` that has no text to put back.

_UNACCENTED = str.maketrans("łøđħı’", "lodhi'") | dict.fromkeys(range(0x300, 0x370))
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")


def tidy(text: str) -> str:
    """Text as narrsim keeps it: composed, with plain line ends and no invisible controls."""
    lines = _INVISIBLE.sub("", text).replace("\xa0", " ").splitlines()
    return unicodedata.normalize("NFC", "\n".join(line.rstrip() for line in lines)).strip()


def fold(text: str) -> str:
    """`text` without case, accents or extra spaces, to compare labels by."""
    return " ".join(unicodedata.normalize("NFKD", text.casefold()).translate(_UNACCENTED).split())


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Tokens:
    """A tagger's output for one story, one entry a token. Offsets index `Story.text`."""

    starts: Sequence[int]
    ends: Sequence[int]
    sentences: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    entities: Sequence[str]
    animacy: Sequence[str]


@dataclass(frozen=True)
class Annotation:
    """Tokens that are parsed only when needed; `digest` identifies their content."""

    digest: str
    read: Callable[[], Tokens] = field(compare=False, repr=False)


class Skipped(NamedTuple):
    """Something that is not read as story. `place` is where a file's reader took it out of `Story.text`."""

    kind: str
    text: str
    place: int | None = None


@dataclass(frozen=True)
class Story:
    """One text. Stories of one `family` tell the same story.

    Nothing derived from a `private` story is written to disk or shared between visitors.
    `names` and `not_names` are the user's corrections to the name mask, `cast_edits` those to the cast,
    and `restored` the kinds of skipped text that are to be read after all. `meta` holds the other
    columns of its table, and changes no score.
    """

    id: str
    title: str
    text: str = field(repr=False)
    family: str | None = None
    private: bool = False
    annotation: Annotation | None = field(default=None, repr=False)
    names: tuple[str, ...] = ()
    not_names: tuple[str, ...] = ()
    meta: Mapping[str, str] = field(default_factory=dict, hash=False, repr=False)
    cast_edits: tuple[str, ...] = ()
    restored: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self.skipped:
            object.__setattr__(self, "skipped", tuple(Skipped(*piece) for piece in self.skipped))
        if len(self.text) <= limits.STORY_WORDS:
            return
        if len(self.text) > limits.STORY_CHARACTERS or self.words > limits.STORY_WORDS:
            raise InputError(
                f"“{self.title}” is too long: the limit is {limits.STORY_WORDS:,} words "
                f"({limits.STORY_CHARACTERS:,} characters) a story. Split it, or use a summary."
            )

    @classmethod
    def from_text(cls, text: str, title: str = "Pasted story") -> Story:
        """A private story, such as one that was pasted or named on the command line."""
        return cls("", title, tidy(text), private=True)

    @cached_property
    def words(self) -> int:
        """The number of words between spaces."""
        return len(self.text.split())

    @cached_property
    def digest(self) -> str:
        """Identifies everything that a score can depend on."""
        annotation = self.annotation and self.annotation.digest
        reading = (self.cast_edits, self.restored, self.restored and self.skipped)
        return _digest(self.text, annotation, self.names, self.not_names, *(reading if any(reading) else ()))

    def edited(self, edit: Edit, name: str, other: str = "") -> Story:
        """This story with one more correction to the character called `name`.

        `merge` joins them to `other`, `split` makes their alias `other` a character of its own, `rename`
        calls them `other`, and `remove` takes them out of the cast.
        """
        if edit not in get_args(Edit):
            raise InputError(f"There is no correction “{edit}”. Choose from {', '.join(get_args(Edit))}.")
        line = "\t".join(" ".join(part.split()) for part in (edit, name, other))
        return replace(self, cast_edits=(*self.cast_edits, line))

    def cell(self, column: str) -> str:
        """What this story holds in one of `ROLES` or in a column of `meta`; "" if nothing."""
        return (getattr(self, column) or "") if column in ROLES else str(self.meta.get(column, ""))

    def derive(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, remembered for as long as this story lives and nowhere else."""
        memo = self.__dict__.setdefault("_memo", {})
        if key not in memo:
            memo[key] = make()
        return memo[key]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Stories in a fixed order, which breaks ties.

    `queries` is a released list of query ids, and `predictions` a released top hit for each.
    `note` tells the reader where the stories come from. `header` maps the columns of the table that they
    were read from to their names here: one of `ROLES`, or a key of `Story.meta`.
    """

    name: str
    stories: tuple[Story, ...] = field(repr=False)
    queries: tuple[str, ...] | None = field(default=None, repr=False)
    predictions: Mapping[str, str] | None = field(default=None, repr=False)
    note: str = ""
    header: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if not self.stories:
            raise InputError(f"{self.name} holds no stories.")
        if len(self.stories) > limits.CORPUS_STORIES:
            raise InputError(f"{self.name} is too large: the limit is {limits.CORPUS_STORIES:,} stories.")

    def __len__(self) -> int:
        return len(self.stories)

    @cached_property
    def positions(self) -> Mapping[str, int]:
        """Each story's place, by id."""
        return {story.id: place for place, story in enumerate(self.stories)}

    @cached_property
    def families(self) -> Mapping[str, int]:
        """Each family's size."""
        return Counter(story.family for story in self.stories if story.family is not None)

    @cached_property
    def annotated(self) -> bool:
        """Whether every story has a tagger's tokens."""
        return all(story.annotation for story in self.stories)

    @cached_property
    def private(self) -> bool:
        """Whether results on this corpus must stay off the disk."""
        return any(story.private for story in self.stories)

    @cached_property
    def digest(self) -> str:
        """A checksum of the stories, their labels and columns, and the released lists; not of the name."""
        stories = [(story.id, story.title, story.family, story.digest) for story in self.stories]
        cells = [(story.id, sorted(story.meta.items())) for story in self.stories if story.meta]
        return _digest(stories, self.queries, self.predictions and sorted(self.predictions.items()), *cells)

    def check_ids(self) -> None:
        """Refuse blank or repeated ids, under which stories would be lost. No file's corpus has them."""
        for place, story in enumerate(self.stories):
            if not story.id or self.positions[story.id] != place:
                fault = f"shares the id “{story.id}” with another story" if story.id else "has no id"
                raise InputError(f"In {self.name}, “{story.title}” {fault}. Give each an id of its own.")

    def to_frame(self) -> DataFrame:
        """A row for each story, with all its columns."""
        from pandas import DataFrame

        columns = (*ROLES, *self.columns)
        return DataFrame([{name: story.cell(name) or None for name in columns} for story in self.stories])

    def place(self, story: Story) -> int | None:
        """The place of `story`, if it is one of these: another corpus may use the same id."""
        place = self.positions.get(story.id)
        return place if place is not None and self.stories[place].text == story.text else None

    def story(self, story_id: str) -> Story:
        """The story with this id."""
        if story_id not in self.positions:
            raise InputError(f"{self.name} has no story with the id “{story_id}”.")
        return self.stories[self.positions[story_id]]

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns other than `ROLES`, in the table's order."""
        names = [*self.header.values(), *(name for story in self.stories for name in story.meta)]
        return tuple(name for name in dict.fromkeys(names) if name not in ROLES)

    def column_name(self, asked: str) -> str:
        """The column that `asked` means, whatever its case and accents, or by its header in the table."""
        names = {name: name for name in (*ROLES, *self.columns)}
        names |= {old: name for old, name in self.header.items() if old not in names}
        if asked in names:
            return names[asked]
        for old, name in names.items():
            if fold(old) == fold(asked):
                return name
        choices = ", ".join((*ROLES[:3], *self.columns[:30]))
        raise InputError(f"{self.name} has no column “{asked}”. Choose one of: {choices}.")

    def column(self, name: str) -> tuple[str, ...]:
        """Each story's cell in a column; "" where it has none."""
        name = self.column_name(name)
        return tuple(story.cell(name) for story in self.stories)

    def matching(self, where: Where) -> list[int]:
        """The places of the stories that meet `where`, whatever the case and accents.

        Every column must match, in any one of its values. An empty value matches a blank cell.
        """
        wanted: dict[str, list[str]] = {}
        for asked, value in _conditions(where):
            wanted.setdefault(self.column_name(asked), []).append(value)
        places = list(range(len(self)))
        for name, values in wanted.items():
            cells, folded = self.column(name), set(map(_compared, values))
            kept = [place for place in places if _compared(cells[place]) in folded]
            if not kept:
                usual = Counter(cells[place][:40] or "(blank)" for place in places).most_common(10)
                among = "" if len(places) == len(self) else " that meets the other conditions"
                raise InputError(
                    f"No story of {self.name}{among} has “{'” or “'.join(values)}” as its {name}. "
                    f"The commonest values are: {', '.join(cell for cell, _ in usual)}."
                )
            places = kept
        return places

    def where(self, where: Where | None) -> Corpus:
        """The corpus of the `matching` stories."""
        return self.subset(self.matching(where or ()))

    def subset(self, places: Sequence[int]) -> Corpus:
        """The stories at these places. Released predictions go, as they were made among all the stories."""
        if list(places) == list(range(len(self))):
            return self
        stories = tuple(self.stories[place] for place in places)
        ids = {story.id for story in stories}
        queries = tuple(query for query in self.queries or () if query in ids)
        return replace(self, stories=stories, queries=queries or None, predictions=None)


def _compared(cell: str) -> str:
    """pandas writes a year as 1890.0 if its column has a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", fold(cell))


def _conditions(where: Where) -> Iterable[tuple[str, str]]:
    if isinstance(where, Mapping):
        for column, given in where.items():
            values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
            yield from ((column, "" if value is None else str(value)) for value in values)
        return
    for condition in [where] if isinstance(where, str) else where:
        column, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f"Cannot read “{condition}”. Write COLUMN=VALUE, such as region=Brittany.")
        yield column, value


@dataclass(frozen=True)
class Triple:
    """Which of `a` and `b` is closer to `anchor`? `a_is_closer` is None when unlabelled."""

    anchor: Story
    a: Story
    b: Story
    a_is_closer: bool | None = None
