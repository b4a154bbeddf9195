"""The diagnostics that LENS's authors published, computed on our model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.lens.channels import padded
from narrsim_core.lens.graph import EDGES
from narrsim_core.lens.influence import angles

# Each diagnostic's wording, its format, and its published value (Krishnan and Deshpande).
PUBLISHED = {
    "mean_graph": ("Mean graph term", "z.3f", 0.223),
    "mean_text": ("Mean text term", "z.3f", 0.133),
    "mean_cross": ("Mean cross term", "z.4f", 0.0015),
    "cross_sd": ("Standard deviation of the cross term", ".4f", 0.005),
    "r_squared": ("R² of graph + text + cross for the total", ".3f", 1.0),
    "principal_angle": ("Angle between the channels' first components (°)", ".1f", 85.4),
    "story_angle": ("Mean angle between a story's two vectors (°)", ".1f", 89.8),
    "graph_first_component": ("Graph variance in one component", ".1%", 0.969),
    "text_components": ("Text components for 95% of the variance", ".0f", 439),
    "sign_agreement": ("Channels agree on a margin's sign", ".1%", 0.898),
    "led_by_graph": ("Decisions led by the graph margin", ".1%", 327 / 400),
    "led_by_text": ("Decisions led by the text margin", ".1%", 73 / 400),
    "action_norm": ("Weight norm into the narrative node: action", ".1f", 71.2),
    "outcome_norm": ("Weight norm into the narrative node: outcome", ".1f", 69.8),
    "theme_norm": ("Weight norm into the narrative node: theme", ".1f", 67.1),
}
_MOST_STORIES = 1500  # For principal components.


@dataclass(frozen=True)
class Spectrum:
    """The first principal axis of some vectors, and each component's share of their variance."""

    axis: np.ndarray
    shares: np.ndarray


def spectrum(rows: np.ndarray) -> Spectrum:
    """From the Gram matrix of at most `_MOST_STORIES` evenly spaced rows."""
    sample = rows[:: -(-len(rows) // _MOST_STORIES)].astype(np.float64)
    centred = sample - sample.mean(axis=0)
    variances, loadings = np.linalg.eigh(centred @ centred.T)
    variances = np.maximum(variances[::-1], 0)
    return Spectrum(unit(loadings[:, -1] @ centred), variances / max(variances.sum(), 1e-30))


def diagnose(
    graph: np.ndarray,
    text: np.ndarray,
    with_a: Mapping[str, np.ndarray],
    with_b: Mapping[str, np.ndarray],
    weight_norms: Mapping[str, float],
) -> dict[str, float]:
    """A value for each key of `PUBLISHED`, from the stories' vectors and each anchor's two splits."""
    terms = {name: np.concatenate([with_a[name], with_b[name]]) for name in with_a}
    graph_margin, text_margin = (with_a[name] - with_b[name] for name in ("graph", "text"))
    unexplained = terms["total"] - terms["graph"] - terms["text"] - terms["cross"]
    g, t = padded(graph, text)
    of_graph, of_text = spectrum(g), spectrum(t)
    led = np.mean(np.abs(graph_margin) > np.abs(text_margin))
    values = {
        "mean_graph": terms["graph"].mean(),
        "mean_text": terms["text"].mean(),
        "mean_cross": terms["cross"].mean(),
        "cross_sd": terms["cross"].std(),
        "r_squared": 1 - np.mean(unexplained**2) / max(terms["total"].var(), 1e-18),
        "principal_angle": np.degrees(np.arccos(min(abs(of_graph.axis @ of_text.axis), 1))),
        "story_angle": angles(g, t).mean(),
        "graph_first_component": of_graph.shares[0],
        "text_components": min(np.searchsorted(of_text.shares.cumsum(), 0.95) + 1, len(of_text.shares)),
        "sign_agreement": np.mean(np.sign(graph_margin) == np.sign(text_margin)),
        "led_by_graph": led,
        "led_by_text": 1 - led,
    }
    for kind in ("action", "outcome", "theme"):
        norms = [norm for name, norm in weight_norms.items() if EDGES[name] == (kind, "narrative")]
        values[f"{kind}_norm"] = np.linalg.norm(norms)
    return {name: float(value) for name, value in values.items()}
