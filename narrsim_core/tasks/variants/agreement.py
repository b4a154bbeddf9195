"""Groups against the family labels that a corpus already has. Grouping itself reads none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb

from narrsim_core.stories import Corpus


@dataclass(frozen=True)
class Suspect:
    """A story that is grouped with the family `suggested`, and not with its own, if it has one."""

    id: str
    family: str | None
    suggested: str
    others: int  # Of that family, in its group.


@dataclass(frozen=True)
class Agreement:
    """Over the pairs of the `labelled` stories. A share is None where there is no pair to take it of."""

    labelled: int
    precision: float | None
    recall: float | None
    f1: float | None
    suspects: list[Suspect]


def agreement(corpus: Corpus, groups: Sequence[Sequence[str]]) -> Agreement | None:
    """None for a corpus with no labels."""
    if not corpus.families:
        return None
    tallies = [Counter(filter(None, (corpus.story(one).family for one in group))) for group in groups]
    right = _pairs(size for tally in tallies for size in tally.values())
    grouped, related = _pairs(tally.total() for tally in tallies), _pairs(corpus.families.values())
    suspects = []
    for group, tally in zip(groups, tallies, strict=True):
        for story in map(corpus.story, group):
            others = tally - Counter([story.family or ""])
            for family, size in others.most_common(1):
                # Of a pair under two labels, either may be wrong: suspect the one that has left its family.
                left = corpus.families.get(story.family or "", 0) > 1 and corpus.families[family] == 1
                if story.family not in others and 2 * size > others.total() and (size > 1 or left):
                    suspects.append(Suspect(story.id, story.family, family, size))
    return Agreement(
        sum(corpus.families.values()),
        right / grouped if grouped else None,
        right / related if related else None,
        2 * right / (grouped + related) if grouped + related else None,
        sorted(suspects, key=lambda suspect: (suspect.family is None, -suspect.others)),
    )


def _pairs(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)
