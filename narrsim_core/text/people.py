"""Which names are people's, and which of them name the same character."""

import re
from collections import Counter
from dataclasses import dataclass

from narrsim_core.stories import Story
from narrsim_core.text.names import join_names
from narrsim_core.text.words import STOP_WORDS, TITLES, WORD, Span, is_common, straighten, wordset

_PLACE_WORDS = wordset(
    "city street avenue road square river lake mount mountains island islands sea ocean bay valley "
    "county state states kingdom empire republic hotel hospital university college school academy "
    "church castle palace station airport bank company corporation inc club army navy war york "
    "angeles francisco vegas america england france germany india china japan russia italy europe "
    "africa london paris rome christmas earth monday tuesday wednesday thursday friday saturday "
    "sunday january february september october november december"
)
_LOCATIVES = wordset("in at near across throughout outside inside")
_ARTICLES = wordset("the a an")
_BEFORE = re.compile(r"([^\W\d_]+)\s+$")
_SUBJECT = re.compile(r"'s\b|,? who\b|\s+(?:(?:then|also|\w+ly) )?(?!as\b|his\b|its\b)[a-z]+s\b")
_HE = wordset("mr mister sir lord king prince duke count baron emperor father brother uncle monsieur")
_SHE = wordset(
    "mrs ms miss dame lady queen princess duchess countess baroness empress mother sister aunt madame"
)


@dataclass(frozen=True)
class Character:
    """One person: the fullest name, every form of it that the story uses, and each mention."""

    name: str
    aliases: tuple[str, ...]
    mentions: tuple[Span, ...]


def people(story: Story, words: list[Span]) -> list[Span]:
    """The names among `words` that belong to people, by a vote over each name's mentions.

    A name is a person's unless it follows “in” or “the” more than it acts or owns.
    """
    text = straighten(story.text)
    names = join_names(text, words)
    votes: Counter[str] = Counter()
    for start, end in names:
        parts = _parts(text[start:end])
        vote = _vote(text, start, end, parts)
        votes.update(dict.fromkeys(parts, vote))
    return [(start, end) for start, end in names if sum(votes[p] for p in _parts(text[start:end])) >= 0]


def cast(story: Story, mentions: list[Span]) -> list[Character]:
    """Mentions grouped into characters, the most mentioned first.

    A short form joins the one fuller name that holds all its words. Where several do, as with a
    family's surname, it joins the one mentioned most. Mr and Mrs never merge.
    """
    forms: dict[tuple[frozenset[str], str], list[Span]] = {}
    for start, end in mentions:
        parts = _parts(straighten(story.text[start:end]))
        sex = "he" if parts[0] in _HE else "she" if parts[0] in _SHE else ""
        core = frozenset(part for part in parts if part not in TITLES) or frozenset(parts)
        forms.setdefault((core, sex), []).append((start, end))
    groups: list[tuple[frozenset[str], set[str], list[Span]]] = []
    for core, sex in sorted(forms, key=lambda form: -len(form[0])):
        hosts = [group for group in groups if core <= group[0] and _agree(sex, group[1], core < group[0])]
        if not hosts:
            groups.append((core, set(), []))
        _, sexes, spans = max(hosts, key=lambda group: len(group[2])) if hosts else groups[-1]
        sexes.add(sex)
        spans += forms[core, sex]
    characters = [_character(story, sorted(spans)) for _, _, spans in groups]
    return sorted(characters, key=lambda person: (-len(person.mentions), person.mentions[0]))


def _agree(sex: str, sexes: set[str], shorter: bool) -> bool:
    if sex == "she" and shorter:  # Mrs Hale is seldom the Tom Hale of the same story.
        return "he" not in sexes and ("she" in sexes or len(sexes) == 0)
    return not sex or not (sexes - {"", sex})


def _character(story: Story, mentions: list[Span]) -> Character:
    aliases = tuple(dict.fromkeys(" ".join(story.text[start:end].split()) for start, end in mentions))
    return Character(max(aliases, key=lambda alias: len(alias.split())), aliases, tuple(mentions))


def _parts(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)] or [name]


def _vote(text: str, start: int, end: int, parts: list[str]) -> int:
    before = _BEFORE.search(text, max(start - 20, 0), start)
    previous = before[1].lower() if before else ""
    if len(parts) > 1 and parts[0] in TITLES:
        return 2
    if parts[-1] in _PLACE_WORDS or all(part in STOP_WORDS - {"bill", "will", "may"} for part in parts):
        return -2
    if previous in _ARTICLES:
        return 0 if parts[-1] in TITLES else -1 - all(map(is_common, parts))
    if previous in _LOCATIVES:
        return 0 if text.startswith("'s", end) else -1
    return 1 if _SUBJECT.match(text, end) else 0
