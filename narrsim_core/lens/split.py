"""A fused score as graph + text + cross, exactly."""

from dataclasses import dataclass

import numpy as np

from narrsim_core.lens.channels import Channels, weighted
from narrsim_core.settings import Settings
from narrsim_core.stories import Story


@dataclass(frozen=True)
class Split:
    """With z = g + t, z₁·z₂ = g₁·g₂ + t₁·t₂ + (g₁·t₂ + t₁·g₂); `cosine` is `total` / (|z₁||z₂|)."""

    graph: float
    text: float
    cross: float
    total: float
    cosine: float

    def rounded(self, places: int) -> "Split":
        """For display: the terms still add up to the total, and each is within one last digit."""
        scale = 10**places
        exact, total = np.array([self.graph, self.text, self.cross]) * scale, round(self.total * scale)
        terms = np.round(exact)
        if gap := total - terms.sum():  # The term that rounding moved furthest the other way gives way.
            terms[np.argmax(np.sign(gap) * (exact - terms))] += gap
        graph, text, cross = (float(term) / scale + 0.0 for term in terms)
        return Split(graph, text, cross, total / scale, round(self.cosine, places) + 0.0)


def split_pair(a: Story, b: Story, settings: Settings) -> Split:
    """LENS's score for two stories, term by term."""
    channels = Channels(settings)
    graph, text = channels.graph([a, b]), channels.text([a, b])
    terms = split_rows(graph, text, np.array([0]), np.array([1]), channels.weight)
    return Split(**{name: float(values[0]) for name, values in terms.items()})


def split_rows(
    graph: np.ndarray, text: np.ndarray, a: np.ndarray, b: np.ndarray, weight: float
) -> dict[str, np.ndarray]:
    """Each field of `Split` for the pairs of rows `a[i]` and `b[i]`."""
    g, t = weighted(graph.astype(np.float64), text.astype(np.float64), weight)
    z = g + t
    lengths, total = np.linalg.norm(z, axis=1), np.vecdot(z[a], z[b])
    return {
        "graph": np.vecdot(g[a], g[b]),
        "text": np.vecdot(t[a], t[b]),
        "cross": np.vecdot(g[a], t[b]) + np.vecdot(t[a], g[b]),
        "total": total,
        "cosine": total / np.maximum(lengths[a] * lengths[b], 1e-18),
    }
