"""Would the plot encoder be a better text channel for LENS? Run: python -m benchmarks.lens_text"""

import numpy as np

from narrsim_core.datasets.catalog import load_triples
from narrsim_core.encoders.base import unit
from narrsim_core.lens.channels import Channels, fuse
from narrsim_core.lens.triples import distinct_stories
from narrsim_core.plot.profile import profiles
from narrsim_core.settings import Settings
from narrsim_core.tasks.triples import accuracy, compare_answers
from narrsim_core.text.document import Document

PAIRS = [("plot encoder", "text"), ("graph and plot encoder", "graph and text")]


def measure(name: str) -> None:
    """Print each text channel's accuracy on a set of triples, alone and with the shipped graph."""
    triples, channels = load_triples(name), Channels(Settings())
    stories, index = distinct_stories(triples)
    vectors = {
        "text": channels.text(stories),
        "plot encoder": np.array([profile.plot for profile in profiles(list(map(Document.of, stories)))]),
    }
    graph = channels.graph(stories)
    vectors |= {f"graph and {kind}": unit(fuse(graph, z, channels.weight)) for kind, z in vectors.items()}
    anchor, a, b = index.T
    margins = {kind: np.vecdot(z[anchor], z[a] - z[b]) for kind, z in vectors.items()}
    for kind, margin in margins.items():
        print(f"{name}, {kind}: {accuracy(triples, margin).correct} of {len(triples)}")
    for difference in compare_answers(triples, margins, PAIRS):
        print(f"{name}, {difference.a} − {difference.b}: {difference}")


if __name__ == "__main__":
    measure("semeval-sample")
    measure("semeval-test")
