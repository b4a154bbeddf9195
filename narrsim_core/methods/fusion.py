"""`fusion`: the recommended score, a weighted sum of standardised channels."""

from collections.abc import Iterable, Sequence

import numpy as np

from narrsim_core.methods import shortlist
from narrsim_core.methods.base import Bundle, Scorer
from narrsim_core.methods.dtw import Dtw
from narrsim_core.methods.embedding import Embedding
from narrsim_core.methods.hubness import Corrected, corrected, hubness
from narrsim_core.methods.lemma import Lemma
from narrsim_core.methods.passages import Passages
from narrsim_core.methods.roles import Roles
from narrsim_core.stories import Story

# Chosen on the remakes' development queries and Tell-Me-Again; docs/methods.md has the procedure.
WEIGHTS = {"words": 0.35, "passages": 0.35, "order": 0.2, "roles": 0.1}
_STORIES_AT_ONCE = 1000


class Words(Corrected):
    """`lemma`, corrected for hubness."""

    uncorrected = Lemma


class Fusion(Scorer):
    """Σ weight × z, where z is a channel's score in standard deviations of the cohort's pairs.

    The sum is corrected for hubness once more, and each channel bears its own part of that. Only
    `words` follows the mask: the other channels never see a name. A story's features are each
    channel's, and then that hubness.
    """

    @property
    def channels(self) -> list[Corrected]:
        """The scorers, in the order of `WEIGHTS`."""
        blind = (Passages, Dtw, Roles)
        return [self.space.fitted(Words, self.mask), *(self.space.raw.fitted(kind, "all") for kind in blind)]

    def features(self, stories: Sequence[Story]) -> Bundle:
        words, *blind = self.channels
        raw = [story.raw() for story in stories]
        return self._bundle(stories, [words.features(stories), *(channel.features(raw) for channel in blind)])

    def build_index(self) -> Bundle:
        return self._bundle(self.space.corpus.stories, [channel.index for channel in self.channels])

    def shares(self, a: Bundle, b: Bundle) -> dict[str, np.ndarray]:
        """Each channel's part of the score. Their sum is the score."""
        scores = (channel.scores(a.parts[i], b.parts[i]) for i, channel in enumerate(self.channels))
        return dict(
            zip(WEIGHTS, corrected(self._weighted(scores), a.parts[-1].T, b.parts[-1].T), strict=True)
        )

    def scores(self, a: Bundle, b: Bundle) -> np.ndarray:
        return np.sum(list(self.shares(a, b).values()), axis=0)

    def score_cohort(self) -> np.ndarray:
        pull = self.index.parts[-1][self.space.cohort].sum(axis=1)
        return corrected(self._weighted(c.cohort_scores for c in self.channels).sum(axis=0), pull, pull)

    def score_strangers(self) -> np.ndarray:
        own = self._weighted(channel.cohort_scores for channel in self.channels).sum(axis=0)
        strangers = self._weighted(channel.stranger_scores for channel in self.channels).sum(axis=0)
        pull = hubness((own + strangers) / 2, ~self.space.unrelated)
        return corrected(strangers, pull, pull)

    def candidates(self, a: Bundle) -> np.ndarray:
        if len(self.space.corpus) <= shortlist.SCORE_ALL_UP_TO:
            return super().candidates(a)
        (words, *costly), (_, *weights) = self.channels, WEIGHTS.values()
        lexical = WEIGHTS["words"] * _standard(words, words.candidates(a.parts[0]))
        known = corrected(lexical, a.parts[-1].sum(axis=1), self.index.parts[-1].sum(axis=1))
        embedding = self.space.raw.fitted(Embedding, "all")
        meaning = _standard(embedding, embedding.candidates(a.parts[1].parts[-1]))

        def exact(row: np.ndarray, places: np.ndarray) -> np.ndarray:
            scores = known[row][:, places]
            for weight, channel, mine in zip(weights, costly, a.parts[1:-1], strict=True):
                scores = scores + weight * _standard(
                    channel, channel.scores(mine[row], channel.index[places])
                )
            return scores

        return shortlist.rerank(known + sum(weights) * meaning, exact)

    def backends(self) -> dict[str, str]:
        return self.channels[1].backends()

    def _weighted(self, scores: Iterable[np.ndarray]) -> np.ndarray:
        parts = zip(WEIGHTS.values(), self.channels, scores, strict=True)
        return np.array([weight * _standard(channel, part) for weight, channel, part in parts])

    def _bundle(self, stories: Sequence[Story], parts: list[Bundle]) -> Bundle:
        copies, pulls = self.space.copies(stories), []
        for rows in np.array_split(np.arange(len(stories)), 1 + len(stories) // _STORIES_AT_ONCE):
            scores = (channel.with_cohort(parts[i], rows) for i, channel in enumerate(self.channels))
            pulls.append(hubness(self._weighted(scores), copies[rows]).T)
        return Bundle(*parts, np.vstack(pulls))


def _standard(channel: Scorer, scores: np.ndarray) -> np.ndarray:
    def scale() -> tuple[float, float]:
        pairs = channel.cohort_scores[~channel.space.copies(channel.space.cohort_stories)]
        return (pairs.mean(), pairs.std()) if len(pairs) and pairs.std() > 1e-6 else (0.0, 1.0)

    mean, deviation = channel.once("scale", scale)
    return (scores - mean) / deviation
