"""A study's P@1 within each value of a column."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from narrsim_core.stats.resampling import Interval, interval
from narrsim_core.stories import Corpus, fold
from narrsim_core.tasks.study.design import Design, Queries
from narrsim_core.tasks.study.ranking import Ranking


@dataclass(frozen=True)
class Slice:
    """One method on the test queries that share a value. One family gives no interval."""

    column: str
    value: str
    method: str
    correct: int
    queries: int
    families: int
    p_at_1: float
    p_at_1_ci: Interval | None


def slice_by(
    corpus: Corpus,
    column: str,
    queries: Queries,
    groups: np.ndarray,
    rankings: dict[str, Ranking],
    design: Design,
) -> list[Slice]:
    """The largest slice first. Every story stays a candidate, and values match whatever their case."""
    cells, rows = corpus.column(column), defaultdict(list)
    for row, place in enumerate(queries.test):
        rows[fold(cells[place])].append(row)
    found = []
    for chosen in sorted(rows.values(), key=len, reverse=True):
        value, families = cells[queries.test[chosen[0]]], len(set(groups[chosen]))
        for method, ranking in rankings.items():
            hits = ranking.hits[chosen]
            ci = (
                interval(hits, groups[chosen], draws=design.bootstrap, seed=design.seed)
                if families > 1
                else None
            )
            found.append(
                Slice(column, value, method, int(hits.sum()), len(hits), families, float(hits.mean()), ci)
            )
    return found
