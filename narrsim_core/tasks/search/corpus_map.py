"""A map of a corpus, on which stories that a method finds alike lie close together."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.index.index import Index
from narrsim_core.index.space import Space
from narrsim_core.methods import OneMethod
from narrsim_core.progress import report
from narrsim_core.settings import SEED
from narrsim_core.stories import Story

_FEWEST, _PERPLEXITY, _ANCHORS = 5, 8, 3


def layout(space: Space, method: OneMethod) -> np.ndarray:
    """A point for each story of the sample, by t-SNE on the method's scores."""
    if len(space.texts.sample) < _FEWEST:
        raise InputError(f"A map needs at least {_FEWEST} stories.")
    index = _index(space, method)

    def draw() -> list[list[float]]:
        scores = index.sample_scores.astype(float)
        report("Drawing the map")
        from sklearn.manifold import TSNE

        np.fill_diagonal(scores, scores.min())
        distances = np.sqrt(scores.max() - (scores + scores.T) / 2 + 1e-6)
        np.fill_diagonal(distances, 0)
        perplexity = min(_PERPLEXITY, (len(scores) - 1) / 3)
        return (
            TSNE(perplexity=perplexity, metric="precomputed", init="random", random_state=SEED)
            .fit_transform(distances)
            .tolist()
        )

    return np.array(space.result("maps", draw, method=index.method))


def locate(space: Space, method: OneMethod, points: np.ndarray, stories: Sequence[Story]) -> np.ndarray:
    """A point for each of `stories`: its own if it is on the map, else beside its nearest there."""
    index = _index(space, method)
    scores = index.against_sample(index.features_of(stories), len(stories))
    nearest = np.argsort(-scores, axis=1)[:, :_ANCHORS]
    placed = np.average(points[nearest], axis=1, weights=20.0 ** -np.arange(_ANCHORS))
    for row, column in zip(*np.nonzero(space.texts.copies(stories)), strict=True):
        placed[row] = points[column]
    return placed


def _index(space: Space, method: OneMethod) -> Index:
    """A probability is near 0 for all but relatives, so such a method is mapped by its `rough` one."""
    index = space.index(method)
    rough = index.method.calibrated and index.method.rough
    return space.index(index.method.sibling(rough)) if rough else index
