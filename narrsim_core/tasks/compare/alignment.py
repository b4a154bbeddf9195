"""Which sentences of two stories correspond, and whether they come in the same order."""

from dataclasses import dataclass

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.encoders.whitening import Ragged
from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.methods.dtw import align, pooling
from narrsim_core.methods.embedding import Embedding, SentenceMethod
from narrsim_core.settings import SEED

SHUFFLES = 999
FEWEST_SENTENCES = 4
CHANCE = 0.25  # At most this share of an unrelated story's sentences should find a match.
_SURE = 0.8  # A cosine that is a match however many stock sentences the corpus repeats.
_ENOUGH = 24  # A story of fewer sentences can find half of them in a long one by chance.
_MOST_SHUFFLED, _STRETCHES = 64, 16
_SAMPLE, _BLOCK = 1500, 512


@dataclass(frozen=True)
class Match:
    """Sentence `a` of the first story and sentence `b` of the second, by their places."""

    a: int
    b: int
    cosine: float


@dataclass(frozen=True)
class OrderTest:
    """The aligned score as told, and after each shuffle of both stories' sentences.

    `mutual` counts the sentences that are their own best match's best match, and `coverage` is their
    share: of the shorter story, if it has `_ENOUGH`. `concordance` is the order of those matches, from
    −1 (reversed) to 1, if there are several.
    """

    observed: float
    shuffled: np.ndarray
    mutual: int
    coverage: float
    concordance: float | None

    @property
    def p(self) -> float:
        """One-sided: how often a shuffle aligns at least as well."""
        return float((np.sum(self.shuffled >= self.observed) + 1) / (len(self.shuffled) + 1))


def fitted_sentences(space: Space) -> SentenceMethod:
    """What gives name-blind sentence vectors, whitened on the corpus."""
    return space.fitted(Embedding("all", space.settings))


def best_matches(a: np.ndarray, b: np.ndarray) -> list[Match]:
    """For each sentence of `a`, its nearest in `b`."""
    found = []
    for start in range(0, len(a), _BLOCK):
        cosines = a[start : start + _BLOCK] @ b.T
        found += [
            Match(start + i, int(j), float(cosines[i, j])) for i, j in enumerate(cosines.argmax(axis=1))
        ]
    return found


def match_sentences(a: np.ndarray, b: np.ndarray, chance: Scale) -> list[Match]:
    """Each sentence's best match, both ways, where it beats the `chance_cosines` for these lengths."""
    floor = min(chance.quantile(1 - CHANCE / max(len(a), len(b), 10)), _SURE)
    both = best_matches(a, b) + [Match(match.b, match.a, match.cosine) for match in best_matches(b, a)]
    kept = {(match.a, match.b): match for match in both if match.cosine > floor}
    return [kept[places] for places in sorted(kept)]


def _concordance(matches: set[Match]) -> float | None:
    """Goodman and Kruskal's gamma over the strongest matches."""
    strongest = sorted(matches, key=lambda match: (-match.cosine, match.a))[:_BLOCK]
    if len(strongest) < FEWEST_SENTENCES:
        return None
    a, b, weight = np.array([(match.a, match.b, match.cosine) for match in strongest]).T
    votes = np.sign(a[:, None] - a) * np.sign(b[:, None] - b) * np.outer(weight, weight) ** 2
    return float(votes.sum() / np.abs(votes).sum()) if votes.any() else None


def order_test(a: np.ndarray, b: np.ndarray, matches: list[Match]) -> OrderTest | None:
    """`dtw`'s alignment against shuffles; None if a story is too short to have an order.

    A long text is shuffled in `_STRETCHES`. Shuffling its sentences would blur every stretch into the
    same average, and so test whether it has scenes and not whether they are in order.
    """
    if min(len(a), len(b)) < FEWEST_SENTENCES:
        return None
    rng = np.random.default_rng(SEED)

    def events(rows: np.ndarray) -> np.ndarray:
        if len(rows) > _MOST_SHUFFLED:
            rows = np.array([stretch.mean(axis=0) for stretch in np.array_split(rows, _STRETCHES)])
        orders = np.tile(np.arange(len(rows)), (SHUFFLES + 1, 1))
        orders[1:] = rng.permuted(orders[1:], axis=1)
        return unit(np.tensordot(pooling(len(rows))[:, orders], rows, 1)).swapaxes(0, 1)

    scores = align((events(a) @ events(b).swapaxes(1, 2)).transpose(1, 2, 0))
    weakest_first = sorted(matches, key=lambda match: match.cosine)
    mutual = {*{m.a: m for m in weakest_first}.values()} & {*{m.b: m for m in weakest_first}.values()}
    shorter, longer = sorted((len(a), len(b)))
    coverage = len(mutual) / min(longer, max(shorter, _ENOUGH))
    return OrderTest(float(scores[0]), scores[1:], len(mutual), coverage, _concordance(mutual))


def chance_cosines(sentences: Ragged, families: np.ndarray) -> np.ndarray:
    """Sorted cosines between a sample of sentences from different families."""
    drawn = np.random.default_rng(SEED).permutation(len(sentences.rows))[:_SAMPLE]
    groups = families[np.searchsorted(sentences.starts, drawn, side="right") - 1]
    rows = sentences.rows[drawn]
    return np.sort((rows @ rows.T)[groups[:, None] < groups])
