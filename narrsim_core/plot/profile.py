"""A story as the verdict sees it: each masked sentence by what happens in it and by what it is about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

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


@dataclass(frozen=True, eq=False)
class Profile:
    """No name is in it. `plot` and `setting` are unit vectors, for shortlists and maps.

    `sentences` is by (encoder, sentence, dimension), with the plot encoder first. `details` is the story's
    vector with the common topics taken out, and `words` its unit vector of TF-IDF by lemma.
    """

    document: Document
    sentences: np.ndarray = field(repr=False)
    lengths: np.ndarray = field(repr=False)
    plot: np.ndarray = field(repr=False)
    setting: np.ndarray = field(repr=False)
    details: np.ndarray = field(repr=False)
    words: dict[str, float] = field(repr=False)
    digest: str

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
    found = []
    for part in batches(len(documents), _STORIES_AT_ONCE, "Reading plots"):
        some = documents[part]
        for document, *vectors in zip(some, *encode(some, reader.encoder), strict=True):
            found.append(_profile(reader, document, *vectors))
    return found


def encode(documents: Sequence[Document], encoder: Encoder) -> list[list[np.ndarray]]:
    """Each document's masked sentences by the plot `encoder`, and then by the stock one."""
    stories, texts = [d.story for d in documents], [d.view("all").passages for d in documents]
    return [embed_groups(one, stories, texts) for one in (encoder, stock_encoder())]


def lemmas(document: Document) -> Counter[str]:
    """How often each content word occurs, names apart."""
    words = " ".join(document.lemmas("all")).split()
    return Counter(word for word in words if len(word) > 1 and word != PLACEHOLDER and word not in STOP_WORDS)


def lengths(document: Document) -> np.ndarray:
    """The words in each masked sentence, and at least one."""
    return np.array([max(len(text.split()), 1) for text in document.view("all").passages])


def weights(counts: np.ndarray) -> np.ndarray:
    """What sentences of these lengths count for in a passage or a story."""
    return np.sqrt(counts, dtype=np.float32)


def _profile(reader: Reader, document: Document, tuned: np.ndarray, stock: np.ndarray) -> Profile:
    counts = lengths(document)
    sentences = np.stack([reader.whiten("plot", tuned), reader.whiten("setting", stock)])
    plot, setting = unit(weights(counts) @ sentences)
    details = reader.whiten("details", unit(weights(counts) @ stock))
    seen = lemmas(document)
    tfidf = unit((1 + np.log(list(seen.values()))) * [reader.rarity(lemma) for lemma in seen])
    words = dict(zip(seen, tfidf.tolist(), strict=True))
    digest = key(document.view("all").passages)
    return Profile(document, sentences, counts, plot, setting, details, words, digest)
