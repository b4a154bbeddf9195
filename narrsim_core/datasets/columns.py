"""Which of a table's columns hold the text, the family, the title and the id."""

import re
from dataclasses import astuple, dataclass

from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import Table, one_line, squash
from narrsim_core.errors import InputError

NO_COLUMN = ""

_OF = "(?:story|plot|tale|film|movie|book|work|doc|document|script|remake|full)?"
_USUAL = {
    "text": re.compile(
        _OF + "(?:(?:text|plot|tale|content|script|screenplay|narrative)s?|stor(?:y|ies)|summar(?:y|ies)"
        "|synops[ie]s|body)"
    ),
    "family": re.compile(_OF + "(?:family|cluster|group|label|taletype|atu)(?:id|name|label|no|number)?"),
    "title": re.compile(_OF + "(?:title|name)|film|movie"),
    "id": re.compile(_OF + "(?:id|uid|identifier)"),
}
_PROSE_CHARACTERS = 40
_FAR_LONGER = 3


@dataclass(frozen=True)
class Columns:
    """Header names, in any case. None means "guess", and `NO_COLUMN` that there is no such column."""

    text: str | None = None
    family: str | None = None
    title: str | None = None
    id: str | None = None

    def knows(self, header: str) -> bool:
        """Whether `header` is one of these names, or a usual one."""
        name = squash(header)
        chosen = any(one_line(header).casefold() == one_line(own).casefold() for own in astuple(self) if own)
        return chosen or any(usual.fullmatch(name) for usual in _USUAL.values())


def resolve(table: Table, columns: Columns, doubts: list[str] | None = None) -> tuple[Columns, list[Entry]]:
    """`columns` with no None left, and notes. What the user must settle is an error, or joins `doubts`."""
    chosen = {role: _find(table, name) for role in _USUAL if (name := getattr(columns, role)) is not None}
    notes, unsettled = [], []
    for role in (role for role in _USUAL if role not in chosen):
        free = [column for column in table.header if column not in chosen.values()]
        named = [column for column in free if _USUAL[role].fullmatch(squash(column))]
        found = _prose(table, named, free) if role == "text" else named
        exact = [column for column in found if squash(column) == role]
        best = exact or found
        chosen[role] = best[0] if best else NO_COLUMN
        if len(best) > 1 and role in ("text", "family"):
            unsettled.append(f"the {role} could be in {_listed(best, ' or ')}. {_choose(role)}")
        elif len(found) > 1 or (best and not named):
            others = [column for column in found if column != best[0]]
            passed_over = f", not from {_listed(others, ' or ')}" if others else ""
            notes.append(Entry("", "flagged", f"the {role} was read from “{best[0]}”{passed_over}"))
    if not chosen["text"]:
        unsettled.insert(0, f"found no column of stories among {_listed(table.header)}. {_choose('text')}")
    for doubt in unsettled:
        if doubts is None:
            raise InputError(f"{table.source}: {doubt}")
        doubts.append(f"{table.source}: {doubt}")
    return Columns(**chosen), notes


def _prose(table: Table, named: list[str], free: list[str]) -> list[str]:
    """The longest of the `named` columns, as "story" often heads titles; or any column of prose."""
    sample = table.rows[:: max(1, len(table.rows) // 200)]
    length = {column: sum(len(row[column]) for row in sample) / max(1, len(sample)) for column in free}
    pool = named or [column for column in free if length[column] >= _PROSE_CHARACTERS]
    longest = max((length[column] for column in pool), default=0)
    return [
        column
        for column in pool
        if length[column] * _FAR_LONGER >= longest or (squash(column) == "text" and length[column])
    ]


def _find(table: Table, name: str) -> str:
    if name == NO_COLUMN or name in table.header:
        return name
    for column in table.header:
        if column.casefold() == one_line(name).casefold():
            return column
    raise InputError(f"{table.source} has no column “{name}”. Choose one of {_listed(table.header)}.")


def _listed(columns: list[str] | tuple[str, ...], joint: str = ", ") -> str:
    return joint.join(f"“{column[:60]}”" for column in columns[:20]) or "its columns"


def _choose(role: str) -> str:
    return f"Choose the {role} column (--{role}-column on the command line)."
