"""What the benchmarks share."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.public import PUBLIC, locate
from narrsim_core.stories import Corpus


@dataclass(frozen=True)
class Inputs:
    """The remakes' folder, and the script that is the three-act study's baseline.

    A `trial` only shows that the benchmarks run: it takes one turn, and hardly enlarges a corpus.
    """

    remakes: Path
    reference: Path | None
    trial: bool

    @classmethod
    def find(cls, remakes: str, reference: Path | None, trial: bool) -> Inputs:
        """Stop with advice unless the remakes are there."""
        tsv = locate(PUBLIC["remakes"].corpus) if remakes == "remakes" else None
        folder = tsv.parent if tsv else Path(remakes)
        if not folder.is_dir():
            raise SystemExit(
                "The remakes are needed: run `narrsim data fetch remakes`, or give their folder."
            )
        return cls(folder.resolve(), reference, trial)

    def corpus(self) -> Corpus:
        """The remakes, freshly read."""
        return load_corpus(self.remakes)

    def turns(self, count: int) -> range:
        """The turns to take a median over."""
        return range(1 if self.trial else count)

    def size(self, stories: int) -> int:
        """How many stories an enlarged corpus has."""
        return len(self.corpus()) + 4 if self.trial else stories


@dataclass(frozen=True)
class Timing:
    """Seconds for our work and for its baseline, and the largest ratio that is acceptable."""

    work: str
    ours: float
    baseline: float
    limit: float

    def __str__(self) -> str:
        ratio = self.ours / self.baseline
        verdict = "within" if ratio <= self.limit else "OVER"
        return (
            f"{self.work}: {ratio:.3g}× ({self.ours:.3g} s / {self.baseline:.3g} s), {verdict} "
            f"{self.limit:g}×"
        )


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """The time that one call takes."""
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
