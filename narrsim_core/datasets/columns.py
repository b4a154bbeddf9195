"""Which of a table's columns hold the text, the family, the title and the id."""

import re
from typing import Literal

from narrsim_core.datasets.report import Entry
from narrsim_core.datasets.tables import NO_COLUMN, Layout, Table, one_line, squash
from narrsim_core.errors import InputError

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
_TITLE_CHARACTERS = 120
_FAR_LONGER = 3


def known(layout: Layout, header: str) -> Literal["chosen", "text", "other"] | None:
    """Whether `header` is named in `layout`, is usual for stories, or is usual for another column."""
    names = (one_line(name).casefold() for role in _USUAL if (name := getattr(layout, role)))
    if one_line(header).casefold() in names:
        return "chosen"
    name = squash(header)
    role = next((role for role, usual in _USUAL.items() if usual.fullmatch(name)), None)
    return None if role is None else "text" if role == "text" else "other"


def resolve(table: Table, layout: Layout, doubts: list[str] | None = None) -> tuple[Layout, list[Entry]]:
    """`layout` with each column named, and notes. What the user must settle is raised, or joins `doubts`."""
    chosen = {role: _find(table, name) for role in _USUAL if (name := getattr(layout, role)) is not None}
    sample = table.rows[:: max(1, len(table.rows) // 200)]
    length = dict.fromkeys(table.header, 0.0)
    for row in sample:
        for column, cell in row.cells.items():
            length[column] += len(cell) / len(sample)
    notes, unsettled = [], []
    for role in (role for role in _USUAL if role not in chosen):
        free = {column: length[column] for column in table.header if column not in chosen.values()}
        named = [column for column in free if _USUAL[role].fullmatch(squash(column))]
        if role == "title" and not named:
            named = [c for c in free if squash(c) in ("story", "tale") and 0 < free[c] < _TITLE_CHARACTERS]
        found = _prose(named, free) if role == "text" else named
        best = (
            [column for column in found if column == role] or [c for c in found if squash(c) == role] or found
        )
        chosen[role] = best[0] if best else NO_COLUMN
        if role == "text" and len(best) == 1:
            rivals = _rivals(best[0], free)
            found = list(dict.fromkeys([*found, *rivals]))
            titled = any(_USUAL["title"].fullmatch(squash(column)) for column in table.header)
            if free[best[0]] < _TITLE_CHARACTERS and not titled:  # It may hold the titles.
                best = [*(column for column in rivals if free[column] > 1.5 * free[best[0]]), best[0]]
                chosen[role] = best[0]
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
    return Layout(chosen["text"], chosen["family"], chosen["title"], chosen["id"]), notes


def _prose(named: list[str], length: dict[str, float]) -> list[str]:
    """The longest of the `named` columns, as "story" often heads titles; or any column of prose."""
    pool = named or [column for column in length if length[column] >= _PROSE_CHARACTERS]
    longest = max((length[column] for column in pool), default=0)
    return [
        column
        for column in pool
        if length[column] * _FAR_LONGER >= longest or (squash(column) == "text" and length[column])
    ]


def _rivals(text: str, length: dict[str, float]) -> list[str]:
    """The columns that may hold the stories instead, or more of them: longer prose, and sibling parts."""
    whole = re.sub(r"(?<=\S)(?:\.[^.]+|\W*\d+\)?)$", "", text)
    part = re.compile(re.escape(whole) + r"(?:\.[^.]+|\W*\d+\)?|\W+cont\w*\W*)", re.IGNORECASE)
    return [
        column
        for column, own in length.items()
        if column != text
        and not _USUAL["title"].fullmatch(squash(column))
        and (own > max(_PROSE_CHARACTERS, length[text]) or (own and part.fullmatch(column)))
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
