"""What the encoder is tuned on: batches of stories, with the beats that each sentence tells."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from narrsim_core.encoders.vectors import embed
from narrsim_core.plot.chains import centred, regrets
from narrsim_core.plot.model import stock_encoder
from narrsim_core.text.document import Document
from narrsim_core.training.plot import sources

_PLOTS, _WORKS, _TRIPLES = 5, 8, 6  # In a batch.
_CLEAR = 0.15  # The centred cosine from which two sentences of one work count as one beat.


class Told(NamedTuple):
    """Masked sentences of one story. Two sentences match if they share a `plot` and a beat."""

    plot: str
    sentences: list[str]
    beats: Sequence[Sequence[int]]


Batch = list[Told]


def written(plots: Sequence[sources.Plot], draw: random.Random) -> Iterator[Batch]:
    """Every plot once, among others that are told in one of its settings, and with its abstract beats."""
    by_setting = defaultdict(list)
    for plot in plots:
        by_setting[draw.choice(plot.tellings).setting].append(plot)
    queue = [plot for some in by_setting.values() for plot in draw.sample(some, len(some))]
    for start in range(0, len(queue), _PLOTS):
        yield [told for plot in queue[start : start + _PLOTS] for told in _tellings(plot)]


def summaries(works: sources.Families, draw: random.Random) -> Iterator[Batch]:
    """Two summaries of each work. Their beats are the clear links of the stock encoder's chain."""
    queue = draw.sample(sorted(works), len(works))
    for start in range(0, len(queue), _WORKS):
        yield [
            told
            for work in queue[start : start + _WORKS]
            for told in _mined(work, *draw.sample(works[work], 2))
        ]


def triples(rows: Sequence[dict[str, str]], draw: random.Random) -> Iterator[Batch]:
    """SemEval's synthetic triples, which say which stories match but not which sentences."""
    queue = draw.sample(rows, len(rows))
    for start in range(0, len(queue), _TRIPLES):
        batch = []
        for row in queue[start : start + _TRIPLES]:
            near, far = ("text_a", "text_b") if row["text_a_is_closer"] else ("text_b", "text_a")
            for plot, column in (("anchor_text", "anchor_text"), ("anchor_text", near), (far, far)):
                sentences = _masked(sources.read(row[column]))
                batch.append(Told(row[plot], sentences, [()] * len(sentences)))
        yield batch


def _masked(document: Document) -> list[str]:
    return document.view("all").passages


def _tellings(plot: sources.Plot) -> Iterator[Told]:
    yield Told(plot.id, plot.beats, [[beat] for beat in range(len(plot.beats))])
    yield from (Told(plot.id, _masked(telling.document), telling.beats) for telling in plot.tellings)


def _mined(work: str, *two: Document) -> Iterator[Told]:
    first, second = map(_masked, two)
    gains = centred(embed(stock_encoder(), first, keep=True) @ embed(stock_encoder(), second, keep=True).T)
    links = (regrets(gains) < 1e-6) & (gains > _CLEAR)
    yield Told(work, first, [[row] if links[row].any() else [] for row in range(len(first))])
    yield Told(work, second, [np.flatnonzero(column).tolist() for column in links.T])
