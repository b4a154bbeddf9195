"""Figures that no page shows: how well percentiles and readings hold, and how well roles are matched."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from benchmarks.timing import Inputs, Timing
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.space import Space
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.compare.background import background
from narrsim_core.tasks.compare.casting import casting_accuracy
from narrsim_core.tasks.compare.run import compare_stories
from narrsim_core.tasks.search import CLEAR_HIT, search_corpus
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


def readings(inputs: Inputs) -> list[Timing | str]:
    """How the pairs within families are read, and how often a search with no relative finds a clear match."""
    corpus = inputs.corpus()
    space = Space(corpus)
    related = [(a, b) for a, b in combinations(corpus.stories, 2) if a.family == b.family]
    kinds = Counter(compare_stories(space, a, b, "fusion:all").reading.kind for a, b in related)
    lines: list[Timing | str] = [f"{len(related)} related pairs: {dict(kinds.most_common())}"]
    withheld = set(list(corpus.families)[::2])
    rest = Corpus("half the remakes", tuple(s for s in corpus.stories if s.family not in withheld))
    for searched in map(Space, (rest, demo_corpus())):
        found = [search_corpus(searched, s, top=1) for s in corpus.stories if s.family in withheld]
        clear = np.mean([one.chance is not None and one.chance <= CLEAR_HIT for one in found])
        lines.append(f"{searched.corpus.name}: a clear match in {clear:.1%} of {len(found)} such searches")
    return lines


def roles(inputs: Inputs) -> list[Timing | str]:
    """Role matching in the test families, where a remake keeps a character's name."""
    corpus = inputs.corpus()
    found = casting_accuracy(Space(corpus), split_queries(corpus, Design()).test)
    return [
        f"Of {found.characters} characters, roles pair {found.by_role:.1%} rightly "
        f"({found.by_role_and_shown:.1%} clearly enough to be shown), and mention counts "
        f"{found.by_mentions:.1%}; the gain's 95% interval is {found.gain_ci[0]:+.1%} to "
        f"{found.gain_ci[1]:+.1%}"
    ]
