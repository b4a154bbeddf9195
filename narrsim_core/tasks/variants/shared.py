"""What the members of a group have in common."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from narrsim_core.plot.alignment import Grid
from narrsim_core.plot.episodes import LINK
from narrsim_core.plot.model import shipped
from narrsim_core.plot.profile import Profile

_MOST_OTHERS, _EPISODES, _WORDS = 5, 3, 8
_ELSEWHERE = 0.08  # A word that more of the other stories have tells nothing.
_TELLING = 8  # The words that a sentence needs to stand for an episode.


def shared_episodes(members: Sequence[Profile]) -> list[str]:
    """The first member's sentences that the others match best, in its order."""
    centre, others = members[0], members[1 : _MOST_OTHERS + 1]
    support = np.zeros(len(centre))
    for other in others:
        short, long = (centre, other) if centre.precedes(other) else (other, centre)
        grid = Grid.of(short, long)
        edges, axis = (grid.rows, 1) if short is centre else (grid.columns, 0)
        support += np.repeat(grid.chances(shipped().links).max(axis=axis), np.diff(edges)) / len(others)
    telling = np.where(support >= LINK, support * np.minimum(centre.lengths / _TELLING, 1), 0)
    stretches = [part for part in np.array_split(np.arange(len(centre)), _EPISODES) if telling[part].any()]
    return [centre.document.originals[part[telling[part].argmax()]] for part in stretches]


def shared_words(members: Sequence[Counter[str]], stories_with: Counter[str], stories: int) -> list[str]:
    """Words that most members have, and few other stories. `stories_with` counts them in the corpus."""
    inside = Counter(word for words in members for word in words)
    weights = {
        word: count * np.log((stories + 1) / stories_with[word]) * np.log1p(sum(m[word] for m in members))
        for word, count in inside.items()
        if count > max(1, len(members) / 3) and stories_with[word] - count <= _ELSEWHERE * stories
    }
    return sorted(weights, key=lambda word: (-weights[word], word))[:_WORDS]
