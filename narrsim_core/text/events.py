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
    "conspire scheme consider suggest stop long like"
)
_BROUGHT_ABOUT = wordset("force compel persuade convince help prompt cause lead allow get enable inspire")
_MODALS = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}
_OWNED = wordset("his hers mine theirs")
_EMPTY = wordset("it which that who this what")
_PLURALS = wordset("they them we both all others few many some people townspeople police")
_MISREAD = {"singe": "sing", "swinge": "swing", "bade": "bid"}  # By the lemmatiser.
_NEGATIVES = wordset("not n't never no nobody nothing none neither nor")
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
    An `unreal` one is only possible, supposed or intended, as its phrase says (would eat, is to kill).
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
    unreal: bool = False

    def __str__(self) -> str:
        """Hamlet → kills → Polonius."""
        agent = self.agent.name if self.agent else "(someone)"
        return f"{agent} → {self.phrase}" + (f" → {self.patient.name}" if self.patient else "")


def find_events(text: str, tokens: list[Token], cast: Sequence[Character]) -> list[Event]:
    """Every sentence's events. One that says little counts only where nothing else happens."""
    meant = {
        end: Participant(character.name, (start, end), place)
        for place, character in enumerate(cast)
        for start, end in character.mentions
    }
    events = []
    for _, sentence in groupby(tokens, lambda token: token.sentence):
        found = [event for token in sentence if _is_event(token) for event in _events(text, token, meant)]
        found = [event for event in found if not _says_little(event)] or found
        if found and not any(event.main for event in found):
            found[0] = replace(found[0], main=True)
        events += found
    return events


def _says_little(event: Event) -> bool:
    """What someone is, or that “it happens”."""
    is_empty = event.agent is not None and event.agent.name in _EMPTY
    return event.verb == "be" or (is_empty and (not event.patient or event.patient.character is None))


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
    stems = [_stem(token) for token in chain]
    told = [stem for stem in stems[:-1] if stem.split()[0] not in _DONE] + stems[-1:]
    if len(told) > 1 and verb.tag == "VBG" and not verb.child("aux"):
        told[-2:] = [f"{told[-2]} {told[-1].replace(stems[-1].split()[0], verb.word, 1)}"]
    mood, denied = _mood(first), negated and not (_is_nobody(doer) or _is_nobody(target))
    phrase = _conjugated(" to ".join(told) + preposition, mood, denied, _is_plural(doer, meant))
    unreal = bool(mood) and not negated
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
                span, stem = (verb.start, verb.end), " to ".join(told)
                yield Event(
                    verb.sentence, agent, stem, patient, negated, phrase, span, main, verb.quoted, unreal
                )


def _stem(verb: Token) -> str:
    particles = [child.word for child in verb.children if child.dep == "prt"]
    return " ".join([_MISREAD.get(verb.lemma, verb.lemma), *particles])


def _mood(verb: Token) -> str:
    """A modal, `to` or `mean to`, if the story does not say that the verb happens."""
    helpers = [child for child in verb.children if child.dep == "aux"]
    had = verb.tag in ("VBN", "VBD") and [word.word for word in helpers] == ["'d"]  # He'd seen.
    if not had and (modal := next((word.word for word in helpers if word.tag == "MD"), "")):
        return _MODALS.get(modal, modal)
    if any(child.dep == "mark" and child.word in ("if", "unless", "whether") for child in verb.children):
        return "might"
    above = verb.head
    if above.word in ("able", "unable"):
        return "can"
    if any(word.tag == "TO" for word in helpers):
        follows = above.lemma in _BROUGHT_ABOUT or (above.lemma in _DONE and not above.child("dobj"))
        only = any(child.word == "only" for child in verb.children)
        if (follows or only) and above is not verb:
            return _mood(above)
        return "mean to" if verb.dep == "advcl" and subject(verb) is subject(above) else "to"
    is_shared = verb.dep == "conj" and verb.tag in ("VB", "VBN") and not helpers and not verb.child("nsubj")
    return _mood(above) if is_shared and above.is_verb else ""


def _is_plural(noun: Token | None, meant: dict[int, Participant]) -> bool:
    if noun is None:
        return False
    is_pronoun = noun.word in ("i", "you") and noun.end not in meant
    return (noun.tag in ("NNS", "CD") and noun.word != "one") or noun.word in _PLURALS or is_pronoun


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
        people += [meant[word.end] for word in same if word.end in meant and word.word not in _OWNED][:1]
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


def _conjugated(phrase: str, mood: str, negated: bool, plural: bool) -> str:
    verb, space, rest = phrase.partition(" ")
    be = ("are" if plural else "is") + " not" * negated
    if mood == "mean to":
        return _conjugated(f"mean to {phrase}", "", negated, plural)
    if mood == "to":
        return f"{be} to {phrase}"
    if mood:
        return f"{mood}{' not' * negated} {phrase}".replace("can not", "cannot", 1)
    if verb == "be":
        return f"{be}{space}{rest}"
    if negated or plural:
        return f"{'do' if plural else 'does'} not {phrase}" if negated else phrase
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies{space}{rest}"
    ending = "es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) and verb != "woo" else "s"
    return f"{'has' if verb == 'have' else verb + ending}{space}{rest}"
