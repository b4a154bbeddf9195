"""Who does what to whom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from narrsim_core.text.cast import Character
from narrsim_core.text.grammar import RELATIVES, is_noun, subject
from narrsim_core.text.tokens import Token
from narrsim_core.text.words import Span, wordset

_DONE = wordset("begin start continue manage proceed happen use keep")  # To begin to run is to run.
_UNDONE = wordset("refuse fail decline forget neglect")
_MEANT = wordset(
    "try attempt want wish hope plan plot intend mean decide resolve determine choose agree promise "
    "swear vow offer threaten pretend seem appear seek struggle learn need have dare prepare "
    "consider suggest stop long like"
)
_NEGATIVES = wordset("not n't never no nobody nothing none neither nor")
_THIRD_PERSON = {"be": "is", "have": "has"}
_MOST_LISTED = 4


@dataclass(frozen=True)
class Participant:
    """`character` is a place in the cast, or None for a thing or a passer-by. `span` is the mention."""

    name: str
    span: Span
    character: int | None


@dataclass(frozen=True)
class Event:
    """One verb of a sentence, in the active voice: a passive's subject is the `patient`.

    `verb` is a dictionary form (put out), and `phrase` how it reads after the agent (does not put out).
    `span` is the verb's place. A `main` event is not in a subordinate clause; a `quoted` one is speech.
    """

    sentence: int
    agent: Participant | None
    verb: str
    patient: Participant | None
    negated: bool
    phrase: str
    span: Span
    main: bool
    quoted: bool

    def __str__(self) -> str:
        """Hamlet → kills → Polonius."""
        parts = (
            self.agent.name if self.agent else "(someone)",
            self.phrase,
            self.patient and self.patient.name,
        )
        return " → ".join(filter(None, parts))


def find_events(text: str, tokens: list[Token], cast: Sequence[Character]) -> list[Event]:
    """Every sentence's events. What someone is counts as one only where nothing else happens."""
    meant = {
        end: Participant(character.name, (start, end), place)
        for place, character in enumerate(cast)
        for start, end in character.mentions
    }
    events = []
    for _, sentence in groupby(tokens, lambda token: token.sentence):
        found = [event for token in sentence if _is_event(token) for event in _events(text, token, meant)]
        found = [event for event in found if event.verb != "be"] or found
        if found and not any(event.main for event in found):
            found[0] = replace(found[0], main=True)
        events += found
    return events


def _is_event(token: Token) -> bool:
    if (
        not token.is_verb
        or not token.lemma[:1].isalpha()
        or token.label
        or token.dep in ("aux", "auxpass", "amod", "compound", "prep", "case")
    ):
        return False
    return not _leads_on(token) and not (token.dep == "acl" and token.word in ("named", "called"))


def _leads_on(verb: Token) -> Token | None:
    """The verb that completes this one: tries *to kill*."""
    following = verb.child("xcomp")
    leads = verb.lemma in _DONE | _UNDONE | _MEANT and not verb.child("dobj", "nsubjpass")
    is_completed = leads and following and following.is_verb
    return (
        following
        if is_completed and following and not following.child("nsubj") and following.quoted == verb.quoted
        else None
    )


def _events(text: str, verb: Token, meant: dict[int, Participant]) -> Iterator[Event]:
    chain = [verb]
    while _leads_on(chain[0].head) is chain[0]:
        chain.insert(0, chain[0].head)
    first = chain[0]
    doer, target, preposition = _arguments(verb, first, meant)
    negated = any(_is_negated(token) for token in chain) or any(_is_nobody(token) for token in (doer, target))
    stems = [" ".join([t.lemma, *(child.word for child in t.children if child.dep == "prt")]) for t in chain]
    told = [stem for stem in stems[:-1] if stem.split()[0] not in _DONE] + stems[-1:]
    if len(told) > 1 and verb.tag == "VBG" and not verb.child("aux"):
        told[-2:] = [f"{told[-2]} {told[-1].replace(verb.lemma, verb.word, 1)}"]
    phrase = _conjugated(
        " to ".join(told) + preposition, negated and not (_is_nobody(doer) or _is_nobody(target))
    )
    if len(told) > 1 and told[0] in _UNDONE:
        told, negated = told[1:], not negated
    while first.dep == "conj" and first.head.is_verb:
        first = first.head
    main = first.dep == "ROOT" or (
        first.dep == "ccomp" and first.index < first.head.index and not first.quoted
    )
    for agent in _participants(text, doer, meant):
        for patient in _participants(text, target, meant):
            if agent or patient:
                span = verb.start, verb.end
                yield Event(
                    verb.sentence, agent, " to ".join(told), patient, negated, phrase, span, main, verb.quoted
                )


