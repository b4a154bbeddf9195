"""Where one method ranks each query's first relative. This is the costly part of a study."""

import json
from dataclasses import dataclass

import numpy as np

from narrsim_core.methods import Spec
from narrsim_core.methods.base import blocks
from narrsim_core.methods.space import Space
from narrsim_core.stats.metrics import hit_at, locate, reciprocal_rank
from narrsim_core.tasks.study.design import Queries


@dataclass(frozen=True)
class Tuning:
    """`hybrid`'s weight, with the (weight, P@1, MRR) on development queries that chose it."""

    weight: float
    curve: list[list[float]]


@dataclass(frozen=True)
class Ranking:
    """For each test query: its first relative's rank, its top hit, and that relative."""

    ranks: np.ndarray
    top: np.ndarray
    match: np.ndarray
    backends: dict[str, str]
    tuning: Tuning | None = None

    @property
    def hits(self) -> np.ndarray:
        """1 where the top hit is a relative."""
        return hit_at(self.ranks, 1)


def rank(space: Space, spec: Spec, queries: Queries) -> Ranking:
    """One method's ranking, from the disk cache when it has been computed before."""
    asked = json.dumps([queries.dev.tolist(), queries.test.tolist()])
    acts = space.settings.acts if spec.group == "lexical" else None
    stored = space.cache("rankings").json(
        space.key(spec.group, spec, acts, asked), lambda: _rank(space, spec, queries)
    )
    ranks, top, match = np.array(stored["found"]).T
    return Ranking(ranks, top, match, stored["backends"], stored["tuning"] and Tuning(*stored["tuning"]))


def _rank(space: Space, spec: Spec, queries: Queries) -> dict[str, object]:
    scorer, tuning = space.scorer(spec), None
    if spec.method == "hybrid":
        tuning = _tune(space, spec, queries.dev)
        found = _weighted(space, spec, queries.test, [tuning.weight])[0]
    else:
        parts = (queries.test[part] for part in blocks(len(queries.test), len(space.corpus)))
        found = np.vstack(
            [locate(scorer.candidates(scorer.index[asked]), asked, space.groups) for asked in parts]
        )
    return {
        "found": found.tolist(),
        "backends": scorer.backends(),
        "tuning": tuning and [tuning.weight, tuning.curve],
    }


def _tune(space: Space, spec: Spec, dev: np.ndarray) -> Tuning:
    """The weight with the best development P@1; MRR breaks ties, and then the smaller weight."""
    from narrsim_core.methods.hybrid import DEFAULT_WEIGHT, WEIGHTS

    if not len(dev):
        return Tuning(DEFAULT_WEIGHT, [])
    ranks = _weighted(space, spec, dev, list(WEIGHTS))[:, :, 0]
    curve = np.column_stack(
        [WEIGHTS, hit_at(ranks, 1).mean(axis=1), reciprocal_rank(ranks).mean(axis=1)]
    ).tolist()
    return Tuning(max(curve, key=lambda point: point[1:])[0], curve)


def _weighted(space: Space, spec: Spec, asked: np.ndarray, weights: list[float]) -> np.ndarray:
    from narrsim_core.methods.hybrid import Hybrid

    scorer, found = space.fitted(Hybrid, spec.mask), []
    for part in blocks(len(asked), len(space.corpus)):
        baseline, residual = scorer.terms(scorer.index[asked[part]], scorer.index)
        found.append([locate(baseline + weight * residual, asked[part], space.groups) for weight in weights])
    return np.concatenate(found, axis=1)
