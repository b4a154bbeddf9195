"""Adapting a trained network to unlabelled triples: CORAL, and recursive pseudo-labelling."""

import numpy as np
import torch

from narrsim_core.lens.network import Network
from narrsim_core.lens.recipes import Adaptation
from narrsim_core.progress import report
from narrsim_core.training.lens.augment import augment
from narrsim_core.training.lens.examples import Examples
from narrsim_core.training.lens.learner import Curve, Learner, margins, measure, triplet_loss


def covariance_gap(source: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    """‖C_source − C_target‖²_F / 4d² (Sun and Saenko's CORAL), by way of the smaller Gram matrices."""
    s, t = ((rows - rows.mean(dim=0)) / max(len(rows) - 1, 1) ** 0.5 for rows in (source, target))
    squared = (s @ s.T).square().sum() + (t @ t.T).square().sum() - 2 * (s @ t.T).square().sum()
    return squared / (4 * source.shape[1] ** 2)


def coral(network: Network, source: Examples, target: Examples, settings: Adaptation) -> Curve:
    """Change `network` by the triplet loss on labelled `source` plus the weighted gap to `target`."""
    learner = Learner(network, settings.coral_rate, settings.seed)
    samples = [_sample(examples, 200, learner).used() for examples in (source, target)]
    curve = []
    for epoch in range(settings.coral_epochs + 1):
        losses = []
        for part in learner.batches(source, "CORAL", epoch - 1, settings.coral_epochs) if epoch else ():
            rows = network(learner.batch(part), learner.random)
            others = network(learner.batch(_sample(target, len(part), learner)), learner.random)
            gap = covariance_gap(rows, others)
            losses.append(learner.step(triplet_loss(margins(rows)) + settings.coral_weight * gap))
        gap = covariance_gap(*(torch.from_numpy(network.embed(graphs)).double() for graphs in samples))
        point = {"epoch": epoch, "covariance gap": gap.item()}
        curve.append(point | ({"training loss": float(np.mean(losses))} if losses else {}))
        report("CORAL", epoch * len(source), settings.coral_epochs * len(source), **curve[-1])
    return tuple(curve)


def pseudo_label(network: Network, target: Examples, settings: Adaptation) -> Curve:
    """Change `network` by its own confident answers on `target`, which holds no labels.

    A triple keeps the answer with which it was first taken.
    """
    learner = Learner(network, settings.round_rate, settings.seed)
    index, taken = target.index.copy(), np.zeros(len(target), dtype=bool)
    curve: list[dict[str, float]] = []
    for lap in range(settings.rounds):
        margin = measure(network, target).numpy()
        new = ~taken & (np.abs(margin) > settings.confidence)
        if new.sum() < settings.fewest_new:
            break
        swapped = new & (margin < 0)
        index[swapped] = index[swapped][:, [0, 2, 1]]
        taken |= new
        chosen = Examples(target.graphs, index[taken])
        losses = [
            learner.step(_self_training_loss(learner, part, settings))
            for epoch in range(settings.round_epochs)
            for part in learner.batches(chosen, "Pseudo-labelling", epoch, settings.round_epochs)
        ]
        curve.append(
            {"round": lap + 1, "triples taken": len(chosen), "training loss": float(np.mean(losses))}
        )
        report("Pseudo-labelling", 1, 1, **curve[-1])
    return tuple(curve)


def _self_training_loss(learner: Learner, part: Examples, settings: Adaptation) -> torch.Tensor:
    batch = learner.batch(part)
    rows = learner.network(batch, learner.random)
    copies = learner.network(augment(batch, learner.random), learner.random)
    drift = 1 - (rows * copies).sum(dim=1)
    return (settings.margin - margins(rows)).relu().mean() + settings.consistency * drift.mean()


def _sample(examples: Examples, count: int, learner: Learner) -> Examples:
    return examples.rows(learner.order.permutation(len(examples))[:count])
