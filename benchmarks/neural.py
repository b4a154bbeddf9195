"""The encoder, a training step and a full comparison, against the plain way to do each."""

from statistics import median

import numpy as np

from benchmarks.timing import Inputs, Timing, seconds
from narrsim_core.encoders import FLOAT32, get_encoder
from narrsim_core.encoders.vectors import embed, sentence_vectors
from narrsim_core.index.space import Space
from narrsim_core.settings import DEFAULT_ENCODER, Settings
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.run import answer
from narrsim_core.tasks.study.run import run_study
from narrsim_core.text.document import Document


def encoding(inputs: Inputs) -> list[Timing | str]:
    """Every sentence of the remakes, with both models loaded. Ours also writes them to the cache."""
    from sentence_transformers import SentenceTransformer

    texts = [text for story in inputs.corpus().stories for text in Document.of(story).view("all").passages]
    encoder, model = get_encoder(), SentenceTransformer(DEFAULT_ENCODER, device="cpu")
    encoder.encode(texts[:64])
    model.encode(texts[:64])
    ours = seconds(lambda: embed(encoder, texts, keep=True))
    return [
        Timing(
            f"Encoding {len(texts):,} sentences, {encoder.backend}", ours, seconds(model.encode, texts), 0.67
        )
    ]


def training_step(inputs: Inputs) -> list[Timing | str]:
    """See `gnn_step`."""
    from benchmarks.gnn_step import measure

    return [Timing("GNN training step", *measure(inputs.turns(3)), 0.1)]


def comparison(inputs: Inputs) -> list[Timing | str]:
    """The parse, the verdict, the episodes and the roles: the median over pairs never seen before."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(DEFAULT_ENCODER, device="cpu")
    # One changed word in each sentence keeps the vector cache from answering.
    long = [story for story in inputs.corpus().stories if story.words >= 500][:22]
    fresh = [Story.from_text(" ".join(story.text.replace(". ", " again. ").split()[:500])) for story in long]

    turns = [
        (
            seconds(answer, a, b),
            seconds(model.encode, Document.of(a).view().passages + Document.of(b).view().passages),
        )
        for a, b in zip(fresh[::2], fresh[1::2], strict=True)
    ]
    ours, baseline = map(median, zip(*turns[1:], strict=True))  # The first turn loads the models.
    return [Timing("A warm comparison of two new 500-word stories", ours, baseline, 2.5)]


def int8_cost(inputs: Inputs) -> list[Timing | str]:
    """What the fast encoder path changes, against the same model in float32."""
    corpus, lines, rows = inputs.corpus(), list[Timing | str](), []
    for name in (DEFAULT_ENCODER, DEFAULT_ENCODER + FLOAT32):
        methods = "fusion,fusion:all,passages:all,embedding:all"
        lines.append(
            f"{get_encoder(name).backend}: {run_study(Space(corpus, Settings(encoder=name)), methods)!r}"
        )
        rows.append(np.concatenate(sentence_vectors(get_encoder(name), corpus.stories, "all")))
    cosines = np.vecdot(*rows)
    return [*lines, f"Cosine between the two: mean {cosines.mean():.3f}, least {cosines.min():.3f}"]
