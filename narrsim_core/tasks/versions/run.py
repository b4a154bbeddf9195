"""Several versions as one table: an episode a row, and a version a column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.plot import model
from narrsim_core.plot.labels import label
from narrsim_core.plot.profile import Profile, profiles
from narrsim_core.plot.verdict import Judgement, judge_all, why_unknown
from narrsim_core.progress import track
from narrsim_core.stories import Story
from narrsim_core.tasks.versions.cast import line_up
from narrsim_core.tasks.versions.collation import Row, collate, moved
from narrsim_core.tasks.versions.matches import Match, pieces, units
from narrsim_core.text.cautions import check_story, reading_cautions
from narrsim_core.text.document import Document, read_all

if TYPE_CHECKING:
    from pandas import DataFrame

FEWEST, MOST = 2, 12
_DOUBT = 0.5  # What a match counts for between versions whose plots do not seem to be one.


@dataclass(frozen=True)
class Episode:
    """For each version: its text or None, its sentences as [first, stop], and whether it has moved it."""

    label: str
    texts: list[str | None]
    sentences: list[list[int] | None]
    moved: list[bool]


@dataclass(frozen=True)
class Closeness:
    """Two versions, by their columns. `closeness` is the mean of `episodes` and `wording`.

    `episodes` is the share of their words that stand in rows which both have, and `wording` the cosine of
    their words, names apart. `plot` and `verdict` are Compare's.
    """

    a: int
    b: int
    closeness: float
    episodes: float
    wording: float
    plot: float
    verdict: str


@dataclass(frozen=True, repr=False)
class Versions:
    """`versions` has the titles. A row of `cast` has a name or None for each. `pairs`: the closest first."""

    versions: list[str]
    episodes: list[Episode]
    cast: list[list[str | None]]
    pairs: list[Closeness]
    backends: dict[str, str]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim versions --json` prints."""
        return asdict(self)

    def to_frame(self) -> DataFrame:
        """A row for each episode, by its label, and a column for each version."""
        from pandas import DataFrame

        labels = [episode.label for episode in self.episodes]
        return DataFrame([e.texts for e in self.episodes], labels, self.versions).rename_axis("episode")

    def __repr__(self) -> str:
        return f"<Versions: {len(self.episodes)} episodes in {len(self.versions)} versions>"


def line_up_versions(stories: Sequence[Story]) -> Versions:
    """Collate the stories. Every sentence of each stands in exactly one cell."""
    if not FEWEST <= len(stories) <= MOST:
        raise InputError(f"Give {FEWEST} to {MOST} versions, not {len(stories)}.")
    for story in stories:
        check_story(story)
    documents = [Document.of(story) for story in stories]
    read, titles = profiles(documents), _titles(stories)
    read_all(documents)
    pairs = list(combinations(range(len(stories)), 2))
    judged = dict(zip(pairs, judge_all([(read[v], read[w]) for v, w in pairs]), strict=True))
    matches = {(v, w): Match.of(read[v], read[w]) for v, w in track(pairs, "Matching episodes")}
    tables = {pair: matches[pair].table * (1 if judged[pair].related else _DOUBT) for pair in pairs}
    edges = list(map(units, read))
    words = [np.add.reduceat(one.lengths, starts[:-1]) for one, starts in zip(read, edges, strict=True)]
    rows = [
        {v: range(edges[v][cell.start], edges[v][cell.stop]) for v, cell in row.items()}
        for row in collate(tables, words, list(map(pieces, read)))
    ]
    strays = [v for v in range(len(read)) if not any(judged[pair].related for pair in pairs if v in pair)]
    roles = {pair: match.roles() for pair, match in matches.items()}
    closeness = [_closeness(pair, judged[pair], rows) for pair in pairs]
    warnings = [caution for story in stories for caution in reading_cautions(story)]
    warnings += [
        f"“{titles[v]}” {why_unknown(read[v]) or 'does not seem to share a plot with any of the others'}, "
        "so its place in the table may be chance."
        for v in strays
    ]
    return Versions(
        titles,
        _episodes(rows, read),
        line_up([document.cast for document in documents], roles),
        sorted(closeness, key=lambda pair: -pair.closeness),
        model.backends(),
        list(dict.fromkeys(warnings)),
    )


def _titles(stories: Sequence[Story]) -> list[str]:
    """A title that repeats gains its story's id, or its column's number."""
    titles = [story.title for story in stories]
    for marks in ([story.id for story in stories], range(1, len(stories) + 1)):
        seen = Counter(titles)
        titles = [
            f"{t} [{mark}]" if seen[t] > 1 and mark else t for t, mark in zip(titles, marks, strict=True)
        ]
    return titles


def _episodes(rows: list[Row], read: Sequence[Profile]) -> list[Episode]:
    away, found = [moved(rows, v) for v in range(len(read))], []
    for place, row in enumerate(rows):
        cells, first = [row.get(v) for v in range(len(read))], min(row)
        texts = [
            " ".join(one.document.originals[cell.start : cell.stop]) if cell else None
            for one, cell in zip(read, cells, strict=True)
        ]
        found.append(
            Episode(
                label(read[first].document, row[first], model.shipped().reader),
                texts,
                [[cell.start, cell.stop] if cell else None for cell in cells],
                [place in places for places in away],
            )
        )
    return found


def _closeness(pair: tuple[int, int], judged: Judgement, rows: list[Row]) -> Closeness:
    both, a, b = [row for row in rows if row.keys() >= set(pair)], judged.a, judged.b
    shares = [
        sum(one.lengths[row[v].start : row[v].stop].sum() for row in both) / one.lengths.sum()
        for v, one in zip(pair, (a, b), strict=True)
    ]
    episodes = float(np.mean(shares))
    wording = round(sum(weight * b.words.get(word, 0.0) for word, weight in a.words.items()), 6)
    return Closeness(
        *pair, (episodes + wording) / 2, episodes, wording, judged.plot.score, judged.plot.verdict
    )
