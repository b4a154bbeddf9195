"""Intervals and tests that resample whole families, since a family's queries are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from narrsim_core.settings import SEED

Interval = tuple[float, float]

ALPHA = 0.05
BOOTSTRAP = 10_000
RANDOMIZATIONS = 100_000
_CELLS_PER_BLOCK = 4_000_000


@dataclass(frozen=True)
class Difference:
    """The mean outcome of `a` less that of `b`, on the same items."""

    a: str
    b: str
    difference: float
    ci: Interval
    p: float
    p_holm: float

    @property
    def conclusive(self) -> bool:
        """Whether the interval leaves out zero and the corrected test agrees."""
        return (self.ci[0] > 0 or self.ci[1] < 0) and self.p_holm <= ALPHA

    def __str__(self) -> str:
        return f"{points(self.difference)} points (95% interval {points(self.ci[0])} to {points(self.ci[1])})"


def points(share: float) -> str:
    """A difference of shares in percentage points, with its sign."""
    return f"{100 * share:+.1f}".replace("-", "−")


def interval(
    values: np.ndarray, groups: np.ndarray | None = None, *, draws: int = BOOTSTRAP, seed: int = SEED
) -> Interval:
    """The 95% percentile bootstrap interval for the mean of `values`, drawing whole groups.

    Groups of equal total and size are interchangeable, so a resample is a multinomial draw over
    the distinct kinds. Without `groups`, every value is its own.
    """
    kinds, counts = np.unique(np.column_stack(_totals(values, groups)), axis=0, return_counts=True)
    rng, size = np.random.default_rng(seed), max(1, _CELLS_PER_BLOCK // len(kinds))
    sums = np.vstack(
        [
            rng.multinomial(counts.sum(), counts / counts.sum(), min(size, draws - done)) @ kinds
            for done in range(0, draws, size)
        ]
    )
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return float(low), float(high)


def sign_flip(
    gains: np.ndarray, groups: np.ndarray | None = None, *, draws: int = RANDOMIZATIONS, seed: int = SEED
) -> float:
    """The two-sided p-value for a mean paired gain of zero: (hits + 1) / (draws + 1).

    Each group's total gain changes sign at random; of n equal ones, Binomial(n, ½) stay positive.
    """
    totals, _ = _totals(gains, groups)
    rng, flipped = np.random.default_rng(seed), np.zeros(draws)
    for size, count in zip(*np.unique(np.abs(totals[totals != 0]), return_counts=True), strict=True):
        flipped += size * (2 * rng.binomial(count, 0.5, draws) - count)
    return float((np.sum(np.abs(flipped) >= abs(totals.sum()) - 1e-9) + 1) / (draws + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down adjustment: the running maximum of (m − i + 1) × p₍ᵢ₎, at most 1."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _totals(values: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    members = np.arange(len(values)) if groups is None else np.unique(groups, return_inverse=True)[1]
    return np.bincount(members, np.asarray(values, float)), np.bincount(members)
