"""The graph network: the published one, and its variants with every action and a frozen start."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Sequence
from typing import cast

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch_geometric.nn import HeteroConv, SAGEConv

from narrsim_core.errors import StorageError
from narrsim_core.lens.batch import Batch
from narrsim_core.lens.checkpoint import Checkpoint
from narrsim_core.lens.extraction import EncodedGraph
from narrsim_core.lens.graph import EDGES, EVERY_ACTION, KINDS, LAYERS
from narrsim_core.lens.inventory import entries
from narrsim_core.lens.recipes import Recipe
from narrsim_core.lens.start import FrozenStart
from narrsim_core.progress import batches

_GRAPHS_AT_ONCE = 128

# By design, no edge leads into a theme.
warnings.filterwarnings("ignore", "There exist node types", UserWarning)


def best_device() -> torch.device:
    """A GPU when there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Network(nn.Module):
    """LayerNorm and a linear map for each kind of node, residual SAGE layers, then the narrative node."""

    def __init__(self, recipe: Recipe, node_size: int) -> None:
        super().__init__()
        self.recipe = recipe
        self.edge_types = [name for name in EDGES if recipe.every_action or name != EVERY_ACTION]
        width = recipe.width
        self.inputs = nn.ModuleDict(
            {kind: nn.Sequential(nn.LayerNorm(node_size), nn.Linear(node_size, width)) for kind in KINDS}
        )
        # Only the narrative node is read, so the last layer needs no edge into any other.
        into_story = [name for name in self.edge_types if EDGES[name][1] == "narrative"]
        self.layers = nn.ModuleList(
            HeteroConv({_triplet(name): SAGEConv(width, width) for name in names}, aggr="sum")
            for names in [*[self.edge_types] * (recipe.layers - 1), into_story]
        )
        themes = len(entries("themes"))
        self.start = FrozenStart(recipe.start, node_size, recipe.output, themes) if recipe.start else None
        self.head = nn.Linear(width, self.start.size if self.start else recipe.output, bias=not self.start)
        if self.start:
            nn.init.zeros_(self.head.weight)

    @classmethod
    def from_checkpoint(cls, checkpoint: Checkpoint) -> Network:
        """A fresh copy of a trained network, on the processor."""
        network = cls(checkpoint.card.recipe, checkpoint.card.node_size)
        try:
            network.load_state_dict({name: torch.tensor(w) for name, w in checkpoint.weights.items()})
        except RuntimeError as error:
            raise StorageError(
                f"The weights of the checkpoint “{checkpoint.name}” do not match its card. Train it again."
            ) from error
        return network

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return self.head.weight.device

    def forward(self, batch: Batch, dropout: torch.Generator | None = None) -> torch.Tensor:
        """A unit row for each graph. Dropout applies only when given a source of randomness."""
        return self.with_start(batch, dropout)[0]

    def with_start(
        self, batch: Batch, dropout: torch.Generator | None = None
    ) -> tuple[torch.Tensor, torch.Tensor | None]:
        """The same rows, and those of the frozen start if there is one."""
        hidden = {kind: self.inputs[kind](batch.nodes[kind]) for kind in KINDS}
        edges = {_triplet(name): batch.edges[name] for name in self.edge_types}
        for layer in self.layers:
            for kind, message in layer(hidden, edges).items():
                hidden[kind] = hidden[kind] + self._drop(message.relu(), dropout)
        if self.start is None:
            return functional.normalize(self.head(hidden["narrative"])), None
        start = self.start(batch)
        return functional.normalize(start + self.head(functional.normalize(hidden["narrative"]))), start

    @torch.no_grad()
    def embed(self, graphs: Sequence[EncodedGraph], without: Collection[str] = ()) -> np.ndarray:
        """A unit row for each graph, less the edge types in `without`; `LAYERS` leaves a frozen start."""
        read = self.start if self.start and LAYERS in without else self
        rows = [
            read(Batch.from_graphs(graphs[part], self.device).without(without)).cpu()
            for part in batches(len(graphs), _GRAPHS_AT_ONCE, "Embedding graphs")
        ]
        return torch.cat(rows).numpy()

    def weights(self) -> dict[str, np.ndarray]:
        """A copy of the weights, as a checkpoint holds them."""
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def weight_norms(self) -> dict[str, float]:
        """For each edge type, the Frobenius norm of its message weights over all layers."""
        squares = dict.fromkeys(self.edge_types, 0.0)
        for layer in self.layers:
            for (_, name, _), conv in cast(HeteroConv, layer).convs.items():
                squares[name] += float(conv.lin_l.weight.detach().square().sum())
        return {name: square**0.5 for name, square in squares.items()}

    def _drop(self, values: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
        if generator is None:
            return values
        keep = 1 - self.recipe.dropout
        return values * (torch.rand(values.shape, generator=generator, device=values.device) < keep) / keep


def _triplet(name: str) -> tuple[str, str, str]:
    return EDGES[name][0], name, EDGES[name][1]
