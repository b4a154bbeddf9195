"""One pair's LENS score, each term beside its usual value for unrelated stories."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.lens.channels import Channels
from narrsim_core.lens.checkpoint import Checkpoint
from narrsim_core.lens.split import Split, split_pair, split_rows
from narrsim_core.settings import SEED
from narrsim_core.stories import Corpus, Story

TERMS = ("graph", "text", "cross", "total")
PLACES = 3  # Decimals shown.

_SAMPLE = 24
_SAMPLE_FOR_A_SERVICE = 10  # Each story costs a call.


@dataclass(frozen=True)
class ExplainedPair:
    """Over `pairs` unrelated pairs of `corpus`, `usual` is each term's mean; 95% lie in `low` to `high`."""

    split: Split
    usual: Split
    low: Split
    high: Split
    pairs: int
    corpus: str
    backends: Mapping[str, str]
    warnings: tuple[str, ...]
    checkpoint: Checkpoint = field(repr=False)

    @property
    def finding(self) -> str:
        """The result in one sentence."""
        split, usual = self.split.rounded(PLACES), self.usual.rounded(PLACES)
        opening = (
            f"LENS gives a cosine of {split.cosine:.3f}, against {usual.cosine:.3f} for unrelated stories"
        )
        if self.split.cosine <= self.high.cosine:
            return f"{opening}: no more alike than unrelated stories can be."
        return (
            f"{opening}. Above their usual values, the graph adds {split.graph - usual.graph:+.3f} and the "
            f"text {split.text - usual.text:+.3f}."
        )

    def rows(self) -> list[dict[str, object]]:
        """The terms as a table."""
        columns = {
            "This pair": self.split.rounded(PLACES),
            "Usual": self.usual.rounded(PLACES),
            "Usual, from": self.low,  # Each term has a range of its own, so these two do not add up.
            "Usual, to": self.high,
        }
        return [
            {"Part": term} | {name: round(getattr(s, term), PLACES) + 0.0 for name, s in columns.items()}
            for term in (*TERMS, "cosine")
        ]


def explain_pair(space: Space, a: Story, b: Story) -> ExplainedPair:
    """The split for `a` and `b`, against a fixed sample of the corpus."""
    channels = Channels(space.settings)
    scale = space.result("lens", lambda: _scale(space.corpus, channels), channels.identity())
    return ExplainedPair(
        split_pair(a, b, space.settings),
        Split(**scale["usual"]),
        Split(**scale["low"]),
        Split(**scale["high"]),
        scale["pairs"],
        space.corpus.name if scale["own"] else demo_corpus().name,
        channels.backends(),
        tuple(filter(None, [channels.mismatch()])),
        channels.checkpoint,
    )


def _scale(corpus: Corpus, channels: Channels) -> dict[str, object]:
    is_local = channels.settings.extractor == "local" and not channels.text_encoder.remote
    size = _SAMPLE if is_local else _SAMPLE_FOR_A_SERVICE
    stories = _unrelated(corpus, size)
    if not (own := len(stories) >= _SAMPLE_FOR_A_SERVICE):
        stories = _unrelated(demo_corpus(), size)
    a, b = np.triu_indices(len(stories), 1)
    terms = split_rows(channels.graph(stories), channels.text(stories), a, b, channels.weight)
    scales = {name: Scale(values) for name, values in terms.items()}
    return {
        "usual": {name: scale.spread()[0] for name, scale in scales.items()},
        "low": {name: scale.quantile(0.025) for name, scale in scales.items()},
        "high": {name: scale.quantile(0.975) for name, scale in scales.items()},
        "pairs": len(a),
        "own": own,
    }


def _unrelated(corpus: Corpus, size: int) -> list[Story]:
    """Up to `size` stories, no two of one family."""
    shuffled = [corpus.stories[place] for place in np.random.default_rng(SEED).permutation(len(corpus))]
    return list({s.family or s.digest: s for s in shuffled}.values())[:size]
