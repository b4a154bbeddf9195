"""What a score means: where it stands among those of unrelated pairs."""

import numpy as np
from numpy.typing import ArrayLike

_FENCE = 6  # Times the gap from the median to the 80th percentile: hardly an unrelated pair is beyond.


class Scale:
    """The scores of unrelated stories, passages, characters or search hits."""

    def __init__(self, scores: ArrayLike) -> None:
        self.scores = np.asarray(scores, float).ravel()

    def percentile(self, score: float) -> float:
        """The share that score lower."""
        return float(np.mean(self.scores < score - 1e-9))

    def quantile(self, share: float) -> float:
        """The score that `share` of them stay under."""
        return float(np.quantile(self.scores, share))

    def spread(self) -> tuple[float, float]:
        """The mean and the standard deviation; 0 and 1 if the scores do not vary."""
        varies = len(self.scores) and self.scores.std() > 1e-6
        return (float(self.scores.mean()), float(self.scores.std())) if varies else (0.0, 1.0)

    def without_outliers(self) -> "Scale":
        """For pairs with no labels, whose retellings would otherwise fill the top."""
        middle, high = self.quantile(0.5), self.quantile(0.8)
        return Scale(self.scores[self.scores <= middle + _FENCE * (high - middle)]) if high > middle else self


def percent(share: float) -> str:
    """A percentile for a reader: rounded down, and with a decimal near the top, where it matters."""
    if share >= 0.999:
        return "99.9%"
    return f"{int(share * 1000 + 1e-6) / 10:.1f}%" if share >= 0.95 else f"{int(share * 100 + 1e-6)}%"
