"""Fitting the reader, and the models of plot and of setting, to labelled pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from narrsim_core.encoders.base import Encoder
from narrsim_core.plot.measures import measure
from narrsim_core.plot.model import Measures, Reader, Routes
from narrsim_core.plot.profile import Encoded, Profile, encode, profile
from narrsim_core.text.document import Document
from narrsim_core.training.plot.pairs import Labelled
from narrsim_core.training.plot.reader import fit_reader
from narrsim_core.training.plot.regression import Examples, fit_routes

# What each group of pairs counts for, by its kind or else its set. One that is not listed counts for 1.
WEIGHTS = {"tell-me-again": 4, "remakes": 3, "moved": 2, "look-alike": 3, "decoy": 1, "long": 0.5}
WEIGHTS |= {"one form": 0.3, "speeches": 0.2, "prose and speeches": 0.2, "shuffled": 0.08, "nearest": 0.02}
WEIGHTS |= {"backwards": 0.2, "scenes": 0.7}
WEIGHTS |= {"near miss": 0}  # Measured only: no measure sees that an outcome or a role was reversed.
_CAUTION = 2.5  # What a group of unrelated pairs counts for, against the related.
_MOVED = (
    0.35  # What the moved retellings count for. Finding the loosest of them costs false alarms everywhere.
)
_SMALL = 60  # A group with fewer pairs than this counts for less.
_ROUTES, _DECAY = 12, 2e-4


class Stories:
    """Encodes each document once, for any number of readers."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._encoded: dict[Document, Encoded] = {}

    def encoded(self, documents: Iterable[Document]) -> list[Encoded]:
        """Each of `documents`, without repeats."""
        wanted = list(dict.fromkeys(documents))
        if new := [document for document in wanted if document not in self._encoded]:
            self._encoded |= zip(new, encode(new, self.encoder), strict=True)
        return [self._encoded[document] for document in wanted]

    def profiles(self, documents: Iterable[Document], reader: Reader) -> dict[Document, Profile]:
        """Each document's profile."""
        return {story.document: profile(story, reader) for story in self.encoded(documents)}

    def reader(self, pairs: Sequence[Labelled]) -> Reader:
        """A reader fitted on the stories of `pairs`."""
        sets: dict[str, list[Document]] = defaultdict(list)
        for pair in (pair for pair in pairs if pair.kind != "shuffled"):
            sets[pair.set] += [pair.a, pair.b]
        return fit_reader({name: self.encoded(documents) for name, documents in sets.items()}, self.encoder)

    def measure(self, pairs: Sequence[Labelled], reader: Reader) -> Measures:
        """The measures of `pairs`."""
        known = self.profiles((document for pair in pairs for document in (pair.a, pair.b)), reader)
        return measure([(known[pair.a], known[pair.b]) for pair in pairs])


def fit_plot(pairs: Sequence[Labelled], measures: Measures) -> Routes:
    """The model of plot, shifted to an even bet."""
    same = np.array([pair.plot for pair in pairs])
    weights = _even(pairs, same) * [WEIGHTS.get(pair.kind or pair.set, 1) for pair in pairs]
    weights *= np.where(same, [_MOVED if pair.set == "moved" else 1 for pair in pairs], _CAUTION)
    even = float(np.log(weights[~same].sum() / weights[same].sum()))
    return fit_routes(Examples(measures, same, weights), _ROUTES, shift=even, decay=_DECAY)


def fit_setting(pairs: Sequence[Labelled], measures: Measures) -> Routes:
    """The model of setting, at an even bet. It reads no shared words, since a moved plot keeps many."""
    same = np.array([bool(pair.setting) for pair in pairs])
    weights = _even(pairs, same) * [pair.setting is not None and pair.kind != "shuffled" for pair in pairs]
    weights /= np.where(same, weights[same].sum(), weights[~same].sum())
    return fit_routes(Examples({"world": measures["world"]}, same, weights))


def _even(pairs: Sequence[Labelled], answers: np.ndarray) -> np.ndarray:
    groups = [
        (pair.set, pair.kind, pair.plot, answer) for pair, answer in zip(pairs, answers.tolist(), strict=True)
    ]
    counts = Counter(groups)
    return np.array([1 / max(counts[group], _SMALL) for group in groups])