def _arguments(
    verb: Token, first: Token, meant: dict[int, Participant]
) -> tuple[Token | None, Token | None, str]:
    """The agent, the patient, and the preposition that leads to the patient if one does."""
    own = subject(first)
    by = verb.child("agent")
    if by or _is_passive(verb):
        doer = by and by.child("pobj")
        if not by and verb.dep == "conj" and (shared := verb.child("conj")) and (by := shared.child("agent")):
            doer = by.child("pobj")
        return doer, own, ""
    if verb.child("expl"):
        return verb.child("attr") or own, None, ""
    objects = [
        child for child in verb.children if child.dep in ("dobj", "dative", "attr") and child.tag != "IN"
    ]
    objects = [
        word for word in objects if word.word != "that" or word.index > verb.index or verb.dep == "relcl"
    ]
    if verb.dep == "relcl" and own is not verb.head and all(word.word in RELATIVES for word in objects):
        objects = [verb.head] if objects or not verb.child("advmod", "prep", "ccomp") else []
    inner = verb.child("ccomp")
    if inner and inner.tag not in ("VBZ", "VBD", "VBP") and inner.quoted == verb.quoted:  # She sees him run.
        finite = any(
            child.dep in ("mark", "aux", "auxpass") and child.word != "to" for child in inner.children
        )
        objects += [child for child in inner.children if child.dep == "nsubj" and not finite]
    if objects:
        return own, next((word for word in objects if word.end in meant), objects[-1]), ""
    oneself = meant[own.end].character if own and own.end in meant else None
    for preposition in verb.children:
        who = preposition.child("pobj") if preposition.dep in ("prep", "dative") else None
        if who and who.end in meant and meant[who.end].character != oneself:
            return own, who, f" {preposition.word}"
    return own, verb.child("acomp") if verb.lemma in ("be", "become", "grow", "fall") else None, ""


def _is_passive(verb: Token) -> bool:
    if verb.child("nsubjpass", "auxpass"):
        return verb.tag != "VBG" and verb.lemma not in ("go", "come")
    if verb.tag != "VBN" or verb.child("aux", "dobj") or (verb.child("nsubj") and verb.dep != "ccomp"):
        return False
    return verb.dep in ("acl", "advcl", "ccomp") or (verb.dep == "conj" and _is_passive(verb.head))


def _is_negated(verb: Token) -> bool:
    for child in verb.children:
        words = {child.word, *(word.word for word in child.children)}
        if (child.dep == "neg" and not verb.child("preconj")) or (
            child.dep == "advmod" and words >= {"no", "longer"}
        ):
            return True
    above = verb.head
    if above.word == "unable":
        return True
    if verb.dep == "conj" and (joiner := above.child("cc")) and joiner.word in ("or", "nor"):
        return joiner.word == "nor" or _is_negated(above)
    return (verb.dep == "pcomp" and above.word == "without") or any(
        c.word == "neither" for c in verb.children
    )


def _is_nobody(noun: Token | None) -> bool:
    return noun is not None and any(
        word.word in _NEGATIVES for word in (noun, *noun.children) if word.dep != "cc"
    )


def _participants(text: str, noun: Token | None, meant: dict[int, Participant]) -> list[Participant | None]:
    """Each character of a list, or else its first thing."""
    if noun is None:
        return [None]
    people: list[Participant | None] = []
    for one in noun.conjuncts()[:_MOST_LISTED]:
        same = [one, *(child for child in one.children if child.dep == "appos"), *_named(one)]
        same += [one.head] if one.dep == "appos" else []
        people += [meant[word.end] for word in same if word.end in meant][:1]
    if people:
        return people
    part = noun.child("compound") if is_noun(noun) else noun.child("det") if noun.word == "one" else None
    start = part.start if part and part.index == noun.index - 1 else noun.start
    words = " ".join(text[start : noun.end].split())
    return [
        Participant(
            words if noun.is_name or (part and part.is_name) else words.lower(), (start, noun.end), None
        )
    ]


def _named(noun: Token) -> list[Token]:
    naming = [child for child in noun.children if child.word in ("named", "called")]
    return [name for verb in naming for name in verb.children if name.is_name]


def _conjugated(phrase: str, negated: bool) -> str:
    verb, space, rest = phrase.partition(" ")
    if negated:
        return f"is not{space}{rest}" if verb == "be" else f"does not {phrase}"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies{space}{rest}"
    ending = "es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) and verb != "woo" else "s"
    return f"{_THIRD_PERSON.get(verb, verb + ending)}{space}{rest}"
