"""A fused score as graph + text + cross, exactly."""

from dataclasses import dataclass

import numpy as np

from narrsim_core.lens.channels import Channels, fuse, padded
from narrsim_core.settings import Settings
from narrsim_core.stories import Story


@dataclass(frozen=True)
class Split:
    """z₁·z₂ = ¼ ĝ₁·ĝ₂ + ¼ t̂₁·t̂₂ + ¼ (ĝ₁·t̂₂ + t̂₁·ĝ₂); `cosine` is `total` / (|z₁||z₂|)."""

    graph: float
    text: float
    cross: float
    total: float
    cosine: float


def split_pair(a: Story, b: Story, settings: Settings) -> Split:
    """LENS's score for two stories, term by term."""
    channels = Channels(settings)
    terms = split_rows(channels.graph([a, b]), channels.text([a, b]), np.array([0]), np.array([1]))
    return Split(**{name: float(values[0]) for name, values in terms.items()})


def split_rows(graph: np.ndarray, text: np.ndarray, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    """Each field of `Split` for the pairs of rows `a[i]` and `b[i]`."""
    g, t = padded(graph.astype(np.float64), text.astype(np.float64))
    z = fuse(g, t)
    lengths, total = np.linalg.norm(z, axis=1), np.vecdot(z[a], z[b])
    return {
        "graph": np.vecdot(g[a], g[b]) / 4,
        "text": np.vecdot(t[a], t[b]) / 4,
        "cross": (np.vecdot(g[a], t[b]) + np.vecdot(t[a], g[b])) / 4,
        "total": total,
        "cosine": total / np.maximum(lengths[a] * lengths[b], 1e-18),
    }
