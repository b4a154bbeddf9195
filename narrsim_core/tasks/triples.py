"""Which of two stories is closer to an anchor: any method's answers, accuracy and paired tests."""

import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from narrsim_core.datasets.imports import read_table
from narrsim_core.datasets.triples import texts_from_table
from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.lens.channels import Channels
from narrsim_core.lens.triples import count_test_triples, distinct_stories, fingerprint
from narrsim_core.methods import Methods, parse_methods
from narrsim_core.methods.base import Method
from narrsim_core.progress import track
from narrsim_core.settings import DEFAULT_ENCODER
from narrsim_core.stats.resampling import Difference, Interval, holm, interval, sign_flip
from narrsim_core.stories import Story, Triple
from narrsim_core.text.language import caution, language

DEFAULT_METHODS = ("lens", "lens-graph", "lens-text", "tfidf")
CHOSEN_ON_TEST = (
    "These are SemEval test triples. The shipped model never trained on them, but its design was chosen "
    "on them, so its figures here may be a little optimistic."
)

_ENGLISH_NODES = (
    "This checkpoint reads its graphs with an English encoder, whichever encoder reads the text. For other "
    "languages, rely on lens-text, or train a checkpoint with: narrsim lens train --node-encoder"
)
_FEW_TIES = 0.05  # Up to this share, the table's count of ties is enough.


@dataclass(frozen=True)
class Accuracy:
    """Over the labelled triples. With none, `triples` counts them all and the rest is None."""

    correct: int | None
    triples: int
    accuracy: float | None
    accuracy_ci: Interval | None


@dataclass(frozen=True, eq=False)
class TripleReport:
    """`margins[method][i]` is anchor·a less anchor·b; a is the answer when it is above zero."""

    triples: Sequence[Triple]
    margins: Mapping[str, np.ndarray]
    results: Mapping[str, Accuracy]
    comparisons: tuple[Difference, ...]
    backends: Mapping[str, str]
    warnings: tuple[str, ...]


def judge_triples(
    space: Space, triples: Sequence[Triple], methods: Methods = DEFAULT_METHODS
) -> TripleReport:
    """Score `triples`. A method that needs a vocabulary or a scale takes it from the corpus of `space`."""
    fitted = {name: space.index(one).method for name, one in parse_methods(methods, space.settings).items()}
    stories, index = distinct_stories(triples)
    margins = {name: _margins(method, stories, index) for name, method in fitted.items()}
    warnings = _language_cautions(stories) + [
        f"{name} ties on {ties} triples, which count as the answer b."
        for name, margin in margins.items()
        if (ties := int((margin == 0).sum())) > _FEW_TIES * len(triples)
    ]
    if any("checkpoint" in method.needs for method in fitted.values()):
        warnings += _checkpoint_cautions(Channels(space.settings), triples)
    return TripleReport(
        triples,
        margins,
        {name: accuracy(triples, margin) for name, margin in margins.items()},
        compare_answers(triples, margins, list(combinations(margins, 2))),
        {role: name for method in fitted.values() for role, name in method.backends().items()},
        tuple(warnings),
    )


def accuracy(triples: Sequence[Triple], margins: np.ndarray) -> Accuracy:
    """With a 95% bootstrap interval that resamples anchors, or their families where those are known."""
    right, groups = _outcomes(triples, margins)
    if not len(right):
        return Accuracy(None, len(triples), None, None)
    return Accuracy(int(right.sum()), len(right), float(right.mean()), interval(right, groups))


def compare_answers(
    triples: Sequence[Triple], margins: Mapping[str, np.ndarray], pairs: Sequence[tuple[str, str]]
) -> tuple[Difference, ...]:
    """Paired sign-flip tests, with Holm's adjustment over `pairs`."""
    if all(triple.a_is_closer is None for triple in triples):
        return ()
    outcomes = {name: _outcomes(triples, margin) for name, margin in margins.items()}
    gains = [(outcomes[a][0] - outcomes[b][0], outcomes[a][1]) for a, b in pairs]
    p_values = [sign_flip(*gain) for gain in gains]
    return tuple(
        Difference(a, b, float(gain.mean()), interval(gain, groups), p, adjusted)
        for (a, b), (gain, groups), p, adjusted in zip(pairs, gains, p_values, holm(p_values), strict=True)
    )


def track_a(rows: Sequence[Triple | None], margins: np.ndarray) -> bytes:
    """The task's `track_a.jsonl`: a line for each input row, null where a row had to be skipped."""
    answers = iter((margins > 0).tolist())
    return "".join(f"{json.dumps({'text_a_is_closer': row and next(answers)})}\n" for row in rows).encode()


def embed_stories(space: Space, stories: Sequence[Story], method: str = "lens") -> np.ndarray:
    """One float32 row for each story, which depends on no other of them."""
    vectors = space.index(method).method.vectors(stories)
    if vectors is None:
        raise InputError(f"{method} scores pairs and gives a story no dense vector. Use lens or embedding.")
    return vectors.astype(np.float32)


def read_track_b(name: str, data: bytes) -> list[Story]:
    """An uploaded Track B file's stories, which stay off the disk."""
    stories, _ = texts_from_table(read_table(name, data))
    return [replace(story, private=True) for story in stories]


def track_b(vectors: np.ndarray) -> bytes:
    """The task's `track_b.npy`."""
    buffer = io.BytesIO()
    np.save(buffer, vectors, allow_pickle=False)
    return buffer.getvalue()


def _margins(method: Method, stories: Sequence[Story], index: np.ndarray) -> np.ndarray:
    features = method.features(stories)
    scores = np.array(
        [
            method.score(features[row[:1]], features[row[1:]])[0]
            for row in track(list(index), "Scoring triples")
        ]
    )
    return np.where(index[:, 1] == index[:, 2], 0.0, scores[:, 0] - scores[:, 1])


def _outcomes(triples: Sequence[Triple], margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    labelled = [(t, margin) for t, margin in zip(triples, margins, strict=True) if t.a_is_closer is not None]
    right = [t.a_is_closer == (margin > 0) for t, margin in labelled]
    return np.array(right, dtype=float), np.array([t.anchor.family or t.anchor.digest for t, _ in labelled])


def _language_cautions(stories: Sequence[Story]) -> list[str]:
    found = Counter(filter(None, map(caution, stories)))
    return [f"For {count} of {len(stories)} stories, the text {text}" for text, count in found.items()]


def _checkpoint_cautions(channels: Channels, triples: Sequence[Triple]) -> list[str]:
    card = channels.checkpoint.card
    seen = set(card.seen)
    foreign = any(language(story) != "en" for t in triples for story in (t.anchor, t.a, t.b))
    known = sum(fingerprint(triple) in seen for triple in triples)
    cautions = [
        channels.mismatch(),
        known
        and f"The checkpoint was trained or adapted on {known:,} of these triples: this is no test of it.",
        foreign
        and channels.extractor.name == "local"
        and card.node_encoder == DEFAULT_ENCODER
        and _ENGLISH_NODES,
        count_test_triples(triples) and CHOSEN_ON_TEST,
    ]
    return [text for text in cautions if isinstance(text, str)]
