"""Fit the weights of grouping on development data: `python -m narrsim_core.training.variants`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache

import numpy as np

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.space import Space
from narrsim_core.plot.model import Measures
from narrsim_core.plot.profile import Profile, profiles
from narrsim_core.settings import SEED
from narrsim_core.store import paths
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.variants.evidence import ByMethod, ByPlot, Evidence, Pairs
from narrsim_core.tasks.variants.graph import NEIGHBOURS, WEIGHTS, Linker, in_context
from narrsim_core.text.document import Document
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.regression import Examples, fit_routes

FOLKTALES = paths.PACKAGE.parent / "data" / "folktales" / "tales.jsonl"
# Corpora are drawn with these numbers of families, of which these shares keep more than one story.
_FAMILIES, _RELATED = (8, 20, 50, 150, 400), (0.0, 0.3, 1.0)
_LENIENCE = 2.0  # In log odds. The first round only has to keep relatives from counting as rivals.
_METHODS = ("tfidf", "lemma:all", "setting", "plot-likeness")

# The demo and the moved plots were written to mislead words and names, which real collections seldom do.
_WEIGHTS = {"remakes": 2, "folktales": 1, "tell-me-again": 1, "demo": 0.3, "moved": 0.1}

Families = list[list[Document]]
Case = tuple[str, np.ndarray, Pairs, Measures]


@dataclass(frozen=True)
class Draw:
    """One corpus, its source, and each story's family."""

    source: str
    documents: list[Document]
    families: np.ndarray


class _Remembering(ByPlot):
    """Works out each verdict once, however many corpora hold the pair."""

    known: dict[tuple[Profile, Profile], float] = {}  # noqa: RUF012

    def verdicts(self, pairs: Pairs) -> np.ndarray:
        keys = [(self.profiles[a], self.profiles[b]) for a, b in pairs.T]
        if new := [place for place, key in enumerate(keys) if key not in self.known]:
            self.known.update(
                zip((keys[place] for place in new), super().verdicts(pairs[:, new]), strict=True)
            )
        return np.array([self.known[key] for key in keys])


def development() -> dict[str, Families]:
    """Each development set's families. None of them is a set that grouping is reported on."""
    real = sources.real_sets()
    tales = [(row["family"] or row["id"], row["text"]) for row in sources.rows(FOLKTALES)]
    plots = [plot for plot in sources.plots() if not plot.tunes_encoder][:60]
    return {
        "folktales": _families(tales),
        "demo": _families([(str(story.family), story.text) for story in demo_corpus().stories]),
        "remakes": list(real["remakes"].values()),
        "tell-me-again": list(real["tell-me-again"].values()),
        "moved": [[telling.document for telling in plot.tellings] for plot in plots],
    }


def draws(sets: dict[str, Families], seed: int = SEED) -> Iterator[Draw]:
    """Corpora of many sizes from each set, some with no relatives at all."""
    random = np.random.default_rng(seed)
    for name, families in sets.items():
        for size in sorted({min(size, len(families)) for size in _FAMILIES}):
            for related in _RELATED * max(1, 40 // size):
                chosen = [families[place] for place in np.sort(random.permutation(len(families))[:size])]
                kept = [f if random.random() < related else [f[random.integers(len(f))]] for f in chosen]
                numbers = np.repeat(np.arange(size), list(map(len, kept)))
                yield Draw(name, [document for family in kept for document in family], numbers)


def by_plot(draw: Draw) -> list[Evidence]:
    """The evidence that `plot` groups by."""
    return [_Remembering(list(map(_profile, draw.documents)))]


def by_methods(draw: Draw) -> list[Evidence]:
    """That of several unlike methods, so that one rule serves them all."""
    stories = tuple(Story(str(place), "", one.text, private=True) for place, one in enumerate(draw.documents))
    for story, document in zip(stories, draw.documents, strict=True):
        story.derive(Document, lambda: document)  # noqa: B023
    return [ByMethod(Space(Corpus(draw.source, stories)).index(method)) for method in _METHODS]


def cases(corpora: Sequence[Draw], evidence_of: Callable[[Draw], list[Evidence]]) -> Iterator[Case]:
    """Each corpus's pairs of neighbours, with their measures."""
    for draw in corpora:
        for evidence in evidence_of(draw):
            pairs = evidence.neighbours(NEIGHBOURS)
            yield draw.source, draw.families, pairs, evidence.measure(pairs)


def fit(found: Sequence[Case], routes: int) -> Linker:
    """The regressions on those pairs. A set's weight does not depend on its size."""
    stories = Counter(source for source, families, _, _ in found for _ in families)
    examples = Examples.joined(
        [
            Examples.of(
                in_context(pairs, measures, families),
                np.equal(*families[pairs]),
                _WEIGHTS[source] / stories[source],
            )
            for source, families, pairs, measures in found
        ]
    )
    plain = replace(examples, measures={k: v for k, v in examples.measures.items() if "lead" not in k})
    rising = [name for name in examples.measures if name != "stories"]
    return Linker(fit_routes(plain, routes, rising, _LENIENCE), fit_routes(examples, routes, rising))


@cache
def _profile(document: Document) -> Profile:
    return profiles([document])[0]


def _families(texts: list[tuple[str, str]]) -> Families:
    found: dict[str, list[Document]] = {}
    for family, text in texts:
        found.setdefault(family, []).append(sources.read(text))
    return list(found.values())


def main() -> None:
    """Write the weights."""
    corpora = list(draws(development()))
    fitted = {"plot": fit([*cases(corpora, by_plot)], 2), "method": fit([*cases(corpora, by_methods)], 1)}
    WEIGHTS.write_text(json.dumps({name: asdict(one) for name, one in fitted.items()}, indent=1) + "\n")


if __name__ == "__main__":
    main()
