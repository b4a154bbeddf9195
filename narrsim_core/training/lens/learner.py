"""Training on labelled triples, in batches, with early stopping."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from narrsim_core.lens.batch import Batch
from narrsim_core.lens.network import Network, best_device
from narrsim_core.lens.recipes import Recipe
from narrsim_core.progress import report
from narrsim_core.training.lens.augment import augment
from narrsim_core.training.lens.examples import Examples

SHARPNESS = 10

Curve = tuple[dict[str, float], ...]


@dataclass(frozen=True)
class Trained:
    """The network at its best epoch, that epoch's held-out scores, and every epoch's."""

    network: Network
    scores: dict[str, float]
    curve: Curve


class Learner:
    """A network with its optimiser and its own seeded sources of randomness."""

    def __init__(self, network: Network, rate: float, seed: int) -> None:
        self.network = network
        self.optimiser = torch.optim.Adam(
            network.parameters(), rate, weight_decay=network.recipe.weight_decay
        )
        self.order = np.random.default_rng(seed)
        self.random = torch.Generator(network.device).manual_seed(seed)

    def batches(self, examples: Examples, label: str, done: int, total: int) -> Iterator[Examples]:
        """One shuffled pass over `examples`, which is pass `done` of `total`."""
        order, size = self.order.permutation(len(examples)), self.network.recipe.batch
        for start in range(0, len(order), size):
            report(label, done * len(order) + start, total * len(order))
            yield examples.rows(order[start : start + size])

    def batch(self, examples: Examples) -> Batch:
        """All anchors, then all second stories, then all third."""
        return Batch.from_graphs([examples.graphs[i] for i in examples.index.T.flat], self.network.device)

    def step(self, loss: torch.Tensor) -> float:
        """One clipped gradient step."""
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.network.recipe.clip)
        self.optimiser.step()
        return loss.item()


def margins(rows: torch.Tensor) -> torch.Tensor:
    """d⁻ − d⁺ in cosine distance, for unit rows in the order of `Learner.batch`."""
    anchors, near, far = rows.chunk(3)
    return (anchors * (near - far)).sum(dim=1)


def triplet_loss(margin: torch.Tensor) -> torch.Tensor:
    """The soft-margin loss: the mean of softplus(10 × (d⁺ − d⁻))."""
    return functional.softplus(-SHARPNESS * margin).mean()


def measure(network: Network, examples: Examples) -> torch.Tensor:
    """Each triple's margin, with no dropout or augmentation."""
    places = np.searchsorted(np.unique(examples.index), examples.index.T.ravel())
    return margins(torch.from_numpy(network.embed(examples.used())[places]))


def train(examples: Examples, recipe: Recipe, themes: np.ndarray, *, trial: str = "") -> Trained:
    """A new network. `themes` are the inventory's vectors, for a frozen start.

    A `trial` reports its progress under that label, and adds no point to the live curve.
    """
    label = trial or "Training"
    training, held_out = examples.split(recipe.validation, recipe.seed)
    torch.manual_seed(recipe.seed)
    network = Network(recipe, themes.shape[1])
    if network.start:
        network.start.fit(Batch.from_graphs(training.used(), network.device), torch.from_numpy(themes))
    learner = Learner(network.to(best_device()), recipe.rate, recipe.seed)
    schedule = torch.optim.lr_scheduler.StepLR(learner.optimiser, recipe.halve_every, 0.5)
    families = examples.families()
    curve: list[dict[str, float]] = []
    for epoch in range(recipe.epochs + 1):
        point: dict[str, float] = {"epoch": epoch}
        if epoch:
            parts = learner.batches(training, label, epoch - 1, recipe.epochs)
            point["training loss"] = float(
                np.mean([learner.step(_loss(learner, p, families)) for p in parts])
            )
            schedule.step()
        margin = measure(network, held_out)
        point["held-out loss"] = triplet_loss(margin).item()
        point["held-out accuracy"] = (margin > 0).double().mean().item()
        curve.append(point)
        report(label, epoch * len(training), recipe.epochs * len(training), **({} if trial else point))
        best = min(range(len(curve)), key=lambda place: curve[place]["held-out loss"])
        if best == epoch:
            weights = deepcopy(network.state_dict())
        elif epoch - best >= recipe.patience:
            break
    network.load_state_dict(weights)
    return Trained(network, curve[best] | {"held-out triples": len(held_out)}, tuple(curve))


def _loss(learner: Learner, part: Examples, families: np.ndarray) -> torch.Tensor:
    recipe, batch = learner.network.recipe, learner.batch(part)
    batch = augment(batch, learner.random) if recipe.augment else batch
    rows, start = learner.network.with_start(batch, learner.random)
    loss = triplet_loss(margins(rows))
    if recipe.mining:
        family = torch.from_numpy(families[part.index.T.ravel()]).to(rows.device)
        anchors, near, _ = rows.chunk(3)
        rivals = (anchors @ rows.T).masked_fill(family[: len(part), None] == family, -1)
        loss = (loss + triplet_loss((anchors * near).sum(dim=1) - rivals.amax(dim=1))) / 2
    if start is not None:
        loss = loss + recipe.tether * (1 - (rows * start).sum(dim=1)).mean()
    return loss
