"""The pilot's published figures (github.com/henry653/temporal-narrative-alignment)."""

from typing import NamedTuple

STORIES, TEST_QUERIES = 577, 371


class Row(NamedTuple):
    """One row of the published table."""

    correct: int
    mrr: float | None = None
    hit_at_5: float | None = None

    @property
    def p_at_1(self) -> float:
        return self.correct / TEST_QUERIES


class Difference(NamedTuple):
    """One published comparison."""

    difference: float
    ci: tuple[float, float]
    p: float
    p_holm: float


RESULTS = {
    "hybrid": Row(315, 0.876, 0.903),
    "tfidf": Row(309, 0.868, 0.900),
    "lemma": Row(296, 0.842, 0.900),
    "three-act": Row(263, 0.768, 0.836),
    "orderless": Row(248, 0.741, 0.836),
    "lemma:entities": Row(275, 0.795, 0.852),
    "three-act:entities": Row(247, 0.726, 0.792),
    "orderless:entities": Row(255, 0.754, 0.836),
    "story-kernel": Row(242),
}
COMPARISONS = {
    ("three-act", "orderless"): Difference(0.040, (0.018, 0.065), 0.0013, 0.0051),
    ("hybrid", "tfidf"): Difference(0.016, (0.0, 0.035), 0.1462, 0.2924),
    ("lemma:entities", "lemma"): Difference(-0.057, (-0.101, -0.013), 0.0177, 0.0532),
    ("three-act:entities", "orderless:entities"): Difference(-0.022, (-0.064, 0.020), 0.3771, 0.3771),
}
MASK_NOTE = (
    "The published study describes its mask as animate mentions (“characters”), yet its counts match "
    "“entities”, which hides inanimate ones too. Its code was not available to settle why."
)
