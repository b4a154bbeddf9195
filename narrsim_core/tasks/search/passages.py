"""For a query and each of its hits, the pair of sentences that shows best why it was found."""

from collections import Counter, defaultdict

import numpy as np

from narrsim_core.encoders.lexicon import tokens
from narrsim_core.methods.base import Method
from narrsim_core.plot.verdict import Judgement
from narrsim_core.stories import Story
from narrsim_core.text.document import Document
from narrsim_core.text.masks import PLACEHOLDER

_MOST_PLACES = 20  # A word in more of the query's sentences than this points to none of them.
_BLOCK = 512


def by_meaning(judgement: Judgement) -> tuple[int, int]:
    """The nearest sentences with names hidden: by both encoders if the plots are related, else by subject."""
    encoders = slice(None) if judgement.related else slice(1, None)
    mine, theirs = (np.hstack([*profile.sentences[encoders]]) for profile in (judgement.a, judgement.b))
    best = np.concatenate(
        [(mine[at : at + _BLOCK] @ theirs.T).max(axis=1) for at in range(0, len(mine), _BLOCK)]
    )
    return int(best.argmax()), int((theirs @ mine[best.argmax()]).argmax())


def by_words(method: Method, stories: list[Story]) -> list[tuple[int, int]]:
    """The sentence pair with the most shared words, each counting for less the commoner it is here."""
    mine, *others = ([set(tokens(text)) for text in Document.of(one).lemmas(method.mask)] for one in stories)
    spread = Counter(word for sentences in (mine, *others) for words in sentences for word in words)
    where = defaultdict(list)
    for i, words in enumerate(mine):
        for word in words - {PLACEHOLDER}:
            where[word].append(i)
    best = []
    for sentences in others:
        shared: defaultdict[tuple[int, int], float] = defaultdict(float)
        for j, words in enumerate(sentences):
            for word in sorted(words & where.keys()):
                for i in where[word][:_MOST_PLACES]:
                    shared[i, j] += spread[word] ** -0.5
        best.append(max(shared, key=shared.__getitem__, default=(0, 0)))
    return best
