"""Figures that no page shows: how well percentiles are calibrated, and how well roles are matched."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from benchmarks.timing import Inputs, Timing
from narrsim_core.evaluation.background import background
from narrsim_core.evaluation.casting import casting_accuracy
from narrsim_core.evaluation.split import Design, split_queries
from narrsim_core.methods.space import Space
from narrsim_core.stories import Corpus


def false_alarms(corpus: Corpus, methods: Sequence[str], fold: int) -> np.ndarray:
    """By short and long, then by method: the share of unrelated pairs that pass the 99th percentile.

    The pairs come from a third of the families, and the background from the other two.
    """
    withheld = set(list(corpus.families)[fold::3])
    held = [story for story in corpus.stories if story.family in withheld]
    space = Space(Corpus("background", tuple(s for s in corpus.stories if s.family not in withheld)))
    tables = {scorer: scorer.scores(*[scorer.features(held)] * 2) for scorer in map(space.scorer, methods)}
    shares = []
    for half in np.array_split(np.argsort([story.words for story in held], kind="stable"), 2):
        passed = []
        for i, j in list(combinations(half, 2))[::2]:
            if held[i].family != held[j].family:
                scale = background(space, held[i], held[j])
                passed.append(
                    [scale.percentile(scorer, table[i, j]) >= 0.99 for scorer, table in tables.items()]
                )
        shares.append(np.mean(passed, axis=0))
    return np.array(shares)


def percentiles(inputs: Inputs) -> list[Timing | str]:
    """`false_alarms`, with each third of the families held out in turn."""
    corpus, methods = inputs.corpus(), ["fusion", "fusion:all", "passages:all", "tfidf", "lemma:all"]
    short, long = np.mean([false_alarms(corpus, methods, fold) for fold in range(3)], axis=0)
    return [
        f"{name}: {a:.1%} of short pairs, {b:.1%} of long"
        for name, a, b in zip(methods, short, long, strict=True)
    ]


def roles(inputs: Inputs) -> list[Timing | str]:
    """Role matching in the test families, where a remake keeps a character's name."""
    corpus = inputs.corpus()
    found = casting_accuracy(Space(corpus), split_queries(corpus, Design()).test)
    return [
        f"Of {found.characters} characters, roles pair {found.by_role:.1%} rightly "
        f"({found.by_role_and_shown:.1%} "
        f"clearly enough to be shown), and mention counts {found.by_mentions:.1%}; the gain's 95% "
        "interval is "
        f"{found.gain_ci[0]:+.1%} to {found.gain_ci[1]:+.1%}"
    ]
