"""Two stories against each other: scores on a scale, the evidence, and a reading."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.methods import Methods, parse_method, parse_methods
from narrsim_core.methods.base import Blend, Method
from narrsim_core.methods.roles import read_cast
from narrsim_core.stories import Story
from narrsim_core.tasks.compare import reference
from narrsim_core.tasks.compare.alignment import (
    Match,
    OrderTest,
    chance_cosines,
    fitted_sentences,
    match_sentences,
    order_test,
)
from narrsim_core.tasks.compare.background import Background, background
from narrsim_core.tasks.compare.casting import Casting, corpus_pairings, pair_up
from narrsim_core.tasks.compare.reading import Reading, read, shared_names
from narrsim_core.tasks.compare.terms import Wording, compare_wording
from narrsim_core.text.cautions import check_story

LEXICAL = ("tfidf", "lemma", "three-act", "orderless", "hybrid")
BLIND = ("passages", "dtw", "embedding", "roles")  # Shown without names only: that is how `fusion` uses them.


@dataclass(frozen=True)
class Score:
    """A method's score, and the share of unrelated pairs of about these lengths that score lower."""

    score: float
    percentile: float


@dataclass(frozen=True)
class Meaning:
    """The evidence that needs the encoder. None of it has seen a name, but for `fusion`'s words."""

    shares: dict[str, dict[str, float]]
    matches: list[Match]
    order: OrderTest | None
    casting: Casting


@dataclass(frozen=True, repr=False)
class Comparison:
    """`meaning` is there when `fusion` was among the methods; otherwise the reading rests on words."""

    a: Story
    b: Story
    methods: dict[str, Method]
    scores: dict[str, Score]
    reading: Reading
    wording: Wording
    meaning: Meaning | None
    background: str
    backends: dict[str, str]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim compare --json` prints, but for LENS's split."""
        found: dict[str, Any] = {
            "scores": {name: asdict(score) for name, score in self.scores.items()},
            "reading": {"kind": self.reading.kind, "text": str(self.reading)},
            "background": self.background,
            "backends": self.backends,
            "warnings": self.warnings,
        }
        if meaning := self.meaning:
            found["shares"] = meaning.shares
            found["order_p"] = meaning.order and meaning.order.p
            found["roles"] = [
                {"a": pair.a.name, "b": pair.b.name, "percentile": pair.percentile}
                for pair in meaning.casting.pairings
            ]
        return found

    def __repr__(self) -> str:
        return f"<Comparison: {self.reading}>"


def lexical_methods(mask: str = "all") -> list[str]:
    """The methods that need no model, with names and without."""
    return [name for method in LEXICAL for name in (method, f"{method}:{mask}")]


def fused_methods(mask: str = "all") -> list[str]:
    """`fusion` with names and without, which a full comparison needs fitted."""
    return ["fusion", f"fusion:{mask}"]


def default_methods(mask: str = "all") -> list[str]:
    """What a comparison scores unless told otherwise."""
    return [*fused_methods(mask), *(f"{method}:all" for method in BLIND), *lexical_methods(mask)]


def compare_stories(space: Space, a: Story, b: Story, methods: Methods | None = None) -> Comparison:
    """Compare two stories as plain text, against the unrelated pairs of `space`'s corpus."""
    chosen = parse_methods(default_methods() if methods is None else methods, space.settings)
    warnings = list(dict.fromkeys(check_story(a) + check_story(b)))
    scale = background(space, a, b)

    def measure(method: Method) -> Score:
        score = scale.space.index(method).pair(a, b)
        return Score(score, scale.percentile(method, score))

    scores = {name: measure(method) for name, method in chosen.items()}
    fused = [method for method in chosen.values() if isinstance(method, Blend) and method.needs]
    names, plot = shared_names(a, b), parse_method("fusion:all" if fused else "lemma:all", space.settings)
    likeness, main = measure(plot).percentile, scale.of(plot)
    meaning = _meaning(main, a, b, [*fused, plot]) if fused else None
    warnings += main.warnings
    reading = read(likeness, names, meaning.order if meaning else None, main.misfit, rough=bool(warnings))
    if a.text == b.text:
        reading = Reading(
            "same-names", "The two texts are identical.", "Give two different stories to compare."
        )
    elif not meaning:
        reading = replace(
            reading, reasons=f"{reading.reasons} This rests on shared words alone, and ignores order."
        )
    backends = {role: name for method in chosen.values() for role, name in method.backends().items()}
    if apart := [name for name, method in chosen.items() if scale.of(method) is not main]:
        other = scale.of(chosen[apart[0]])
        warnings += [f"The percentiles of {', '.join(apart)} are among {other}.", *other.warnings]
    wording = compare_wording(scale.space, a, b)
    return Comparison(
        a, b, chosen, scores, reading, wording, meaning, str(main), backends, list(dict.fromkeys(warnings))
    )


def _meaning(scale: Background, a: Story, b: Story, fused: list[Method]) -> Meaning:
    space, sentences = scale.space, fitted_sentences(scale.space)
    shares = {str(method): space.index(method).method.explain(a, b) for method in fused}
    if scale.own and space.is_unseen(a) and space.is_unseen(b):
        cosines, pairings = Scale(reference.shipped()["cosines"]), Scale(reference.shipped()["pairings"])
    else:
        name = ("chance cosines", space.corpus.digest, space.settings)
        cosines = space.texts.once(name, lambda: Scale(chance_cosines(sentences.own, space.groups)))
        pairings = corpus_pairings(space)
    rows_a, rows_b = sentences.sentences([a, b]).parts()
    if scale.misfit:  # What all such texts have in common would pass for a match.
        common = np.vstack([rows_a, rows_b]).mean(axis=0)
        rows_a, rows_b = unit(rows_a - common), unit(rows_b - common)
    matches = match_sentences(rows_a, rows_b, cosines)
    casting = pair_up(read_cast(a, rows_a), read_cast(b, rows_b), rows_a, rows_b, pairings)
    return Meaning(shares, matches, order_test(rows_a, rows_b, matches), casting)
