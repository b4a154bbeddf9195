"""A pair's research scores: each method's, on the scale of a corpus's unrelated pairs."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from narrsim_core.index.space import Space
from narrsim_core.methods import Methods, parse_methods
from narrsim_core.methods.base import Blend, Method
from narrsim_core.methods.plot import Plot
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.background import background
from narrsim_core.tasks.compare.terms import Wording, compare_wording

LEXICAL = ("tfidf", "lemma", "three-act", "orderless", "hybrid")
BLIND = ("passages", "dtw", "embedding", "roles")  # Shown without names only: that is how `fusion` uses them.


@dataclass(frozen=True)
class Score:
    """A method's score, and the share of unrelated pairs of about these lengths that score lower."""

    score: float
    percentile: float


@dataclass(frozen=True)
class Research:
    """`shares` has the channels that each fused score is the sum of. `space` gave the scale."""

    space: Space
    methods: dict[str, Method]
    scores: dict[str, Score]
    shares: dict[str, dict[str, float]]
    wording: Wording
    background: str
    backends: dict[str, str]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The keys of `narrsim compare --json` that depend on the corpus."""
        scores = {name: asdict(score) for name, score in self.scores.items()}
        return {"scores": scores, "shares": self.shares, "background": self.background}


def lexical_methods(mask: str = "all") -> list[str]:
    """The methods that need no model, with names and without."""
    return [name for method in LEXICAL for name in (method, f"{method}:{mask}")]


def default_methods(mask: str = "all") -> list[str]:
    """What a comparison scores unless told otherwise."""
    return ["fusion", f"fusion:{mask}", *(f"{method}:all" for method in BLIND), *lexical_methods(mask)]


def research(space: Space, a: Story, b: Story, methods: Methods) -> Research:
    """Score two stories as plain text, against the unrelated pairs of `space`'s corpus."""
    chosen, scale = parse_methods(methods, space.settings), background(space, a, b)
    scores, shares = {}, {}
    for name, method in chosen.items():
        score = scale.space.index(method).pair(a, b)
        scores[name] = Score(score, scale.percentile(method, score))
        if isinstance(method, Blend) and method.needs:
            for twin in (method, type(method)("all", space.settings)):
                shares[str(twin)] = scale.space.fitted(twin).explain(a, b)
    main = scale.of(next(iter(chosen.values())))
    warnings = list(main.warnings)
    if apart := [name for name, method in chosen.items() if scale.of(method) is not main]:
        other = scale.of(chosen[apart[0]])
        warnings += [f"The percentiles of {', '.join(apart)} are among {other}.", *other.warnings]
    backends = {role: name for method in chosen.values() for role, name in method.backends().items()}
    wording = compare_wording(scale.space, a, b)
    return Research(
        scale.space, chosen, scores, shares, wording, str(main), backends, list(dict.fromkeys(warnings))
    )


def closer_stories(space: Space, a: Story, b: Story) -> list[Story]:
    """The corpus's other stories whose plots are closer to `a`'s than `b`'s is, the closest first."""
    index, stories = space.index(Plot()), space.corpus.stories
    scores = index.candidates([a])[0]
    lead = scores - index.pair(a, b) > 1e-4  # Scores level off near 1, where a smaller lead means nothing.
    places = np.argsort(-scores, kind="stable")[: lead.sum()]
    return [stories[place] for place in places if stories[place].text not in (a.text, b.text)]
