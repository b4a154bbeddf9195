"""How much each node moves a story's graph vector."""

import numpy as np

from narrsim_core.lens.channels import Channels
from narrsim_core.lens.extraction import EncodedGraph
from narrsim_core.lens.graph import KINDS


def influence(channels: Channels, graph: EncodedGraph) -> np.ndarray:
    """For each node, in graph order, the angle in degrees by which the vector turns without it.

    A removed action's neighbours are joined. The narrative node must stay, so it is blanked instead.
    """
    variants = [graph]
    for kind in KINDS:
        rows = graph.rows[kind]
        for place in range(len(rows)):
            rest = 0 * rows if kind == "narrative" else np.delete(rows, place, axis=0)
            variants.append(EncodedGraph({**graph.rows, kind: rest}, graph.encoder))
    vectors = channels.embed(variants)
    return angles(vectors[1:], vectors[0])


def angles(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Degrees between unit rows, from their chord, which stays exact where a cosine rounds to 1."""
    return np.degrees(2 * np.arcsin(np.minimum(np.linalg.norm(a - b, axis=1) / 2, 1)))
