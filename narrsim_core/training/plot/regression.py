"""Fitting `Routes` to labelled examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from narrsim_core.plot.model import Measures, Routes, chance
from narrsim_core.settings import SEED

_DECAY = 1e-4
_STARTS = 3


@dataclass(frozen=True)
class Examples:
    """Each example's measures, its answer, its weight, its set, and the two families that it draws on."""

    measures: Measures
    answers: np.ndarray
    weights: np.ndarray
    sets: np.ndarray
    families: np.ndarray

    @classmethod
    def of(cls, measures: Measures, answers: np.ndarray, weight: float, name: str, family: str) -> Examples:
        """The cells of one pair's tables."""
        flat, count = {key: table.ravel() for key, table in measures.items()}, answers.size
        return cls(
            flat, answers.ravel(), np.full(count, weight), np.full(count, name), np.full((count, 2), family)
        )

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        """All of `parts` as one."""
        measures = {
            name: np.concatenate([part.measures[name] for part in parts]) for name in parts[0].measures
        }
        rest = ("answers", "weights", "sets", "families")
        return cls(measures, *(np.concatenate([getattr(part, name) for part in parts]) for name in rest))

    def __getitem__(self, chosen: np.ndarray) -> Examples:
        measures = {name: values[chosen] for name, values in self.measures.items()}
        return Examples(
            measures, *(a[chosen] for a in (self.answers, self.weights, self.sets, self.families))
        )


def fit_routes(examples: Examples, routes: int = 1, rising: Sequence[str] = (), shift: float = 0.0) -> Routes:
    """The weighted maximum-likelihood fit, with `shift` added to its log odds.

    The first route never falls as a measure in `rising` grows, so a copy is never less alike than a version.
    """
    names = list(examples.measures)
    table = np.column_stack([examples.measures[name] for name in names]).astype(float)
    centre, scale = table.mean(axis=0), table.std(axis=0) + 1e-9
    table = np.column_stack([(table - centre) / scale, np.ones(len(table))])
    answers, shares = examples.answers, examples.weights / examples.weights.sum()

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, routes)
        each = weights.T @ table.T
        odds = np.exp(each - each.max(axis=0))
        total = each.max(axis=0) + np.log(odds.sum(axis=0))
        slope = ((shares * (chance(total) - answers) * odds / odds.sum(axis=0)) @ table).T
        slope[:-1] += 2 * _DECAY * weights[:-1]
        error = shares @ (np.logaddexp(0, total) - answers * total)
        return error + _DECAY * np.sum(weights[:-1] ** 2), slope.ravel()

    bounds = [
        (0 if name in rising and not route else None, None)
        for name in [*names, ""]
        for route in range(routes)
    ]
    starts = np.random.default_rng(SEED).normal(0, 0.3, (_STARTS if routes > 1 else 1, len(bounds)))
    fits = (minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7) for start in starts)
    best = min(fits, key=lambda fit: fit.fun).x.reshape(-1, routes)
    weights = best[:-1] / scale[:, None]
    biases = best[-1] - centre @ weights + shift
    return Routes(dict(zip(names, weights.round(4).tolist(), strict=True)), biases.round(4).tolist())
