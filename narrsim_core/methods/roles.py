"""`roles`: characters as anonymous roles, matched one to one by what they do."""

import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.encoders.whitening import Ragged
from narrsim_core.methods.dtw import pooling
from narrsim_core.methods.embedding import Embedding, SentenceMethod
from narrsim_core.progress import track
from narrsim_core.stories import Story
from narrsim_core.text.document import Document, read_all
from narrsim_core.text.masks import PLACEHOLDER
from narrsim_core.text.words import STOP_WORDS, WORD, lemma

LEADS = 5  # Characters that count towards a story's score.
LARGEST_CAST = 12

# The parts of a role, and their weights, rounded from a fit on Tell-Me-Again pairs that keep a name.
_SCENES, _LEADING, _FOLLOWING, _WORDS, _TIMING = np.sqrt([0.3, 0.2, 0.1, 0.35, 0.05], dtype=np.float32)
_COMMON_GROUND = 0.7  # The part of the cast's mean scene that is taken from each character's.
_BUCKETS, _REACH, _FADE, _STAGES = 512, 8, 0.8, 6


def _roles(story: Story, rows: np.ndarray) -> np.ndarray:
    """A row a character: its sentences (`rows`), the words beside it and when it appears, by prominence."""
    view = Document.of(story).view("all")
    cast, spans = view.document.cast[:LARGEST_CAST], view.document.sentences
    starts = [start for start, _ in spans]
    mentions = sorted((span, who) for who, person in enumerate(cast) for span in person.mentions)
    places = [max(bisect_right(starts, start) - 1, 0) for (start, _), _ in mentions]
    crowd = Counter(places)
    present, leading, following = np.zeros((3, len(cast), len(spans)), np.float32)
    words = np.zeros((len(cast), _BUCKETS), np.float32)
    for index, ((span, who), place) in enumerate(zip(mentions, places, strict=True)):
        present[who, place] += crowd[place] ** -0.5
        (following if index and places[index - 1] == place else leading)[who, place] += 1
        _count(words[who], "after", WORD.findall(view.passage(span[1], spans[place][1])))
        _count(words[who], "before", reversed(WORD.findall(view.passage(spans[place][0], span[0]))))
    scenes = unit(present @ rows)
    parts = [
        _SCENES * unit(scenes - _COMMON_GROUND * scenes.sum(axis=0) / max(len(cast), 1)),
        _LEADING * unit(leading @ rows),
        _FOLLOWING * unit(following @ rows),
        _WORDS * unit(words),
        _TIMING * unit((leading + following) @ pooling(len(spans), _STAGES).T),
    ]
    counts = (leading + following).sum(axis=1)
    return np.hstack(parts) * np.sqrt(counts / max(counts.sum(), 1))[:, None]


def _count(bag: np.ndarray, side: str, neighbours: Iterable[str]) -> None:
    """Hash the words up to the next name into `bag`, with and without their side of the mention."""
    for distance, word in enumerate(islice(takewhile(PLACEHOLDER.__ne__, neighbours), _REACH)):
        if len(word) > 1 and word.lower() not in STOP_WORDS:
            for feature in (lemma(word), f"{side} {lemma(word)}"):
                half, bucket = divmod(zlib.crc32(feature.encode()), _BUCKETS)
                bag[bucket] += (-1) ** half * _FADE**distance


class Roles(SentenceMethod):
    """The cosines of the leads' roles, paired best first, each weighted by the pair's prominence."""

    name = "roles"
    label = "Characters, matched by what they do"
    rough = Embedding

    def describe(self, stories: Sequence[Story], sentences: Ragged) -> np.ndarray:
        leads = []
        read_all(map(Document.of, stories))
        for place, story in enumerate(track(stories, "Finding characters")):
            weighted = _roles(story, sentences.part(place))[:LEADS]
            leads.append(np.pad(weighted, ((0, LEADS - len(weighted)), (0, 0))))
        return np.array(leads, np.float32)

    def corpus_features(self) -> np.ndarray:
        return self.corpus.stored(self.key, lambda: {"leads": self.describe(self.corpus.stories, self.own)})[
            "leads"
        ]

    def score(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.sum([gains for _, _, gains in _pairings(a, b)], axis=0).reshape(len(a), len(b))

    def explain(self, a: Story, b: Story) -> dict[str, float]:
        both, (mine, theirs) = self.features([a, b]), (Document.of(story).cast for story in (a, b))
        return {
            f"{mine[i.item()].name} as {theirs[j.item()].name}": gain.item()
            for i, j, gain in _pairings(both[:1], both[1:])
            if gain
        }


def _pairings(a: np.ndarray, b: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Round by round, for every pair of stories: the two leads who are paired, and what they add."""
    products = a.reshape(-1, a.shape[2]) @ b.reshape(-1, b.shape[2]).T
    left = np.maximum(
        products.reshape(len(a), LEADS, len(b), LEADS).swapaxes(1, 2).reshape(-1, LEADS, LEADS), 0
    )
    pairs = np.arange(len(left))
    for _ in range(LEADS):
        mine, theirs = np.divmod(left.reshape(len(left), -1).argmax(axis=1), LEADS)
        yield mine, theirs, left[pairs, mine, theirs]
        left[pairs, mine] = left[pairs, :, theirs] = 0
