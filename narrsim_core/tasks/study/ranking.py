"""Where one method ranks each query's first relative. This is the costly part of a study."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from narrsim_core.index.index import Index, blocks
from narrsim_core.index.space import Space
from narrsim_core.methods.base import Blend, Method
from narrsim_core.stats.metrics import hit_at, locate, reciprocal_rank
from narrsim_core.tasks.study.design import Queries


@dataclass(frozen=True)
class Tuning:
    """A blend's last weight, with the (weight, P@1, MRR) on development queries that chose it."""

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


def rank(space: Space, method: Method, queries: Queries) -> Ranking:
    """One method's ranking, from the disk cache when it has been computed before."""
    asked = queries.dev.tolist(), queries.test.tolist()
    stored = space.result("rankings", lambda: _rank(space, method, queries), asked, method=method)
    ranks, top, match = np.array(stored["found"]).T
    return Ranking(ranks, top, match, stored["backends"], stored["tuning"] and Tuning(*stored["tuning"]))


def candidates(index: Index, asked: np.ndarray, weight: float | None = None) -> np.ndarray:
    """What the corpus is ranked by for its own stories at `asked`; `weight` is a `Tuning`'s."""
    if weight is None:
        return index.candidates([index.texts.stories[place] for place in asked])
    return _weighted(index, asked, [weight])[0]


def _rank(space: Space, method: Method, queries: Queries) -> dict[str, object]:
    index, size = space.texts.index(method), len(space.corpus)
    tuning = _tune(space, index, method, queries.dev) if isinstance(method, Blend) and method.grid else None
    parts = (queries.test[part] for part in blocks(len(queries.test), size))
    weight = tuning.weight if tuning else None
    found = np.vstack([locate(candidates(index, asked, weight), asked, space.groups) for asked in parts])
    return {
        "found": found.tolist(),
        "backends": method.backends(),
        "tuning": tuning and [tuning.weight, tuning.curve],
    }


def _tune(space: Space, index: Index, blend: Blend, dev: np.ndarray) -> Tuning:
    """The weight with the best development P@1; MRR breaks ties, and then the smaller weight."""
    if not len(dev):
        return Tuning([*blend.weights.values()][-1], [])
    found = [
        [
            locate(scores, dev[part], space.groups)[:, 0]
            for scores in _weighted(index, dev[part], [*blend.grid])
        ]
        for part in blocks(len(dev), len(space.corpus))
    ]
    ranks = np.concatenate(found, axis=1)
    curve = np.column_stack(
        [blend.grid, hit_at(ranks, 1).mean(axis=1), reciprocal_rank(ranks).mean(axis=1)]
    ).tolist()
    return Tuning(max(curve, key=lambda point: point[1:])[0], curve)


def _weighted(index: Index, asked: np.ndarray, weights: list[float]) -> list[np.ndarray]:
    blend = cast(Blend, index.method)
    *fixed, last = blend.shares(index.features[asked], index.features)
    return [sum(fixed) + weight / [*blend.weights.values()][-1] * last for weight in weights]
