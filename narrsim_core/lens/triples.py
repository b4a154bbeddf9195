"""Triples as sets of stories, and the triples that a network must never learn from."""

import hashlib
from collections.abc import Sequence

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.lens.inventory import DATA
from narrsim_core.stories import Story, Triple


def fingerprint(triple: Triple) -> str:
    """Identifies a triple by its letters, whatever the order of its candidates."""
    anchor, *others = ("".join(filter(str.isalpha, s.text)) for s in (triple.anchor, triple.a, triple.b))
    return hashlib.sha256(repr((anchor, sorted(others))).encode()).hexdigest()[:10]


def count_test_triples(triples: Sequence[Triple]) -> int:
    """How many of `triples` are in the SemEval test set, under whatever file name."""
    known = set((DATA / "test_fingerprints.txt").read_text().split())
    return sum(fingerprint(triple) in known for triple in triples)


def refuse_test_triples(triples: Sequence[Triple]) -> None:
    """Keep the SemEval test set for evaluation."""
    if count := count_test_triples(triples):
        raise InputError(
            f"{count} of these triples are from the SemEval test set, which is for evaluation only. "
            "Train, adapt and tune on others, such as semeval-synthetic or tell-me-again."
        )


def distinct_stories(triples: Sequence[Triple]) -> tuple[list[Story], np.ndarray]:
    """Each story once, and for each triple the places of its anchor, a and b."""
    stories = {story.digest: story for t in triples for story in (t.anchor, t.a, t.b)}
    places = {digest: place for place, digest in enumerate(stories)}
    index = [[places[story.digest] for story in (t.anchor, t.a, t.b)] for t in triples]
    return list(stories.values()), np.array(index).reshape(-1, 3)
