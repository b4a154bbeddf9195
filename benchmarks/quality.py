"""Figures that no page shows: how well percentiles hold, and what a search claims when it should not."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from benchmarks.timing import Inputs, Timing
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.space import Space
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.compare.background import background
from narrsim_core.tasks.search.run import CLEAR_HIT, search_corpus
from narrsim_core.tasks.study.design import Design, split_queries

_MOST_PAIRS = 2500


def false_alarms(corpus: Corpus, methods: Sequence[str], fold: int) -> np.ndarray:
    """By short and long, then by method: the share of unrelated pairs that pass the 99th percentile.

    The pairs come from a third of the families, and the background from the other two.
    """
    withheld = set(list(corpus.families)[fold::3])
    held = [story for story in corpus.stories if story.family in withheld]
    space = Space(Corpus("background", tuple(s for s in corpus.stories if s.family not in withheld)))
    return _passing(space, held, methods)


def _passing(space: Space, held: Sequence[Story], methods: Sequence[str]) -> np.ndarray:
    fitted = [space.index(name).method for name in methods]
    tables = {method: method.score(*[method.features(held)] * 2) for method in fitted}
    shares = []
    for half in np.array_split(np.argsort([story.words for story in held], kind="stable"), 2):
        passed, pairs = [], list(combinations(half, 2))
        for i, j in pairs[:: 1 + len(pairs) // _MOST_PAIRS]:
            if held[i].family != held[j].family:
                scale = background(space, held[i], held[j])
                passed.append(
                    [scale.percentile(method, table[i, j]) >= 0.99 for method, table in tables.items()]
                )
        shares.append(np.mean(passed, axis=0))
    return np.array(shares)


def false_alarms_on_the_demo(corpus: Corpus, methods: Sequence[str]) -> np.ndarray:
    """The same with the demo as the corpus, for test queries: the shipped reference holds none of them."""
    queries = split_queries(corpus, Design()).test
    return _passing(Space(demo_corpus()), [corpus.stories[place] for place in queries], methods)


def percentiles(inputs: Inputs) -> list[Timing | str]:
    """`false_alarms`, with each third of the families held out in turn, and then on the demo."""
    corpus, methods = inputs.corpus(), ["fusion", "fusion:all", "passages:all", "tfidf", "lemma:all"]
    shares = {
        "remakes": np.mean([false_alarms(corpus, methods, fold) for fold in range(3)], axis=0),
        "demo": false_alarms_on_the_demo(corpus, methods),
    }
    return [
        f"{name}, corpus {scale}: {short:.1%} of short pairs, {long:.1%} of long"
        for scale, found in shares.items()
        for name, short, long in zip(methods, *found, strict=True)
    ]


def searches(inputs: Inputs) -> list[Timing | str]:
    """How often a search with no relative to find claims one: by `fusion`'s chance, and by the verdict."""
    corpus, lines = inputs.corpus(), list[Timing | str]()
    withheld = set(list(corpus.families)[::2])
    rest = Corpus("half the remakes", tuple(s for s in corpus.stories if s.family not in withheld))
    queries = [story for story in corpus.stories if story.family in withheld]
    for space in map(Space, (rest, demo_corpus())):
        chances = [search_corpus(space, story, top=1).chance for story in queries]
        clear = np.mean([chance is not None and chance <= CLEAR_HIT for chance in chances])
        found = [search_corpus(space, story, "plot", 1) for story in queries]
        same = np.mean([one.hits[0].verdict == "same" for one in found])
        lines.append(
            f"{space.corpus.name}, {len(queries)} tries: clear match {clear:.1%}; by plot, the top hit is "
            f"the same {same:.1%}, and stands out {np.mean([bool(one.clear) for one in found]):.1%}"
        )
    return lines
