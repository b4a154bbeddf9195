"""The whitenings and word counts. They are fitted on texts alone, with no labels."""

from collections import Counter

import numpy as np

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.plot.model import Reader
from narrsim_core.plot.profile import encode, lemmas, lengths, weights
from narrsim_core.training.plot.pairs import Labelled

_SENTENCES = 12  # Taken from each story, so that long ones do not decide.
_SENTENCE_FLOOR, _STORY_FLOOR = 1.0, 0.3  # Of the mean variance: the higher, the milder the whitening.
_FEWEST_STORIES = 4


def fit_reader(pairs: list[Labelled], encoder: Encoder) -> Reader:
    """A reader for `encoder`. Each set counts by the square root of its size."""
    sets = {document: pair.set for pair in reversed(pairs) for document in (pair.a, pair.b)}
    documents, sizes = list(sets), Counter(sets.values())
    shares = np.array([sizes[name] ** -0.5 for name in sets.values()])
    tuned, stock = encode(documents, encoder)
    means = np.array([unit(weights(lengths(d)) @ rows) for d, rows in zip(documents, stock, strict=True)])
    whitenings = _whitening("details", means, shares, _STORY_FLOOR)
    for name, stories in (("plot", tuned), ("setting", stock)):
        some = [rows[:: -(-len(rows) // _SENTENCES)] for rows in stories]
        whitenings |= _whitening(
            name, np.concatenate(some), shares.repeat([*map(len, some)]), _SENTENCE_FLOOR
        )
    counts = Counter(lemma for document in documents for lemma in lemmas(document))
    words = {lemma: count for lemma, count in sorted(counts.items()) if count >= _FEWEST_STORIES}
    return Reader(encoder, whitenings, words, len(documents))


def _whitening(name: str, rows: np.ndarray, shares: np.ndarray, floor: float) -> dict[str, np.ndarray]:
    variances, axes = np.linalg.eigh(np.cov(rows.T, aweights=shares))
    parts = {
        "centre": np.average(rows, 0, shares),
        "matrix": axes / np.sqrt(variances + floor * variances.mean()),
    }
    # Rounded as they will be stored, so that the models are fitted on what users get.
    return {f"{name}.{part}": a.astype(np.float16).astype(np.float32, order="C") for part, a in parts.items()}
