"""Labelled pairs of stories, for the verdict."""

import random
import re
from collections.abc import Iterator
from itertools import combinations, cycle, product
from typing import NamedTuple

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.encoders.vectors import embed
from narrsim_core.plot.model import stock_encoder
from narrsim_core.settings import SEED
from narrsim_core.text.document import Document
from narrsim_core.training.plot import sources

_UNRELATED = 2000  # Pairs drawn from each set.
_ONE_FORM, _FEWEST_SPEECHES = 400, 60
_SPEECH = re.compile(r'["“]([^"“”]{2,600})["”]')
_SCENES = (2, 4), (10, 6), (20, 10), (35, 20)  # Excerpts of a script: the first speech, and how many.
_HEADINGS = "INT. OFFICE - DAY", "INT. KITCHEN - DAY", "EXT. STREET - EVENING"
_SHUFFLED = 30  # From each set.
_MOST_SHUFFLED_SENTENCES = 60
_LONG = 9  # Sentences. Few tellings have so many, and those share an arc by chance more often.


class Labelled(NamedTuple):
    """Two stories of one `set`. `setting` is None where nobody has said whether it is the same.

    `kind` is empty for a set's related pairs and its random others, and otherwise says what is special.
    """

    set: str
    kind: str
    families: tuple[str, str]
    a: Document
    b: Document
    plot: bool
    setting: bool | None


def labelled_pairs() -> list[Labelled]:
    """Every pair that the verdict is fitted on. The encoder was tuned on none of their stories."""
    real = [pair for name, families in sources.real_sets().items() for pair in _real(name, families)]
    return [*real, *_long_texts(), *_written()]


def shuffled(document: Document, order: np.ndarray) -> Document:
    """A story's sentences in another order."""
    return sources.read_sentences([document.originals[place] for place in order])


def _real(name: str, families: sources.Families) -> Iterator[Labelled]:
    """Every related pair, some of them shuffled; a sample of the others, and those nearest in topic."""
    stories = [(family, document) for family, documents in families.items() for document in documents]
    told = name != "remakes"  # A remake is often set elsewhere.
    pairs = [
        Labelled(name, "", (f, g), a, b, f == g, (told and f == g) or None)
        for (f, a), (g, b) in combinations(stories, 2)
    ]
    related, others = [pair for pair in pairs if pair.plot], [pair for pair in pairs if not pair.plot]
    yield from related + sample(others, _UNRELATED)

    means = np.array(
        [embed(stock_encoder(), d.view("all").passages, keep=True).mean(axis=0) for _, d in stories]
    )
    topics = dict(zip((document for _, document in stories), unit(means - means.mean(axis=0)), strict=True))
    others.sort(key=lambda pair: -float(topics[pair.a] @ topics[pair.b]))
    yield from (pair._replace(kind="nearest") for pair in others[: len(stories) // 2])

    draw, brief = (
        np.random.default_rng(SEED),
        [p for p in related if len(p.b.sentences) <= _MOST_SHUFFLED_SENTENCES],
    )
    for pair in sample(brief, _SHUFFLED):
        mixed = pair._replace(kind="shuffled", b=shuffled(pair.b, draw.permutation(len(pair.b.sentences))))
        yield from (mixed, mixed._replace(a=pair.b), mixed._replace(a=pair.b, b=pair.b))


def _long_texts() -> Iterator[Labelled]:
    """A whole story and its summaries. Its speeches stand in for a script, the rest for its prose."""
    summaries, whole = sources.families("squality/plots.jsonl"), sources.families("squality/sources.jsonl")
    scripts, prose, scenes = {}, {}, {}
    for family, (story,) in whole.items():
        if len(said := _SPEECH.findall(story.text)) >= _FEWEST_SPEECHES:
            told = (line for line in story.text.split("\n\n") if not _SPEECH.search(line))
            scripts[family], prose[family] = ([sources.read("\n\n".join(lines))] for lines in (said, told))
            scenes[family] = [_scene(said[start : start + count]) for start, count in _SCENES]
    yield from _across("source", summaries, whole)
    yield from _across("speeches", summaries, scripts)
    yield from _across("prose and speeches", prose, scripts)
    for family, (story,) in (*whole.items(), *scripts.items()):
        backwards = shuffled(story, np.arange(len(story.sentences))[::-1])
        yield Labelled("squality", "backwards", (family, family), story, backwards, True, None)
    yield from (pair for pair in _across("scenes", scenes, scenes) if not pair.plot)
    for stories in (whole, scripts):
        yield from sample(
            [pair for pair in _across("one form", stories, stories) if not pair.plot], _ONE_FORM
        )


def _scene(speeches: list[str]) -> Document:
    turns = zip(cycle(("ANNA", "TOM")), speeches)
    heading = [_HEADINGS[sources.lot(speeches[0], len(_HEADINGS))]]
    return sources.read("\n\n".join(heading + [f"{speaker}\n{speech}" for speaker, speech in turns]))


def _across(kind: str, first: sources.Families, second: sources.Families) -> list[Labelled]:
    pairs = [
        Labelled("squality", kind, (f, g), a, b, f == g, None)
        for (f, mine), (g, theirs) in product(first.items(), second.items())
        for a, b in product(mine, theirs)
    ]
    return [pair for pair in pairs if pair.plot] + sample([p for p in pairs if not p.plot], _UNRELATED)


def _written() -> Iterator[Labelled]:
    plots = [plot for plot in sources.plots() if not plot.tunes_encoder]
    tellings = [(plot.id, telling) for plot in plots for telling in plot.tellings]
    pairs = [
        Labelled("moved", "", (f, g), a.document, b.document, f == g, a.setting == b.setting)
        for (f, a), (g, b) in combinations(tellings, 2)
    ]
    yield from (pair for pair in pairs if pair.plot)
    yield from (pair._replace(kind="one setting") for pair in pairs if pair.setting and not pair.plot)
    others = [pair for pair in pairs if not pair.plot and not pair.setting]
    yield from sample(others, 2 * _UNRELATED)
    long = [pair for pair in others if min(len(pair.a.sentences), len(pair.b.sentences)) >= _LONG]
    yield from (pair._replace(kind="long") for pair in sample(long, _UNRELATED))
    for plot in plots:
        for place, decoy in plot.decoys.items():
            two = plot.tellings[place].document, sources.read(decoy)
            yield Labelled("moved", "decoy", (plot.id, plot.id), *two, False, True)
        for miss in plot.near_misses:
            for told in (telling for telling in plot.tellings if telling.setting == miss.setting):
                yield Labelled(
                    "moved", "near miss", (plot.id, plot.id), told.document, miss.document, False, True
                )
    for group, documents in sources.look_alikes().items():
        for a, b in combinations(documents, 2):
            yield Labelled("moved", "look-alike", (group, group), a, b, False, True)


def sample(pairs: list[Labelled], count: int) -> list[Labelled]:
    """At most `count` of `pairs`, the same on every run."""
    return random.Random(SEED).sample(pairs, min(len(pairs), count))
