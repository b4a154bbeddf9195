"""Which names are people's, and which of them name the same character."""

import re
from collections import Counter

from narrsim_core.text.capitals.names import join_names
from narrsim_core.text.words import TITLES, WORD, Span, straighten, wordset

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
_PREPOSITIONS = _LOCATIVES | wordset("to from of for into on toward towards through")
_SURELY_A_CHARACTER = 4  # Mentions after which even “the Beast” is one, if it ever acts.
_BEFORE = re.compile(r"([^\W\d_]+)\s+$")
_SUBJECT = re.compile(r"'s\b|,? who\b|\s+(?:(?:then|also|\w+ly) )?(?!as\b|his\b|its\b)[a-z]+s\b")
_HE = wordset("mr mister sir lord king prince duke count baron emperor father brother uncle monsieur")
_SHE = wordset(
    "mrs ms miss dame lady queen princess duchess countess baroness empress mother sister aunt madame"
)
_WIFE = wordset("mrs lady madame")
_PRONOUN = re.compile(r"[^.!?]{0,120}?\b(?:(he|his|him|himself)|she|her|herself)\b")


def people(text: str, words: list[Span]) -> list[Span]:
    """The names among `words` that may be people's, by a vote over each name's mentions.

    A name is a person's unless it is a known place, or follows “in” or “the” more than it acts.
    """
    text = straighten(text)
    names = {span: _parts(text[slice(*span)]) for span in join_names(text, words)}
    votes: Counter[str] = Counter()
    for span, parts in names.items():
        titled = len(parts) > 1 and parts[0] in TITLES
        votes.update(
            dict.fromkeys(parts, 2 if titled else -2 if parts[-1] in _PLACE_WORDS else _vote(text, *span))
        )
    return [span for span, parts in names.items() if sum(votes[part] for part in parts) >= 0]


def characters(text: str, names: list[Span]) -> list[list[Span]]:
    """Each character's mentions among `names`, judged by the words around a name and never by the name."""
    text = straighten(text)

    def is_person(mentions: list[Span]) -> bool:
        votes = sum(_vote(text, *span) for span in mentions)
        free = [span for span in mentions if _previous(text, span[0]) not in _PREPOSITIONS | _ARTICLES]
        acts = any(_SUBJECT.match(text, end) for _, end in mentions)
        return (votes >= 0 and bool(free)) or (acts and len(mentions) >= _SURELY_A_CHARACTER)

    return [person for person in _merge_aliases(text, names) if is_person(person)]


def _merge_aliases(text: str, mentions: list[Span]) -> list[list[Span]]:
    """Mentions grouped into characters, the most mentioned first.

    A short form joins the one fuller name that holds all its words. Where several do, as with a
    family's surname, it joins the one mentioned most. Mr and Mrs never merge, and nor does a
    Lady Macbeth with a Macbeth who is mostly followed by “he”.
    """
    forms: dict[tuple[frozenset[str], str], list[Span]] = {}
    wives = []
    for start, end in mentions:
        parts = _parts(straighten(text[start:end]))
        sex = "he" if parts[0] in _HE else "she" if parts[0] in _SHE else ""
        core = frozenset(part for part in parts if part not in TITLES) or frozenset(parts)
        forms.setdefault((core, sex), []).append((start, end))
        if parts[0] in _WIFE:
            wives.append(core)
    for core in wives:
        if _is_he(text, forms.get((core, ""), [])):
            forms.setdefault((core, "he"), []).extend(forms.pop((core, "")))
    groups: list[tuple[frozenset[str], set[str], list[Span]]] = []
    for core, sex in sorted(forms, key=lambda form: -len(form[0])):
        hosts = [group for group in groups if core <= group[0] and _agree(sex, group[1], core < group[0])]
        if not hosts:
            groups.append((core, set(), []))
        _, sexes, spans = max(hosts, key=lambda group: len(group[2])) if hosts else groups[-1]
        sexes.add(sex)
        spans += forms[core, sex]
    return sorted((sorted(spans) for _, _, spans in groups), key=lambda spans: (-len(spans), spans[0]))


def _is_he(text: str, mentions: list[Span]) -> bool:
    pronouns = filter(None, (_PRONOUN.match(text, end) for _, end in mentions))
    return sum(1 if pronoun[1] else -1 for pronoun in pronouns) >= 2


def _agree(sex: str, sexes: set[str], shorter: bool) -> bool:
    if sex == "she" and shorter:  # Mrs Hale is seldom the Tom Hale of the same story.
        return "she" in sexes
    return not sex or not (sexes - {"", sex})


def _parts(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)] or [name]


def _previous(text: str, start: int) -> str:
    before = _BEFORE.search(text, max(start - 20, 0), start)
    return before[1].lower() if before else ""


def _vote(text: str, start: int, end: int) -> int:
    previous = _previous(text, start)
    if previous in _ARTICLES:
        return -1
    if previous in _LOCATIVES:
        return 0 if text.startswith("'s", end) else -1
    return 1 if _SUBJECT.match(text, end) else 0
