"""The graph's share of the score, chosen by cross-validation on the training triples."""

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.lens.channels import fuse
from narrsim_core.lens.recipes import Recipe
from narrsim_core.training.lens.examples import Examples
from narrsim_core.training.lens.learner import train

FOLDS = 5
WEIGHTS = tuple(tenths / 10 for tenths in range(11))


def cross_validate(examples: Examples, text: np.ndarray, recipe: Recipe, themes: np.ndarray) -> np.ndarray:
    """For each triple and each of `WEIGHTS`, whether a network that never saw its family answers rightly.

    `text` has a row for each of the examples' graphs.
    """
    right = []
    for number, (training, held_out) in enumerate(examples.folds(FOLDS, recipe.seed), 1):
        network = train(training, recipe, themes, trial=f"Weighing the graph, {number} of {FOLDS}").network
        graph, places = network.embed(held_out.used()), np.unique(held_out.index)
        anchor, near, far = np.searchsorted(places, held_out.index.T)
        fused = (unit(fuse(graph, text[places], weight)) for weight in WEIGHTS)
        right.append(np.column_stack([np.vecdot(z[anchor], z[near] - z[far]) > 0 for z in fused]))
    return np.vstack(right)


def choose_weight(right: np.ndarray) -> float:
    """The least weight that is within one standard error of the best: the graph must earn its share."""
    losses = right[:, [right.mean(axis=0).argmax()]].astype(float) - right
    return WEIGHTS[int(np.argmax(losses.mean(axis=0) <= losses.std(axis=0) / len(right) ** 0.5))]
