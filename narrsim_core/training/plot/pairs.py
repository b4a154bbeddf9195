"""Labelled pairs of stories, and the plot and setting models that are fitted on them."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from narrsim_core.plot.measures import measure
from narrsim_core.plot.model import Reader, Routes
from narrsim_core.plot.profile import Profile, profiles
from narrsim_core.settings import SEED
from narrsim_core.text.document import Document
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.regression import Examples, fit_routes

SHUFFLED = "shuffled"
_UNRELATED = 2000  # Pairs drawn from each set.
_CAUTION = 2.5  # What a false alarm costs, against a miss.
_SMALL = 60  # A set with fewer pairs than this counts for less.
_SET_WEIGHTS = {"tell-me-again": 2, "moved": 2, "decoys": 0.7, "near misses": 0.1, SHUFFLED: 0.5}
_SIZES = ("shorter", "longer")
_SETTING = (*_SIZES, "setting likeness", "plot likeness", "details", "root of words")


class Labelled(NamedTuple):
    """Two stories of one set. `setting` is None where nobody has said whether it is the same."""

    set: str
    families: tuple[str, str]
    a: Document
    b: Document
    plot: bool
    setting: bool | None


def labelled_pairs() -> list[Labelled]:
    """Every pair that the verdict is fitted on. The encoder was tuned on none of their stories."""
    pairs = [pair for name, found in sources.real_sets().items() for pair in real_pairs(name, found)]
    close = [pair for pair in pairs if pair.plot]
    shuffled = [pair._replace(set=SHUFFLED) for pair in close if pair.set in ("squality", "grimm")][::2]
    shuffled += [pair._replace(set=SHUFFLED, a=pair.b) for pair in close[::8]]
    return [*pairs, *shuffled, *_sources(), *_written()]


def real_pairs(name: str, families: sources.Families) -> Iterator[Labelled]:
    """Every related pair of a set, and a sample of the others."""
    stories = [(family, document) for family, documents in families.items() for document in documents]
    pairs = [
        Labelled(name, (f, g), a, b, f == g, f == g or None) for (f, a), (g, b) in combinations(stories, 2)
    ]
    yield from (pair for pair in pairs if pair.plot)
    yield from _sample([pair for pair in pairs if not pair.plot])


def examples(pairs: list[Labelled], reader: Reader) -> tuple[Examples, Examples]:
    """The examples for the plot model, one for each of `pairs`, and those for the setting model."""
    documents = list(dict.fromkeys(document for pair in pairs for document in (pair.a, pair.b)))
    known, draw = dict(zip(documents, profiles(documents, reader), strict=True)), np.random.default_rng(SEED)
    measures = measure(
        [(known[p.a], shuffle(known[p.b], draw)[0] if p.set == SHUFFLED else known[p.b]) for p in pairs]
    )
    sets, families = np.array([pair.set for pair in pairs]), np.array([pair.families for pair in pairs])
    plot, setting = np.array([pair.plot for pair in pairs]), np.array([bool(pair.setting) for pair in pairs])
    weights = _even(sets, plot) * np.where(plot, 1, _CAUTION) * [_SET_WEIGHTS.get(name, 1) for name in sets]
    told = np.array([pair.setting is not None and pair.set != SHUFFLED for pair in pairs])
    balance = _even(sets, setting) * told
    balance /= np.where(setting, balance[setting].sum(), balance[~setting].sum())
    settings = Examples({name: measures[name] for name in _SETTING}, setting, balance, sets, families)
    return Examples(measures, plot, weights, sets, families), settings[told]


def fit_plot(found: Examples) -> Routes:
    """A route for close versions, and two that may weigh plot against setting; shifted to an even bet."""
    even = np.log(found.weights[~found.answers].sum() / found.weights[found.answers].sum())
    return fit_routes(found, 3, [name for name in found.measures if name not in _SIZES], float(even))


def shuffle(profile: Profile, draw: np.random.Generator) -> tuple[Profile, np.ndarray]:
    """The same sentences in a random order, and that order."""
    order = draw.permutation(len(profile))
    return replace(profile, sentences=profile.sentences[:, order], lengths=profile.lengths[order]), order


def _even(sets: np.ndarray, answers: np.ndarray) -> np.ndarray:
    kinds = list(zip(sets.tolist(), answers.tolist(), strict=True))
    counts = Counter(kinds)
    return np.array([1 / max(counts[kind], _SMALL) for kind in kinds])


def _sample(pairs: list[Labelled]) -> list[Labelled]:
    return random.Random(SEED).sample(pairs, min(len(pairs), _UNRELATED))


def _sources() -> list[Labelled]:
    """Summaries against whole stories."""
    whole, summaries = sources.families("squality/sources.jsonl"), sources.families("squality/plots.jsonl")
    pairs = [
        Labelled("squality sources", (f, g), summary, story, f == g, f == g or None)
        for f, some in summaries.items()
        for summary in some
        for g, (story,) in whole.items()
    ]
    return [pair for pair in pairs if pair.plot] + _sample([pair for pair in pairs if not pair.plot])


def _written() -> Iterator[Labelled]:
    plots = [plot for plot in sources.plots() if not plot.tunes_encoder]
    tellings = [(plot.id, telling) for plot in plots for telling in plot.tellings]
    apart = []
    for (f, a), (g, b) in combinations(tellings, 2):
        if a.setting == b.setting and f != g:
            yield Labelled("one setting", (f, g), a.document, b.document, False, True)
        elif f == g:
            yield Labelled("moved", (f, g), a.document, b.document, True, False)
        else:
            apart.append(Labelled("moved", (f, g), a.document, b.document, False, False))
    yield from _sample(apart)
    for plot in plots:
        for miss in plot.near_misses:
            name = "decoys" if miss.change == "decoy" else "near misses"
            for telling in (telling for telling in plot.tellings if telling.setting == miss.setting):
                yield Labelled(name, (plot.id, plot.id), telling.document, miss.document, False, True)
    for group, documents in sources.look_alikes().items():
        yield from (
            Labelled("decoys", (group, group), a, b, False, True) for a, b in combinations(documents, 2)
        )
