"""`fusion`: the recommended score, a weighted sum of standardised channels."""

from collections.abc import Sequence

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


class Words(Corrected):
    """`lemma`, corrected for hubness."""

    uncorrected = Lemma


class Fusion(Scorer):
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
        parts = zip(WEIGHTS.items(), self.channels, a.parts, b.parts, strict=True)
        return {
            name: weight * _standard(channel, channel.scores(x, y)) for (name, weight), channel, x, y in parts
        }

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        return np.sum(list(self.shares(a, b).values()), axis=0)

    def score_cohort(self) -> np.ndarray:
        parts = zip(WEIGHTS.values(), self.channels, strict=True)
        return np.sum(
            [weight * _standard(channel, channel.cohort_scores) for weight, channel in parts], axis=0
        )

    def candidates(self, a: Bundle) -> np.ndarray:
        if len(self.space.corpus) <= shortlist.SCORE_ALL_UP_TO:
            return super().candidates(a)
        (words, *costly), (_, *weights) = self.channels, WEIGHTS.values()
        lexical = WEIGHTS["words"] * _standard(words, words.candidates(a.parts[0]))
        embedding = self.space.raw.fitted(Embedding, "all")
        meaning = _standard(embedding, embedding.candidates(a.parts[1].parts[2]))

        def exact(row: np.ndarray, places: np.ndarray) -> np.ndarray:
            parts = zip(weights, costly, a.parts[1:], strict=True)
            rest = sum(
                w * _standard(channel, channel.scores(x[row], channel.index[places]))
                for w, channel, x in parts
            )
            return lexical[row][:, places] + rest

        return shortlist.rerank(lexical + sum(weights) * meaning, exact)

    def backends(self) -> dict[str, str]:
        return self.channels[1].backends()


def _standard(channel: Scorer, scores: np.ndarray) -> np.ndarray:
    def scale() -> tuple[float, float]:
        space = channel.space
        pairs = channel.cohort_scores[~space.same_text(space.cohort_stories)]
        return (pairs.mean(), pairs.std()) if len(pairs) and pairs.std() > 1e-6 else (0.0, 1.0)

    mean, deviation = channel.once("scale", scale)
    return (scores - mean) / deviation
