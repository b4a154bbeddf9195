"""A story as the verdict sees it: each masked sentence by what happens in it and by what it is about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.encoders.vectors import embed_groups
from narrsim_core.plot.model import Reader, shipped, stock_encoder
from narrsim_core.progress import batches
from narrsim_core.store.cache import key
from narrsim_core.text.document import Document
from narrsim_core.text.masks import PLACEHOLDER
from narrsim_core.text.words import STOP_WORDS

_STORIES_AT_ONCE = 200
_GIST_SHARE, _WORLD_SHARE = 0.5, 0.6


class Encoded(NamedTuple):
    """All that a profile is made from: each masked sentence's two vectors and length, and the lemmas."""

    document: Document
    tuned: np.ndarray
    stock: np.ndarray
    lengths: np.ndarray
    lemmas: Counter[str]
    digest: str

    def mean(self, rows: np.ndarray) -> np.ndarray:
        """One unit vector from a row for each sentence."""
        return unit(weights(self.lengths) @ rows)


@dataclass(frozen=True, eq=False)
class Profile:
    """No name is in it. `sentences` is by (encoder, sentence, dimension), with the plot encoder first.

    The story has four unit vectors: `gist` and `topic` by the plot and the stock encoder, `details` with the
    common topics taken out, and `world` from its words. `words` is its unit vector of TF-IDF by lemma.
    """

    document: Document
    sentences: np.ndarray = field(repr=False)
    lengths: np.ndarray = field(repr=False)
    gist: np.ndarray = field(repr=False)
    topic: np.ndarray = field(repr=False)
    details: np.ndarray = field(repr=False)
    world: np.ndarray = field(repr=False)
    words: dict[str, float] = field(repr=False)
    digest: str

    @property
    def plot(self) -> np.ndarray:
        """One unit vector for shortlists and maps, near both close versions and moved ones."""
        return _joined(self.gist, self.details, _GIST_SHARE)

    @property
    def setting(self) -> np.ndarray:
        """One unit vector for its world and subject."""
        return _joined(self.world, self.topic, _WORLD_SHARE)

    @cached_property
    def focus(self) -> np.ndarray:
        """By each encoder, how alike its sentences are. A story of one theme resembles others by chance."""
        return np.linalg.norm(self.sentences.mean(axis=1), axis=-1)

    def __len__(self) -> int:
        return len(self.lengths)

    def edges(self, count: int) -> np.ndarray:
        """The first sentence of each of `count` even passages, and then the number of sentences."""
        return np.arange(count + 1) * len(self) // count

    def passages(self, count: int) -> np.ndarray:
        """`sentences`, pooled into `count` passages."""
        if count == len(self):
            return self.sentences
        owners = np.repeat(np.arange(count), np.diff(self.edges(count)))
        return unit(((owners == np.arange(count)[:, None]) * weights(self.lengths)) @ self.sentences)

    def precedes(self, other: Profile) -> bool:
        """Whether this is the shorter one. Every pair is worked in that order, which makes it symmetric."""
        return (len(self), self.digest) <= (len(other), other.digest)


def profiles(documents: Sequence[Document], reader: Reader | None = None) -> list[Profile]:
    """Each document's profile. Vectors are cached on disk; a private story's stay in memory."""
    reader = reader or shipped().reader
    parts = batches(len(documents), _STORIES_AT_ONCE, "Reading plots")
    return [profile(one, reader) for part in parts for one in encode(documents[part], reader.encoder)]


def encode(documents: Sequence[Document], encoder: Encoder) -> list[Encoded]:
    """Each document with its names masked, by the plot `encoder` and by the stock one."""
    stories, texts = [d.story for d in documents], [d.view("all").passages for d in documents]
    tuned, stock = (embed_groups(one, stories, texts) for one in (encoder, stock_encoder()))
    return [
        Encoded(one, x, y, np.array([max(len(s.split()), 1) for s in text]), lemmas(one), key(text))
        for one, text, x, y in zip(documents, texts, tuned, stock, strict=True)
    ]


def profile(story: Encoded, reader: Reader) -> Profile:
    """One story's profile."""
    sentences = np.stack([reader.whiten("plot", story.tuned), reader.whiten("setting", story.stock)])
    gist, details = (
        reader.whiten("gist", story.mean(story.tuned)),
        reader.whiten("details", story.mean(story.stock)),
    )
    seen = story.lemmas
    tfidf = unit((1 + np.log(list(seen.values()))) * [reader.rarity(lemma) for lemma in seen])
    words = dict(zip(seen, tfidf.tolist(), strict=True))
    vectors = gist, story.mean(sentences[1]), details, reader.world(seen)
    return Profile(story.document, sentences, story.lengths, *vectors, words, story.digest)


def lemmas(document: Document) -> Counter[str]:
    """How often each content word occurs, names apart."""
    words = " ".join(document.lemmas("all")).split()
    return Counter(word for word in words if len(word) > 1 and word != PLACEHOLDER and word not in STOP_WORDS)


def weights(counts: np.ndarray) -> np.ndarray:
    """What sentences of these lengths count for in a passage or a story."""
    return np.sqrt(counts, dtype=np.float32)


def _joined(first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
    return unit(np.concatenate([share**0.5 * first, (1 - share) ** 0.5 * second]))
