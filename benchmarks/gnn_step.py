"""One training step of the shipped network on a batch of graphs, against one graph at a time."""

import time
from collections.abc import Callable

import torch

from narrsim_core.datasets.demo import demo_triples
from narrsim_core.encoders import get_encoder
from narrsim_core.lens.batch import Batch
from narrsim_core.lens.checkpoint import DEFAULT, open_checkpoint
from narrsim_core.lens.extraction import get_extractor
from narrsim_core.lens.network import Network
from narrsim_core.training.lens.examples import Examples
from narrsim_core.training.lens.learner import Learner, margins, triplet_loss


def measure(turns: range) -> tuple[float, float]:
    """Seconds for a batched step, and for the same step one graph at a time. Each is its best turn."""
    network = Network.from_checkpoint(open_checkpoint(DEFAULT))
    recipe = network.recipe
    examples = Examples.labelled(demo_triples()[: recipe.batch], get_extractor("local", get_encoder()))
    learner = Learner(network, recipe.rate, recipe.seed)

    def batched() -> torch.Tensor:
        return network(learner.batch(examples), learner.random)

    def singly() -> torch.Tensor:
        batches = (Batch.from_graphs([examples.graphs[i]], network.device) for i in examples.index.T.flat)
        return torch.cat([network(batch, learner.random) for batch in batches])

    def seconds(embed: Callable[[], torch.Tensor]) -> float:
        started = time.perf_counter()
        learner.step(triplet_loss(margins(embed())))
        return time.perf_counter() - started

    ours, baseline = (min(seconds(embed) for _ in turns) for embed in (batched, singly))
    return ours, baseline
