"""Many graphs as one large graph, which is how the network reads them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from narrsim_core.lens.extraction import EncodedGraph
from narrsim_core.lens.graph import KINDS, edge_index


@dataclass(frozen=True)
class Batch:
    """Node features by kind, edges by type, and the graph that each node belongs to."""

    nodes: dict[str, torch.Tensor]
    edges: dict[str, torch.Tensor]
    owners: dict[str, torch.Tensor]

    @classmethod
    def from_graphs(cls, graphs: Sequence[EncodedGraph], device: torch.device) -> Batch:
        """`graphs`, laid end to end."""
        counts = {kind: np.array([len(graph.rows[kind]) for graph in graphs]) for kind in KINDS}

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(array).to(device)

        return cls(
            {kind: tensor(np.concatenate([graph.rows[kind] for graph in graphs])) for kind in KINDS},
            {name: tensor(index) for name, index in edge_index(counts).items()},
            {kind: tensor(np.repeat(np.arange(len(graphs)), counts[kind])) for kind in KINDS},
        )

    def without(self, types: Collection[str]) -> Batch:
        """This batch with no edge of these types."""
        return replace(self, edges={name: e[:, :0] if name in types else e for name, e in self.edges.items()})
