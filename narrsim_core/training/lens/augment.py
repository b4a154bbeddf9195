"""The seven published augmentations. Each graph of a batch draws one to three of them."""

from collections.abc import Callable
from dataclasses import replace

import torch

from narrsim_core.lens.batch import Batch
from narrsim_core.lens.graph import EDGES

# A batch, which of its graphs to change, and the source of randomness.
Augmentation = Callable[[Batch, torch.Tensor, torch.Generator], Batch]


def augment(batch: Batch, random: torch.Generator) -> Batch:
    """A disturbed copy of `batch`."""
    graphs = len(batch.nodes["narrative"])
    ranks = _uniform(random, graphs, len(AUGMENTATIONS)).argsort(dim=1)
    chosen = ranks < 1 + (3 * _uniform(random, graphs, 1)).long()
    for change, column in zip(AUGMENTATIONS, chosen.T, strict=True):
        batch = change(batch, column, random)
    return batch


def drop_edges(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """Remove each edge with probability 0.25."""
    edges = {}
    for name, index in batch.edges.items():
        exposed = chosen[batch.owners[EDGES[name][0]][index[0]]]
        edges[name] = index[:, ~exposed | (_uniform(random, len(exposed)) >= 0.25)]
    return replace(batch, edges=edges)


def add_noise(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """Add Gaussian noise of 0.1 times each node's own spread."""

    def noisy(rows: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
        noise = torch.randn(rows.shape, generator=random, device=rows.device)
        return rows + 0.1 * rows.square().mean(dim=1, keepdim=True).sqrt() * noise

    return _change_rows(batch, chosen, noisy)


def mask_features(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """Zero a fifth of the dimensions, the same ones in every node of a graph."""
    kept = _uniform(random, *batch.nodes["narrative"].shape) >= 0.2
    return _change_rows(batch, chosen, lambda rows, owners: rows * kept[owners])


def shuffle_features(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """Exchange 30% of the dimensions among a graph's nodes of one kind."""
    moved = _uniform(random, *batch.nodes["narrative"].shape) < 0.3
    return _change_rows(
        batch, chosen, lambda rows, owners: torch.where(moved[owners], rows[_within(owners, random)], rows)
    )


def drop_attributes(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """Zero each value with probability 0.25."""
    return _change_rows(batch, chosen, lambda rows, _: rows * (_uniform(random, *rows.shape) >= 0.25))


def permute_nodes(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """With probability 0.5, reorder a graph's nodes of each kind under fixed edges."""
    chosen = chosen & (_uniform(random, len(chosen)) < 0.5)
    return _change_rows(batch, chosen, lambda rows, owners: rows[_within(owners, random)])


def scale_features(batch: Batch, chosen: torch.Tensor, random: torch.Generator) -> Batch:
    """Multiply each node by 0.7 to 1.3."""
    return _change_rows(batch, chosen, lambda rows, _: rows * (0.7 + 0.6 * _uniform(random, len(rows), 1)))


AUGMENTATIONS: tuple[Augmentation, ...] = (
    drop_edges,
    add_noise,
    mask_features,
    shuffle_features,
    drop_attributes,
    permute_nodes,
    scale_features,
)


def _uniform(random: torch.Generator, *shape: int) -> torch.Tensor:
    return torch.rand(shape, generator=random, device=random.device)


def _within(owners: torch.Tensor, random: torch.Generator) -> torch.Tensor:
    """A random order that keeps every node in its own graph."""
    return (owners.double() + _uniform(random, len(owners))).argsort()


def _change_rows(
    batch: Batch, chosen: torch.Tensor, change: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
) -> Batch:
    nodes = {}
    for kind, rows in batch.nodes.items():
        places = chosen[batch.owners[kind]].nonzero()[:, 0]
        nodes[kind] = rows.index_copy(0, places, change(rows[places], batch.owners[kind][places]))
    return replace(batch, nodes=nodes)
