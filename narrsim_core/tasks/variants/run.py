"""Group a corpus into tellings of one story. No title or label is read until the groups are made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.methods import OneMethod, parse_method
from narrsim_core.methods.base import Method
from narrsim_core.methods.plot import Plot, Setting
from narrsim_core.plot.profile import Profile, lemmas, profiles
from narrsim_core.plot.verdict import FEWEST_WORDS, SAME, SAME_SETTING, why_unknown
from narrsim_core.progress import track
from narrsim_core.store.cache import code_version
from narrsim_core.stories import Corpus
from narrsim_core.tasks.variants.agreement import Agreement, agreement
from narrsim_core.tasks.variants.copies import find_copies
from narrsim_core.tasks.variants.evidence import ByMethod, ByPlot, BySetting, Evidence
from narrsim_core.tasks.variants.graph import Linker, find_groups, fitted
from narrsim_core.tasks.variants.shared import shared_episodes, shared_words
from narrsim_core.text.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame
    from scipy.sparse import csr_array

MOST_STORIES = 20_000
STRICTNESS = {"strict": -1.5, "usual": 0.0, "loose": 1.5}  # Added to every link's log odds.
SURE, MAYBE = 0.7, 0.2  # Mean links to a group: a member under the first is in doubt.
FEWEST_FOR_CONTEXT = 10  # A smaller corpus cannot show what is usual in it.
_MOST_MAYBE = 3

Gathered = tuple[list[tuple[int, float]], list[int]]


@dataclass(frozen=True)
class Group:
    """`members` are ids, the most typical first, and `ties` each one's mean link to the others, 0 to 1.

    `strength` is their mean. `doubtful` members are weakly tied, and the stories in `maybe` just fell
    short. `episodes` are sentences of the first member that the others match; `words` are shared words.
    """

    members: list[str]
    strength: float
    ties: list[float]
    doubtful: list[str]
    maybe: list[str]
    episodes: list[str]
    words: list[str]


@dataclass(frozen=True)
class CopySet:
    """Stories with one text, or nearly. They count as one story in grouping, and so share a group."""

    members: list[str]
    kind: str  # `exact` or `near`.


@dataclass(frozen=True, repr=False)
class Variants:
    """`groups`, the strongest first. `unread` has the ids of stories that the method cannot judge."""

    corpus: Corpus
    groups: list[Group]
    copies: list[CopySet]
    unread: list[str]
    method: str
    strictness: str
    backends: dict[str, str]
    warnings: list[str]

    @cached_property
    def agreement(self) -> Agreement | None:
        """The groups against the corpus's families, if it has any."""
        return agreement(self.corpus, [group.members for group in self.groups])

    @cached_property
    def alone(self) -> list[str]:
        """The stories that are in no group."""
        grouped = {member for group in self.groups for member in group.members}
        return [story.id for story in self.corpus.stories if story.id not in grouped]

    @cached_property
    def originals(self) -> dict[str, str]:
        """For each copy, the fullest story of its set."""
        return {copy: found.members[0] for found in self.copies for copy in found.members[1:]}

    def rows(self) -> list[dict[str, Any]]:
        """A row for each story, group by group, and then those that stand alone."""
        placed: list[tuple[str, Any, Any, Any, bool]] = [
            (member, number, group.strength, tie, member in group.doubtful)
            for number, group in enumerate(self.groups, 1)
            for member, tie in zip(group.members, group.ties, strict=True)
        ]
        return [
            {"group": number, "id": one, "title": (story := self.corpus.story(one)).title}
            | {"family": story.family, "strength": strength, "tie": tie, "doubtful": doubtful}
            | {"copy_of": self.originals.get(one)}
            for one, number, strength, tie, doubtful in placed
            + [(a, None, None, None, False) for a in self.alone]
        ]

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim variants --json` prints."""
        return {
            "corpus": {"name": self.corpus.name, "stories": len(self.corpus)},
            "groups": list(map(asdict, self.groups)),
            "copies": list(map(asdict, self.copies)),
            "alone": self.alone,
            "agreement": self.agreement and asdict(self.agreement),
        } | {name: getattr(self, name) for name in ("unread", "method", "strictness", "backends", "warnings")}

    def to_frame(self) -> DataFrame:
        """`rows`; a story that stands alone has no group."""
        from pandas import DataFrame

        return DataFrame(self.rows()).astype({"group": "Int64"})

    def __repr__(self) -> str:
        return f"<Variants: {len(self.groups)} groups; {len(self.alone)} of {len(self.corpus)} stories alone>"


def find_variants(space: Space, method: OneMethod = "plot", strictness: str = "usual") -> Variants:
    """The groups by `plot`, by `setting` or by any other method."""
    corpus, chosen = space.corpus, parse_method(method, space.settings)
    corpus.check_ids()
    if strictness not in STRICTNESS:
        raise InputError(f"There is no strictness “{strictness}”. Choose from {', '.join(STRICTNESS)}.")
    if len(corpus) > MOST_STORIES:
        raise InputError(
            f"Grouping is limited to {MOST_STORIES:,} stories. Choose some with a filter (--where)."
        )
    name = space.texts.key(corpus.column("id"), chosen.key, strictness, code_version("tasks/variants"))
    found = space.texts.cache("variants", chosen).json(
        name, lambda: _find(space, chosen, STRICTNESS[strictness])
    )
    groups, copies = [Group(**one) for one in found["groups"]], [CopySet(**one) for one in found["copies"]]
    warnings = _warnings(corpus, found["unread"], chosen)
    return Variants(
        corpus, groups, copies, found["unread"], str(chosen), strictness, chosen.backends(), warnings
    )


def _find(space: Space, method: Method, shift: float) -> dict[str, Any]:
    ids, documents = space.corpus.column("id"), list(map(Document.of, space.corpus.stories))
    copies = find_copies(documents)
    sets = {place: [place] for place in range(len(ids))} | {one.places[0]: one.places for one in copies}
    places = sorted(sets.keys() - {place for one in copies for place in one.places[1:]})
    read: dict[int, Profile] = {}
    if isinstance(method, Plot | Setting):
        read = dict(zip(places, profiles([documents[place] for place in places]), strict=True))
    unread = [place for place, profile in read.items() if why_unknown(profile)]
    kept = sorted(set(places) - set(unread))
    found = [([(place, 1.0)], list[int]()) for place in unread]
    if kept:
        evidence, linker = _evidence(space, method, kept, [read[place] for place in kept if read])
        for members, maybe in _gathered(*find_groups(evidence, linker, shift)):
            found.append(([(kept[one], tie) for one, tie in members], [kept[one] for one in maybe]))
    words, groups = {place: lemmas(documents[place]) for place in places}, []
    stories_with = Counter(word for seen in words.values() for word in seen)
    for members, maybe in track(found, "Finding what each group shares"):
        ties = {ids[copy]: round(tie, 4) for place, tie in members for copy in sets[place]}
        if len(ties) > 1:
            told = [read[place] for place, _ in members] if isinstance(method, Plot) else []
            group = Group(
                list(ties),
                round(float(np.mean([tie for _, tie in members])), 4),
                list(ties.values()),
                [member for member, tie in ties.items() if tie < SURE],
                [ids[place] for place in maybe],
                shared_episodes(told) if told[1:] else [],
                shared_words([words[place] for place, _ in members], stories_with, len(places)),
            )
            groups.append(group)
    copied = {ids[place] for one in copies for place in one.places[1:]}
    groups.sort(key=lambda g: (len({*g.members} - copied) == 1, -round(g.strength, 2), -len(g.members)))
    return {
        "groups": list(map(asdict, groups)),
        "copies": [
            {"members": [ids[p] for p in c.places], "kind": "exact" if c.exact else "near"} for c in copies
        ],
        "unread": [ids[copy] for place in unread for copy in sets[place]],
    }


def _evidence(
    space: Space, method: Method, kept: list[int], read: Sequence[Profile]
) -> tuple[Evidence, Linker]:
    if isinstance(method, Setting):
        return BySetting(read), Linker.by_verdict(SAME_SETTING)
    if not isinstance(method, Plot):
        return ByMethod(Space(space.corpus.subset(kept), space.settings).index(method)), fitted()["method"]
    if len(kept) < FEWEST_FOR_CONTEXT:
        return ByPlot(read), Linker.by_verdict(SAME, rivals=max(len(kept) - 1, 1))
    return ByPlot(read), fitted()["plot"]


def _gathered(numbers: np.ndarray, links: csr_array) -> list[Gathered]:
    """For each group, of one story or more: its members with their ties, and the lone stories near it."""
    sizes = np.bincount(numbers, minlength=len(numbers))
    found: list[Gathered] = []
    for number in np.flatnonzero(sizes).tolist():
        if sizes[number] == 1:
            found.append(([(number, 1.0)], []))
            continue
        members = np.flatnonzero(numbers == number)
        sums = links[members].sum(axis=0)
        ties = zip(members.tolist(), (sums[members] / (len(members) - 1)).tolist(), strict=True)
        near = np.flatnonzero((sums >= MAYBE * len(members)) & (sizes[numbers] == 1))
        maybe = near[np.argsort(-sums[near])][:_MOST_MAYBE].tolist()
        found.append((sorted(ties, key=lambda tie: -round(tie[1], 4)), maybe))
    return found


def _warnings(corpus: Corpus, unread: list[str], method: Method) -> list[str]:
    found = []
    if unread:
        some = ", ".join(f"“{corpus.story(one).title}”" for one in unread[:3])
        found.append(
            f"Not judged, being under {FEWEST_WORDS} words or not in English: {some}"
            + f" and {len(unread) - 3:,} more. The method “tfidf” groups any text" * (len(unread) > 3)
            + "."
        )
    if len(corpus) < FEWEST_FOR_CONTEXT and not isinstance(method, Plot | Setting):
        found.append(
            f"With under {FEWEST_FOR_CONTEXT} stories, little shows which of this method's scores are high."
        )
    return found
