"""Vectors for texts and stories, each encoded once and kept in the disk cache."""

from collections.abc import Sequence

import numpy as np

from narrsim_core.encoders.base import Encoder
from narrsim_core.progress import report
from narrsim_core.store.cache import Cache, key
from narrsim_core.stories import Story
from narrsim_core.text.document import Document, views


def embed(encoder: Encoder, texts: Sequence[str], *, keep: bool) -> np.ndarray:
    """A unit row for each text. With `keep`, batches are cached as they finish, so work resumes."""
    cache, identity = Cache("vectors", keep=keep), encoder.identity
    keys = {text: key(identity, text) for text in texts}
    found = cache.get_many(list(keys.values()))
    missing = sorted((text for text, name in keys.items() if name not in found), key=len)
    total, done = sum(map(len, missing)), 0
    for start in range(0, len(missing), encoder.batch):
        report("Encoding sentences", done, total)
        batch = missing[start : start + encoder.batch]
        rows = encoder.encode(batch).astype(np.float32)
        fresh = {keys[text]: row.tobytes() for text, row in zip(batch, rows, strict=True)}
        cache.put_many(fresh)
        found |= fresh
        done += sum(map(len, batch))
    data = bytearray().join(found[keys[text]] for text in texts)
    return np.frombuffer(data, dtype=np.float32).reshape(len(texts), -1)


def embed_groups(
    encoder: Encoder, stories: Sequence[Story], texts: Sequence[Sequence[str]]
) -> list[np.ndarray]:
    """The rows for `texts[i]`, which come from `stories[i]`; a private story's stay in memory."""
    found: dict[int, np.ndarray] = {}
    for private in (False, True):
        places = [place for place, story in enumerate(stories) if story.private == private]
        known: dict[str, np.ndarray] = {}
        memos: list[dict[str, np.ndarray]] = [
            stories[place].derive(("vectors", encoder.identity), dict) for place in places if private
        ]
        for memo in memos:
            known |= memo
        flat = [text for place in places for text in texts[place] if text not in known]
        if flat:
            known |= zip(flat, embed(encoder, flat, keep=not private), strict=True)
        for index, place in enumerate(places):
            found[place] = np.array([known[text] for text in texts[place]], dtype=np.float32)
            if private:
                memos[index].update((text, known[text]) for text in texts[place])
    return [found[place] for place in range(len(stories))]


def sentence_vectors(
    encoder: Encoder, stories: Sequence[Story], mask: str, *, capitals: bool = False
) -> list[np.ndarray]:
    """For each story, a unit row for each of its masked sentences. `capitals` is `Document.of`'s."""
    documents = [Document.of(story, tagged=mask == "entities", capitals=capitals) for story in stories]
    return embed_groups(encoder, stories, [view.passages for view in views(documents, mask)])
