"""A story's name corrections as JSON, for the library and for a column of an export."""

import json
from dataclasses import fields
from functools import cache
from typing import Any, get_type_hints

from narrsim_core.errors import InputError
from narrsim_core.stories import ROLES, Story

COLUMN = "name_corrections"
FIELDS = tuple(f.name for f in fields(Story) if f.name not in (*ROLES, "private", "annotation", "meta"))


def of(story: Story) -> dict[str, Any]:
    """The corrections that the user has made to this story, by field."""
    return {name: value for name, value in kept(story).items() if name != "skipped" or story.restored}


def kept(story: Story) -> dict[str, Any]:
    """The same, and what its file's reader set aside, which the user may yet put back."""
    return {name: value for name in FIELDS if (value := getattr(story, name))}


def described(story: Story) -> str:
    """The corrections that are lists of words, for a reader."""
    words = {name: value for name, value in of(story).items() if isinstance(value[0], str)}
    edits = [
        line.rstrip("\t").replace("\t", ": ", 1).replace("\t", " → ") for line in words.pop("cast_edits", ())
    ]
    return "; ".join(
        [*(f"{name.replace('_', ' ')}: {', '.join(value)}" for name, value in words.items()), *edits]
    )


def parse(stored: dict[str, Any]) -> dict[str, Any]:
    """`of`'s result again, after a trip through JSON. Anything else is a ValueError or a LookupError."""
    return {name: _adapter(name).validate_python(value) for name, value in stored.items()}


def to_cell(story: Story) -> str:
    """The story's cell in `COLUMN`."""
    return json.dumps(found, ensure_ascii=False) if (found := of(story)) else ""


def from_cell(where: str, cell: str) -> dict[str, Any]:
    """The fields that `to_cell` wrote."""
    try:
        found = parse(dict(json.loads(cell))) if cell else {}
        json.dumps(found, ensure_ascii=False).encode()
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(
            f'{where}: {COLUMN} is not as narrsim writes it, such as {{"names": ["Hope"]}}. Mend or clear it.'
        ) from error
    return found


@cache
def _adapter(name: str) -> Any:
    from pydantic import TypeAdapter

    hints = get_type_hints(Story)
    return TypeAdapter({field: hints[field] for field in FIELDS}[name])
