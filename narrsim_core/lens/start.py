"""The frozen start: a graph vector that is useful before any gradient step."""

from collections.abc import Mapping

import torch
from torch import nn
from torch.nn import functional
from torch_geometric.utils import scatter

from narrsim_core.lens.batch import Batch
from narrsim_core.lens.graph import EDGES

_RANK = 160
_POWER = 4  # Of the profile's mean: one node that fits a theme closely outweighs many that fit loosely.


class FrozenStart(nn.Module):
    """One block for each edge type into the narrative node, so that like is compared with like.

    Half of a block is the centred mean of the type's source nodes, along the directions in which
    abstract themes differ. The other half is their profile: how strongly they suggest each theme.
    Blocks are scaled to their share of the cosine, and fill the output from its end, which keeps
    them clear of a short text vector.
    """

    themes: torch.Tensor
    axes: torch.Tensor
    centres: torch.Tensor
    usual: torch.Tensor
    spread: torch.Tensor

    def __init__(self, shares: Mapping[str, float], node_size: int, output: int, themes: int) -> None:
        super().__init__()
        self.shares = dict(shares)
        rank = min(_RANK, node_size)
        self.size = max(output, node_size + len(shares) * (rank + themes))
        self.register_buffer("themes", torch.zeros(themes, node_size))
        self.register_buffer("axes", torch.zeros(node_size, rank))
        self.register_buffer("centres", torch.zeros(len(shares), node_size))
        self.register_buffer("usual", torch.zeros(len(shares), themes))
        self.register_buffer("spread", torch.ones(len(shares), themes))

    def fit(self, batch: Batch, themes: torch.Tensor) -> None:
        """Take the axes from the `themes` vectors, and what is usual from the training graphs."""
        self.themes.copy_(functional.normalize(themes - themes.mean(dim=0)))
        variances, axes = torch.linalg.eigh(torch.cov(themes.T.double()))
        scales = (variances / (variances + variances.mean())).clamp(min=0).sqrt()
        self.axes.copy_((axes * scales)[:, -self.axes.shape[1] :])
        for place, name in enumerate(self.shares):
            rows, graphs = _sources(batch, name)
            self.centres[place] = _mean(batch, rows, graphs).mean(dim=0)
            profiles = self._profile(batch, rows - self.centres[place], graphs)
            self.usual[place] = profiles.mean(dim=0)
            self.spread[place] = profiles.std(dim=0, correction=0) + 0.01

    def forward(self, batch: Batch) -> torch.Tensor:
        """A unit row for each graph. A graph with no edge of a type has zeros in that block."""
        blocks = []
        for place, (name, share) in enumerate(self.shares.items()):
            rows, graphs = _sources(batch, name)
            rows = rows - self.centres[place]
            mean = functional.normalize(_mean(batch, rows, graphs) @ self.axes)
            profile = (self._profile(batch, rows, graphs) - self.usual[place]) / self.spread[place]
            present = mean.any(dim=1, keepdim=True)
            blocks += [share**0.5 * mean, share**0.5 * present * functional.normalize(profile)]
        joined = functional.normalize(torch.cat(blocks, dim=1))
        return functional.pad(joined, (self.size - joined.shape[1], 0))

    def _profile(self, batch: Batch, rows: torch.Tensor, graphs: torch.Tensor) -> torch.Tensor:
        return _mean(batch, (rows @ self.themes.T).relu() ** _POWER, graphs) ** (1 / _POWER)


def _sources(batch: Batch, name: str) -> tuple[torch.Tensor, torch.Tensor]:
    sources, graphs = batch.edges[name]
    return batch.nodes[EDGES[name][0]][sources], graphs


def _mean(batch: Batch, rows: torch.Tensor, graphs: torch.Tensor) -> torch.Tensor:
    return scatter(rows, graphs, dim=0, dim_size=len(batch.nodes["narrative"]), reduce="mean")
