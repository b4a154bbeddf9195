"""A retrieval study: given a story, does a method rank a relative first, and how sure are we?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from narrsim_core.index.index import blocks
from narrsim_core.index.space import Space
from narrsim_core.methods import Methods, parse_methods
from narrsim_core.methods.base import Method
from narrsim_core.settings import ACTS, SEED, Settings
from narrsim_core.stats.metrics import hit_at, reciprocal_rank
from narrsim_core.stats.resampling import Difference, Interval, holm, interval, sign_flip
from narrsim_core.stories import Corpus
from narrsim_core.tasks.study import checks
from narrsim_core.tasks.study import published as pilot
from narrsim_core.tasks.study.design import Design, Queries, split_queries
from narrsim_core.tasks.study.plans import pilot_methods, planned_pairs
from narrsim_core.tasks.study.ranking import Ranking, candidates, rank
from narrsim_core.tasks.study.slices import Slice, slice_by
from narrsim_core.text.masks import check_mask

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Result:
    """One method on the test queries. Released predictions have P@1 only."""

    correct: int
    queries: int
    p_at_1: float
    p_at_1_ci: Interval
    mrr: float | None = None
    mrr_ci: Interval | None = None
    hit_at_5: float | None = None
    hit_at_5_ci: Interval | None = None


@dataclass(frozen=True, repr=False)
class Study:
    """Results by method, the planned comparisons, and all that is needed to repeat them."""

    space: Space
    design: Design
    queries: Queries
    groups: np.ndarray
    methods: dict[str, Method]
    rankings: dict[str, Ranking]
    results: dict[str, Result]
    comparisons: list[Difference]
    checks: dict[str, int]
    warnings: list[str]
    slices: list[Slice]

    @property
    def corpus(self) -> Corpus:
        return self.space.corpus

    @property
    def settings(self) -> Settings:
        return self.space.settings

    def orders(self, name: str) -> Iterator[np.ndarray]:
        """For each test query, the places of all other stories as that method ranks them."""
        index, tuning = self.space.texts.index(self.methods[name]), self.rankings[name].tuning
        for part in blocks(len(self.queries.test), len(self.corpus)):
            asked = self.queries.test[part]
            for query, scores in zip(
                asked, candidates(index, asked, tuning.weight if tuning else None), strict=True
            ):
                order = np.argsort(-scores, kind="stable")
                yield order[order != query]

    def to_frame(self) -> DataFrame:
        """A row for each method."""
        from pandas import DataFrame

        return DataFrame(map(asdict, self.results.values()), list(self.results)).rename_axis("method")

    def ranks(self) -> DataFrame:
        """The rank of each query's first relative, with a column for each method that ranks them all."""
        from pandas import DataFrame

        ranks = {name: found.ranks for name, found in self.rankings.items() if self.results[name].mrr}
        return DataFrame(ranks, [self.corpus.stories[place].id for place in self.queries.test]).rename_axis(
            "id"
        )

    def difference(self, a: str, b: str) -> Difference:
        """Any two of the study's methods against each other; Holm applies to planned pairs only."""
        for planned in self.comparisons:
            if (planned.a, planned.b) == (a, b):
                return planned
        gains, design = self.rankings[a].hits - self.rankings[b].hits, self.design
        p, low, high = self.space.result(
            "intervals",
            lambda: [
                sign_flip(gains, self.groups, draws=design.randomizations, seed=design.seed),
                *interval(gains, self.groups, draws=design.bootstrap, seed=design.seed),
            ],
            *("difference", gains.tolist(), design),
        )
        return Difference(a, b, float(gains.mean()), (low, high), p, p)

    @property
    def published(self) -> dict[str, pilot.Row]:
        """The pilot's figures, if they were measured on these queries with these settings."""
        shape = (len(self.corpus), len(self.queries.test), self.design.seed, self.settings.acts)
        same = self.corpus.queries is not None and shape == (pilot.STORIES, pilot.TEST_QUERIES, SEED, 3)
        return pilot.RESULTS if same else {}

    @property
    def published_comparisons(self) -> dict[tuple[str, str], pilot.Difference]:
        """The pilot's comparisons, on the same condition."""
        return pilot.COMPARISONS if self.published else {}

    @property
    def backends(self) -> dict[str, str]:
        """The models that ran, by role."""
        return {role: name for ranking in self.rankings.values() for role, name in ranking.backends.items()}

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim study --json` prints."""
        return {
            "corpus": {
                "name": self.corpus.name,
                "stories": len(self.corpus),
                "families": len(self.corpus.families),
            },
            "queries": {"dev": len(self.queries.dev), "test": len(self.queries.test)},
            "results": {name: asdict(result) for name, result in self.results.items()},
            "comparisons": [asdict(comparison) for comparison in self.comparisons],
            "hybrid_weights": {
                name: found.tuning.weight for name, found in self.rankings.items() if found.tuning
            },
            "slices": list(map(asdict, self.slices)),
            "backends": self.backends,
            "checks": self.checks,
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {result.p_at_1:.1%}" for name, result in self.results.items())
        return f"<Study of {self.corpus.name}: {scores}>"


def run_study(
    space: Space, methods: Methods | None = None, design: Design | None = None, by: str | None = None
) -> Study:
    """Rank, score and compare `methods`: by default, the pilot's table. `by` is a column to slice by."""
    corpus, design = space.corpus, design or Design()
    by = by and corpus.column_name(by)
    chosen = parse_methods(
        pilot_methods(corpus, design.split) if methods is None else methods, space.settings
    )
    for method in chosen.values():
        check_mask(method.mask, annotated=corpus.annotated)
        method.prepare_study(corpus)
    queries = split_queries(corpus, design)
    groups = space.groups[queries.test]
    rankings = {name: rank(space, method, queries) for name, method in chosen.items()}
    results = {
        name: _result(space, found.ranks, groups, design, ranked=not chosen[name].top_only)
        for name, found in rankings.items()
    }
    counts, warnings = space.result(
        "checks",
        lambda: (found := checks.data_checks(corpus, queries), checks.warnings(corpus, found)),
        design,
    )
    slices = slice_by(corpus, by, queries, groups, rankings, design) if by else []
    study = Study(space, design, queries, groups, chosen, rankings, results, [], counts, warnings, slices)
    tested = [study.difference(a, b) for a, b in planned_pairs(corpus, chosen, design.split)]
    adjusted = zip(tested, holm([pair.p for pair in tested]), strict=True)
    return replace(study, comparisons=[replace(pair, p_holm=p) for pair, p in adjusted])


def sweep_acts(space: Space, masks: Iterable[str], design: Design) -> dict[str, dict[int, Difference]]:
    """What position adds (`three-act` − `orderless`) for each mask and number of acts."""
    pairs = {mask: [f"three-act:{mask}", f"orderless:{mask}"] for mask in masks}
    return {
        mask: {
            acts: run_study(
                Space(space.corpus, replace(space.settings, acts=acts)), pair, design
            ).comparisons[0]
            for acts in ACTS
        }
        for mask, pair in pairs.items()
    }


def _result(space: Space, ranks: np.ndarray, groups: np.ndarray, design: Design, *, ranked: bool) -> Result:
    hits = hit_at(ranks, 1)
    metrics = [hits, reciprocal_rank(ranks), hit_at(ranks, 5)] if ranked else [hits]
    intervals = space.result(
        "intervals",
        lambda: [interval(values, groups, draws=design.bootstrap, seed=design.seed) for values in metrics],
        *(ranks.tolist(), design, ranked),
    )
    figures: list[Any] = []
    for values, ends in zip(metrics, intervals, strict=True):
        figures += [float(values.mean()), tuple(ends)]
    return Result(int(hits.sum()), len(ranks), *figures)
