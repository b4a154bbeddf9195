"""Which of a table's columns hold the text, the family, the title and the id."""

from dataclasses import dataclass

NO_COLUMN = ""


@dataclass(frozen=True)
class Columns:
    """Header names. None means "guess", and `NO_COLUMN` that the table has no such column."""

    text: str | None = None
    family: str | None = None
    title: str | None = None
    id: str | None = None
