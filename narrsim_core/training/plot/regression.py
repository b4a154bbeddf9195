"""Fitting `Routes` to labelled examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from narrsim_core.plot.model import Measures, Routes, chance
from narrsim_core.settings import SEED

_STARTS = 10
_STEPS = 300


@dataclass(frozen=True)
class Examples:
    """Each example's measures, its answer and its weight."""

    measures: Measures
    answers: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, measures: Measures, answers: np.ndarray, weight: float | np.ndarray) -> Examples:
        """The cells of one pair's tables."""
        flat = {name: table.ravel() for name, table in measures.items()}
        return cls(flat, answers.ravel(), np.full(answers.shape, weight).ravel())

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        """All of `parts` as one."""
        measures = {name: np.concatenate([p.measures[name] for p in parts]) for name in parts[0].measures}
        return cls(
            measures, np.concatenate([p.answers for p in parts]), np.concatenate([p.weights for p in parts])
        )


def fit_routes(
    examples: Examples, routes: int = 0, rising: Sequence[str] = (), shift: float = 0.0, decay: float = 1e-4
) -> Routes:
    """The weighted maximum-likelihood fit, with `shift` added to its log odds.

    With `routes`, it is the mean of several fits from random starts. The regression's weight for a measure
    in `rising` is never negative.
    """
    names = list(examples.measures)
    table = np.column_stack([examples.measures[name] for name in names]).astype(float)
    centre, scale = table.mean(axis=0), table.std(axis=0) + 1e-9
    table = np.column_stack([(table - centre) / scale, np.ones(len(table))]).astype(np.float32)
    answers, shares = examples.answers, (examples.weights / examples.weights.sum()).astype(np.float32)
    size = table.shape[1] * (1 + routes)
    decays = np.where(np.arange(size + routes) == size - routes - 1, 0, decay)  # The intercept is free.

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, outputs = np.split(flat.astype(np.float32), [size])
        sums = weights.reshape(-1, 1 + routes).T @ table.T
        hidden = np.tanh(sums[1:])
        total = sums[0] + outputs @ hidden
        errors = shares * (chance(total) - answers)
        inner = np.vstack([errors, errors * outputs[:, None] * (1 - hidden**2)])
        slope = np.concatenate([(inner @ table).T.ravel(), hidden @ errors])
        error = shares @ (np.logaddexp(0, total) - answers * total).astype(float)
        return error + decays @ flat**2, slope + 2 * decays * flat

    bounds = [
        (0 if name in rising and not k else None, None) for name in [*names, ""] for k in range(1 + routes)
    ]
    bounds += [(None, None)] * routes
    starts = np.random.default_rng(SEED).normal(0, 0.2, (_STARTS if routes else 1, len(bounds)))
    options = {
        "jac": True,
        "method": "L-BFGS-B",
        "bounds": bounds,
        "options": {"maxiter": _STEPS},
        "tol": 1e-7,
    }
    fits = np.array([minimize(loss, start, **options).x for start in starts])
    each = fits[:, :size].reshape(len(fits), -1, 1 + routes)
    joined = np.column_stack([each[..., 0].mean(axis=0), *each[..., 1:]])
    weights = joined[:-1] / scale[:, None]
    biases = joined[-1] - centre @ weights
    biases[0] += shift
    rounded = [part.round(4).tolist() for part in (weights, biases, fits[:, size:].ravel() / len(fits))]
    return Routes(dict(zip(names, rounded[0], strict=True)), *rounded[1:])
