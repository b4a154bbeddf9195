"""Texts that were copied, and not retold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from narrsim_core.progress import batches, track
from narrsim_core.stories import fold
from narrsim_core.text.document import Document

_WORD = r"\w+"
_RUN = 4  # Words.
_NEAR = 0.65  # Of the longer text's runs. About one word in ten may differ.


@dataclass(frozen=True)
class Copies:
    """Places of stories, the fullest first. `exact`: only case, accents, punctuation or wrappers differ."""

    places: list[int]
    exact: bool


def find_copies(documents: Sequence[Document]) -> list[Copies]:
    """Sets of two or more texts that share most of their runs of words, names apart."""
    from sklearn.feature_extraction.text import HashingVectorizer

    count = len(documents)
    hashing = HashingVectorizer(token_pattern=_WORD, ngram_range=(_RUN, _RUN), n_features=2**24, norm=None)
    masked = (fold(document.view("all").text) for document in track(documents, "Reading stories"))
    runs = (hashing.transform(masked) != 0).astype(np.float32)
    sizes, columns = runs.getnnz(axis=1), runs.T.tocsr()
    first: dict[str, int] = {}
    twins = [
        first.setdefault(" ".join(re.findall(_WORD, fold(document.text))) or document.text, place)
        for place, document in enumerate(documents)
    ]
    pairs = [np.array([twins, range(count)])]
    for part in batches(count, 500, "Looking for copies"):
        shared = (runs[part] @ columns).tocoo()
        rows = shared.row + part.start
        near = shared.data >= _NEAR * np.maximum(sizes[rows], sizes[shared.col])
        pairs.append(np.array([rows[near], shared.col[near]]))
    links = np.hstack(pairs)
    _, labels = connected_components(coo_array((np.ones(links.shape[1]), links), (count, count)))
    sets = [np.flatnonzero(labels == label).tolist() for label in np.flatnonzero(np.bincount(labels) > 1)]
    return [
        Copies(sorted(places, key=lambda place: -sizes[place]), len({twins[place] for place in places}) == 1)
        for places in sets
    ]
