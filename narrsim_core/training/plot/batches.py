"""What the encoder is tuned on: batches of stories, with the beats that each sentence tells."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from narrsim_core.encoders.vectors import embed
from narrsim_core.plot.chains import centred, regrets
from narrsim_core.plot.model import stock_encoder
from narrsim_core.text.document import Document
from narrsim_core.training.plot import sources

_PLOTS, _WORKS = 4, 4  # In a batch.
_CLEAR = 0.15  # The centred cosine from which two sentences of one work count as one beat.


class Told(NamedTuple):
    """Masked sentences of one story. Two sentences match if they share a `plot` and a beat."""

    plot: str
    setting: str
    sentences: list[str]
    beats: Sequence[Sequence[int]]


Batch = list[Told]


def written(plots: Sequence[sources.Plot], draw: random.Random) -> Iterator[Batch]:
    """Every plot once, among others that are told in one of its settings, and with its abstract beats."""
    waiting = draw.sample(plots, len(plots))
    while waiting:
        chosen = [waiting.pop()]
        while waiting and len(chosen) < _PLOTS:
            settings = {telling.setting for plot in chosen for telling in plot.tellings}
            shared = [sum(telling.setting in settings for telling in plot.tellings) for plot in waiting]
            chosen.append(waiting.pop(int(np.argmax(shared))))
        yield [told for plot in chosen for told in _tellings(plot)]


def summaries(works: sources.Families, draw: random.Random) -> Iterator[Batch]:
    """Two summaries of each work. Their beats are the clear links of the stock encoder's chain."""
    queue = draw.sample(sorted(works), len(works))
    for start in range(0, len(queue), _WORKS):
        yield [
            told
            for work in queue[start : start + _WORKS]
            for told in _mined(work, *draw.sample(works[work], 2))
        ]


def _masked(document: Document) -> list[str]:
    return document.view("all").passages


def _tellings(plot: sources.Plot) -> Iterator[Told]:
    yield Told(plot.id, plot.id, plot.beats, [[beat] for beat in range(len(plot.beats))])
    yield from (
        Told(plot.id, telling.setting, _masked(telling.document), telling.beats) for telling in plot.tellings
    )


def _mined(work: str, *two: Document) -> Iterator[Told]:
    first, second = map(_masked, two)
    gains = centred(embed(stock_encoder(), first, keep=True) @ embed(stock_encoder(), second, keep=True).T)
    links = (regrets(gains) < 1e-6) & (gains > _CLEAR)
    yield Told(work, work, first, [[row] if links[row].any() else [] for row in range(len(first))])
    yield Told(work, work, second, [np.flatnonzero(column).tolist() for column in links.T])
