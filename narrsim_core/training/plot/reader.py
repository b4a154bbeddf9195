"""The whitenings, the word counts and the words' worlds. None of them is told which stories are related."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.encoders.vectors import embed
from narrsim_core.plot.model import Reader, stock_encoder
from narrsim_core.plot.profile import Encoded, lemmas
from narrsim_core.training.plot import sources

_SENTENCES = 12  # Taken from each story, so that long ones do not decide.
# Added to each variance, in mean variances: the higher, the milder the whitening.
_FLOORS = {"setting": 1.0, "details": 0.3, "gist": 3.0, "worlds": 1.0}
_FEWEST_STORIES = 2  # For a word to be listed.
_FEWEST_TELLINGS = 4  # For a setting to be learned from.
_WORLD_AXES = 40


def fit_reader(sets: Mapping[str, Sequence[Encoded]], encoder: Encoder) -> Reader:
    """A reader for `encoder`. Each set of stories counts by the square root of its size."""
    stories = [story for some in sets.values() for story in some]
    shares = np.array([len(some) ** -0.5 for some in sets.values() for _ in some])
    steps = [-(-len(story.stock) // _SENTENCES) for story in stories]
    tuned, stock = (
        [rows[::step] for rows, step in zip(side, steps, strict=True)] for side in _sides(stories)
    )
    each = shares.repeat([*map(len, stock)])
    arrays = {
        "plot.centre": np.average(np.concatenate(tuned), 0, each),  # Whitening would bring the setting back.
        **_whitening("setting", np.concatenate(stock), each),
        **_whitening("gist", np.array([story.mean(story.tuned) for story in stories]), shares),
        **_whitening("details", np.array([story.mean(story.stock) for story in stories]), shares),
    }
    counts = Counter(lemma for story in stories for lemma in story.lemmas)
    words = {lemma: count for lemma, count in sorted(counts.items()) if count >= _FEWEST_STORIES}
    reader = Reader(encoder, {}, words, len(stories))
    arrays["worlds"] = _worlds(reader)
    # Rounded as they will be stored, so that the models are fitted on what users get.
    stored = {name: a.astype(np.float16).astype(np.float32, order="C") for name, a in arrays.items()}
    return replace(reader, whitenings=stored)


def _sides(stories: list[Encoded]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    return [story.tuned for story in stories], [story.stock for story in stories]


def _whitening(name: str, rows: np.ndarray, shares: np.ndarray) -> dict[str, np.ndarray]:
    matrix = _sphering(np.cov(rows.T, aweights=shares), _FLOORS[name])
    return {f"{name}.centre": np.average(rows, 0, shares), f"{name}.matrix": matrix}


def _sphering(covariance: np.ndarray, floor: float) -> np.ndarray:
    variances, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(variances + floor * variances.mean())


def _worlds(reader: Reader) -> np.ndarray:
    """Each word on the axes that tell settings apart whatever the plot (Fisher's discriminants).

    A word counts by its rarity and by its cubed length on those axes: saloon for much, uncle for little.
    """
    rows = {lemma: row for row, lemma in enumerate(reader.words)}
    settings = [[[rows[w] for w in words if w in rows] for words in some] for some in _tellings_by_setting()]
    vectors, counts = embed(stock_encoder(), list(rows), keep=True), np.array(list(reader.words.values()))
    vectors = vectors - vectors.mean(axis=0)
    weights = rarity = np.array([reader.rarity(lemma) for lemma in rows])
    for _ in range(2):
        groups = [unit(np.array([weights[words] @ vectors[words] for words in some])) for some in settings]
        means = np.array([group.mean(axis=0) for group in groups])
        within = np.concatenate([group - group.mean(axis=0) for group in groups])
        matrix = _sphering(np.cov(within.T), _FLOORS["worlds"])
        axes = np.linalg.svd((means - means.mean(axis=0)) @ matrix, full_matrices=False)[2][:_WORLD_AXES]
        table = vectors @ (matrix @ axes.T)
        table -= np.average(table, 0, counts * weights)
        sizes = np.linalg.norm(table, axis=1)
        weights = rarity * (sizes / sizes.mean()) ** 3
    return table * weights[:, None] / sizes.mean()


@cache
def _tellings_by_setting() -> list[list[list[str]]]:
    found = defaultdict(list)
    for telling in (telling for plot in sources.plots() if plot.tunes_encoder for telling in plot.tellings):
        found[telling.setting].append(list(lemmas(telling.document)))
    return [some for some in found.values() if len(some) >= _FEWEST_TELLINGS]
