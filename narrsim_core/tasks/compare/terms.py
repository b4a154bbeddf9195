"""The lexical evidence for a pair: the terms that carry its score, and its act-by-act grid."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from narrsim_core.index.space import Space
from narrsim_core.methods.lemma import Lemma
from narrsim_core.methods.three_act import ThreeAct
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.text.document import Document
from narrsim_core.text.sentences import act_bounds
from narrsim_core.text.words import STOP_WORDS, WORD, Span, lemma, straighten

TOP_TERMS = 25


@dataclass(frozen=True)
class Term:
    """A lemma or a pair of lemmas in both stories, and its part of their `lemma` cosine."""

    text: str
    weight: float
    is_name: bool


@dataclass(frozen=True)
class Wording:
    """`marks` has, for each story, the places of the top terms by kind: `name` or `shared`."""

    terms: list[Term]
    marks: list[dict[str, list[Span]]]


@dataclass(frozen=True)
class ActGrid:
    """The `lemma` cosine of each act of one story with each act of the other, and the acts' texts."""

    cosines: np.ndarray
    a: list[str]
    b: list[str]

    @property
    def matching(self) -> float:
        """`three-act`: the mean of the diagonal."""
        return float(np.diag(self.cosines).mean())

    @property
    def overall(self) -> float:
        """`orderless`: the mean of every cell."""
        return float(self.cosines.mean())


def compare_wording(space: Space, a: Story, b: Story) -> Wording:
    """Every shared term, the weightiest first. Their weights sum to the `lemma` score."""
    shared = list(space.index(Lemma()).method.explain(a, b).items())
    top = {text for text, _ in shared[:TOP_TERMS]}
    words = [_content_words(story) for story in (a, b)]
    names = {word for found in words for word, _, is_name in found if is_name} - {
        word for found in words for word, _, is_name in found if not is_name
    }
    terms = [Term(text, weight, any(word in names for word in text.split())) for text, weight in shared]
    return Wording(terms, [_marks(found, top) for found in words])


def act_grid(space: Space, a: Story, b: Story, mask: str, acts: int) -> ActGrid:
    """The cells that `three-act` and `orderless` average."""
    method = space.fitted(ThreeAct(mask, Settings(acts)))
    texts = [
        [" ".join(sentences[start:end]) for start, end in act_bounds(len(sentences), acts)]
        for sentences in (Document.of(a).originals, Document.of(b).originals)
    ]
    return ActGrid(method.act_cosines(a, b), *texts)


def _content_words(story: Story) -> list[tuple[str, Span, bool]]:
    """Each word that the `lemma` space counts: its lemma, its place, and whether it is a name."""
    hidden = np.zeros(len(Document.of(story).text) + 1, bool)
    for start, end in Document.of(story).view("all").hidden:
        hidden[start:end] = True
    found = ((lemma(word[0]), word.span()) for word in WORD.finditer(straighten(Document.of(story).text)))
    return [
        (word, span, bool(hidden[span[0]]))
        for word, span in found
        if len(word) > 1 and word not in STOP_WORDS
    ]


def _marks(words: list[tuple[str, Span, bool]], terms: set[str]) -> dict[str, list[Span]]:
    marked = {word for word in words if word[0] in terms}
    marked.update(word for pair in pairwise(words) if f"{pair[0][0]} {pair[1][0]}" in terms for word in pair)
    return {
        kind: sorted(span for _, span, is_name in marked if is_name == (kind == "name"))
        for kind in ("name", "shared")
    }
