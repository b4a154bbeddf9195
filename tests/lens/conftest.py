import numpy as np
import pytest

from narrsim_core.datasets.demo import demo_corpus, demo_triples
from narrsim_core.encoders.base import unit
from narrsim_core.index.space import Space
from narrsim_core.lens.extraction import EncodedGraph
from narrsim_core.lens.graph import KINDS


@pytest.fixture(scope="session")
def space():
    return Space(demo_corpus())


@pytest.fixture(scope="session")
def triples():
    return demo_triples()


@pytest.fixture(scope="session")
def random_graph():
    """Makes a graph of random unit nodes, with these counts of themes, actions and outcomes."""

    def make(rng, counts=(3, 8, 2), size=16, shift=0.0):
        rows = (unit(rng.normal(size=(count, size)) + shift).astype(np.float32) for count in (1, *counts))
        return EncodedGraph(dict(zip(KINDS, rows, strict=True)), "random")

    return make
