"""What an import read, skipped, merged and flagged."""

import logging
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from narrsim_core.stories import Corpus, Triple

Action = Literal["read", "skipped", "merged", "flagged"]
Kind = Literal["table", "folder", "triples", "remakes", "tell-me-again"]
_LOGGED = 10


@dataclass(frozen=True)
class Entry:
    """One event. `where` is "row 7", a file in a folder, or "" for the whole input.

    A story that is flagged is kept, and has a "read" entry too.
    """

    where: str
    action: Action
    detail: str


@dataclass(frozen=True)
class Report:
    """The events of one import, in input order. They quote users' text: show them literally."""

    source: str
    entries: tuple[Entry, ...]

    @property
    def counts(self) -> dict[str, int]:
        """How many entries there are of each action."""
        counts: Counter[str] = Counter(entry.action for entry in self.entries)
        return {action: counts[action] for action in ("read", "skipped", "merged", "flagged")}

    @property
    def summary(self) -> str:
        """The counts, as a sentence."""
        return ", ".join(f"{count:,} {action}" for action, count in self.counts.items()) + "."

    @property
    def problems(self) -> tuple[Entry, ...]:
        """Every entry but the plain "read" ones."""
        return tuple(entry for entry in self.entries if entry.action != "read")

    def log(self, *, everything: bool = False) -> None:
        """Warn of the first few problems of each action, or of all."""
        logger, seen = logging.getLogger("narrsim"), Counter[str]()
        for entry in self.problems:
            seen[entry.action] += 1
            if everything or seen[entry.action] <= _LOGGED:
                logger.warning("%s: %s: %s", place(self.source, entry.where), entry.action, entry.detail)
        if not everything and max(seen.values(), default=0) > _LOGGED:
            logger.warning("%s: in all, %s `narrsim data add` lists every row.", self.source, self.summary)


@dataclass(frozen=True)
class Imported:
    """A corpus, triples or both. `triple_rows` has one entry an input row: None where it was skipped.

    `numbered` are the ids that the import made up, for rows that had none.
    """

    kind: Kind
    report: Report
    corpus: Corpus | None = None
    triple_rows: tuple[Triple | None, ...] = ()
    numbered: frozenset[str] = frozenset()

    @property
    def triples(self) -> tuple[Triple, ...]:
        """The triples that were read, in input order."""
        return tuple(triple for triple in self.triple_rows if triple)


def place(source: str, where: str) -> str:
    """The start of a message about one row or file."""
    return f"{source}, {where}" if where else source
