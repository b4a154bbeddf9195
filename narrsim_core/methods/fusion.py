"""`fusion`: the recommended score, a weighted sum of standardised channels."""

from collections.abc import Iterable, Sequence

import numpy as np

from narrsim_core.methods import shortlist
from narrsim_core.methods.base import Bundle, Scorer
from narrsim_core.methods.dtw import Dtw
from narrsim_core.methods.embedding import Embedding
from narrsim_core.methods.hubness import Corrected
from narrsim_core.methods.lemma import Lemma
from narrsim_core.methods.passages import Passages
from narrsim_core.methods.roles import Roles
from narrsim_core.stories import Story

# Chosen on the remakes' development queries and Tell-Me-Again; docs/methods.md has the procedure.
WEIGHTS = {"words": 0.35, "passages": 0.35, "order": 0.2, "roles": 0.1}


class Words(Corrected, Lemma):
    """`lemma`, with the table that a hubness correction needs."""


class Fusion(Corrected):
    """Σ weight × z, where z is a channel's score in standard deviations of the cohort's pairs.

    Only `words` follows the mask. The other channels never see a name.
    """

    @property
    def channels(self) -> list[Corrected]:
        """The scorers, in the order of `WEIGHTS`."""
        blind = (Passages, Dtw, Roles)
        return [self.space.fitted(Words, self.mask), *(self.space.raw.fitted(kind, "all") for kind in blind)]

    def features(self, stories: Sequence[Story]) -> Bundle:
        words, *blind = self.channels
        raw = [story.raw() for story in stories]
        return Bundle(words.features(stories), *(channel.features(raw) for channel in blind))

    def build_index(self) -> Bundle:
        return Bundle(*(channel.index for channel in self.channels))

    def shares(self, a: Bundle, b: Bundle) -> dict[str, np.ndarray]:
        """Each channel's weighted z. Their sum is the score."""
        return self._weighted(c.scores(x, y) for c, x, y in zip(self.channels, a.parts, b.parts, strict=True))

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        return _total(self.shares(a, b))

    def build_table(self) -> np.ndarray:
        return _total(self._weighted(channel.table for channel in self.channels))

    def score_strangers(self) -> np.ndarray:
        return _total(self._weighted(channel.stranger_scores for channel in self.channels))

    def candidates(self, a: Bundle) -> np.ndarray:
        if len(self.space.corpus) <= shortlist.SCORE_ALL_UP_TO:
            return super().candidates(a)
        (words, *costly), (_, *weights) = self.channels, WEIGHTS.values()
        known = WEIGHTS["words"] * _standard(words, words.scores(a.parts[0], words.index)) - self.handicap
        embedding = self.space.raw.fitted(Embedding, "all")
        meaning = _standard(embedding, embedding.scores(a.parts[1].parts[1], embedding.index))

        def exact(row: np.ndarray, places: np.ndarray) -> np.ndarray:
            scores = known[row][:, places]
            for weight, channel, mine in zip(weights, costly, a.parts[1:], strict=True):
                scores = scores + weight * _standard(
                    channel, channel.scores(mine[row], channel.index[places])
                )
            return scores

        return shortlist.rerank(known + sum(weights) * meaning, exact)

    def backends(self) -> dict[str, str]:
        return self.channels[1].backends()

    def _weighted(self, scores: Iterable[np.ndarray]) -> dict[str, np.ndarray]:
        parts = zip(WEIGHTS.items(), self.channels, scores, strict=True)
        return {name: weight * _standard(channel, part) for (name, weight), channel, part in parts}


def _total(shares: dict[str, np.ndarray]) -> np.ndarray:
    return np.asarray(sum(shares.values()))


def _standard(channel: Scorer, scores: np.ndarray) -> np.ndarray:
    def scale() -> tuple[float, float]:
        pairs = channel.cohort_scores[~channel.space.copies(channel.space.cohort_stories)].astype(float)
        return (float(pairs.mean()), float(pairs.std())) if len(pairs) and pairs.std() > 1e-6 else (0, 1)

    mean, deviation = channel.once("scale", scale)
    return (scores - mean) / deviation
