"""Someone whom a story has mentioned, and how a noun phrase describes them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from narrsim_core.text import lexicon
from narrsim_core.text.cast import Mention
from narrsim_core.text.grammar import SUBJECTS, prominence, role
from narrsim_core.text.tokens import Token
from narrsim_core.text.words import wordset

NARRATOR = "the narrator"

# Adjectives of one group tell people apart: the old king is not the young king.
_CONTRASTS = (
    {"old": "old", "aged": "old", "young": "young"},
    {"eldest": "first", "elder": "first", "oldest": "first", "older": "first", "first": "first"}
    | {"second": "second", "third": "last", "youngest": "last", "younger": "last"},
    {"rich": "rich", "poor": "poor"},
    {"true": "true", "real": "true", "false": "false"},
    {"town": "town", "city": "town", "country": "country"},
)
_INDEFINITE = wordset("a an another some one other several many")
_GENERAL = wordset("no neither any every each such what which all")
_NOBODY = wordset(
    "one people thing time voice letter note report story law sign word heart eye other "
    "rest name nobody someone nothing"
)
_CHILDREN = wordset("boy girl child baby")
_YOUNG = _CHILDREN | wordset(
    "son daughter nephew niece grandson granddaughter orphan prince princess student youth bride"
)
_ELDERS = wordset("king queen father mother wife husband grandfather grandmother witch widow uncle aunt")
_REMEMBERED = 6


@dataclass(eq=False)
class Referent:
    """`nouns` are what they have been called, and `ties` whose son or servant they are."""

    sex: str = ""
    plural: bool = False
    named: bool = False
    nouns: set[str] = field(default_factory=set)
    traits: dict[int, str] = field(default_factory=dict)
    ties: dict[str, Referent] = field(default_factory=dict, repr=False)
    tokens: list[Token] = field(default_factory=list, repr=False)
    mentions: list[Mention] = field(default_factory=list, repr=False)
    label: str = ""  # The alias that a pronoun stands for.
    proper: bool = False
    doubtful: bool = False  # A name that the story never shows to be a character's.

    @property
    def is_anonymous(self) -> bool:
        """Whether they are one person whom the story has not named."""
        return not (self.named or self.plural or self.label == NARRATOR)

    def absorb(self, other: Referent) -> None:
        """Take over all that is known of `other`, who turns out to be the same."""
        self.sex, self.nouns = other.sex or self.sex, self.nouns | other.nouns
        self.traits, self.ties = other.traits | self.traits, other.ties | self.ties
        self.tokens, self.mentions = other.tokens + self.tokens, other.mentions + self.mentions

    def mention(self, token: Token, label: str = "", start: int | None = None) -> None:
        """Record a mention by `label`, or by a pronoun."""
        if label:
            self.label, self.proper = label, token.is_name
        vote = 0 if not label else 0.5 if token.word in lexicon.VAGUE else 1.5 if "'s " in label else 1
        span = token.start if start is None else start, token.end
        self.tokens.append(token)
        self.mentions.append(Mention(span, self.label, self.proper, vote))

    def describe(self, noun: Token, owner: Referent | None) -> None:
        """Learn what `noun` says of them."""
        self.nouns.add(head_word(noun))
        self.sex = self.sex or lexicon.sex(head_word(noun)) or lexicon.sex(noun.word)
        self.traits = traits(noun) | self.traits
        if owner and owner is not self:
            if owner.nouns & {"king", "queen"} and head_word(noun) in ("son", "daughter"):
                self.nouns.add("prince" if self.sex == "he" else "princess")
            self.ties.setdefault(head_word(noun), owner)

    def salience(self, here: Token) -> float:
        """How much in mind they are at `here`: by the best of their last mentions, and a little by all."""
        scores = [prominence(token, here) for token in self.tokens[-_REMEMBERED:]]
        return max(scores, default=0) + 0.15 * sum(scores)


def head_word(noun: Token) -> str:
    """A noun's singular, in its usual word."""
    word = noun.lemma if noun.tag in ("NNS", "NNPS") else noun.word
    if word == "man" and any(child.word == "little" for child in noun.children):
        return "dwarf"
    return lexicon.SYNONYMS.get(word, word)


def traits(noun: Token) -> dict[int, str]:
    """The adjectives before `noun` that tell people apart, by their group."""
    words = [child.word for child in noun.children if child.dep in ("amod", "compound")]
    return {
        group: values[word] for group, values in enumerate(_CONTRASTS) for word in words if word in values
    }


def is_indefinite(noun: Token) -> bool:
    """Whether `noun` brings in someone new: a fox, two thieves, soldiers."""
    determiner = noun.child("det", "poss")
    if determiner:
        return determiner.word in _INDEFINITE
    return noun.tag == "NNS" or noun.child("nummod") is not None


def label(noun: Token, owner: Referent | None) -> str:
    """What to call someone whom `noun` mentions: the old king, the miller's daughter."""
    kept = [
        child.word
        for child in noun.children
        if child.word.isalpha()
        and (
            (child.dep == "compound" and child.tag == "NN" and child.index == noun.index - 1)
            or (child.word == "little" and noun.word in ("man", "woman"))
            or (
                child.dep == "amod"
                and child.word != "poor"
                and any(child.word in group for group in _CONTRASTS)
            )
        )
    ]
    whose = "the"
    if owner and head_word(noun) in lexicon.TIES and not re.search("'s? ", owner.label):
        whose = owner.label + ("'" if owner.plural and owner.label.endswith("s") else "'s")
    return " ".join([whose, *dict.fromkeys(kept), noun.word])


def guess(noun: Token, near: list[Referent]) -> Referent | None:
    """Who is meant by “the man”, “the girl” or “the beast”, if nobody has been called that."""
    word = head_word(noun)

    def is_subject(one: Referent) -> bool:  # A sentence does not describe anew its own subject.
        return any(t.sentence == noun.sentence and role(t).dep in SUBJECTS for t in one.tokens[-_REMEMBERED:])

    near = [
        one for one in near if not (one.doubtful or is_subject(one)) and lexicon.sex(word) in ("", one.sex)
    ]
    near = [one for one in near if bool(one.nouns & lexicon.ANIMALS) == (word in lexicon.ANIMALS)]
    if word in _YOUNG or traits(noun).get(0) == "young":
        others = [one for one in near if not (one.nouns if word in _CHILDREN else one.nouns & _ELDERS)]
        near = [one for one in near if one.nouns & _YOUNG] or others
    elif word in ("man", "woman"):
        near = [one for one in near if one.nouns - _YOUNG] or [
            one for one in near if not one.nouns & _CHILDREN
        ]
    return max(near, key=lambda one: one.salience(noun), default=None)


def refers(noun: Token) -> bool:
    """Whether a noun stands for someone, unlike “no man”, “like a fox”, “the fox hole” or “Come, boy”."""
    determiner = noun.child("det", "poss", "nummod")
    if noun.label:
        return True
    if noun.dep in ("compound", "amod", "nmod") or (determiner and determiner.word in _GENERAL):
        return False
    if noun.dep == "pobj" and noun.head.word in ("like", "as", "than") and is_indefinite(noun):
        return False
    if noun.quoted and role(noun).dep not in (*SUBJECTS, "dobj", "pobj", "poss", "dative"):
        return False
    return (
        bool(determiner)
        or noun.tag == "NNS"
        or noun.dep in (*SUBJECTS, "conj")
        or noun.word in lexicon.ADDRESSES
    )


def talkers(text: str, tokens: list[Token]) -> set[str]:
    """Nouns outside the lexicon that this story shows to have minds: the Wind said, the ferrywoman who."""
    votes: Counter[str] = Counter()
    speakers = {token.speaker for token in tokens}
    for token in tokens:
        if not token.tag.startswith("NN") or token.is_name or head_word(token) in _NOBODY:
            continue
        acts, trade = role(token).dep == "nsubj", head_word(token).endswith(lexicon.TRADE_ENDINGS)
        relative = token.child("relcl")
        votes[token.word] += (
            2 * (token in speakers and token.head.lemma in lexicon.SPEAKING)
            + bool(relative and any(child.word == "who" for child in relative.children)) * (1 + trade)
            + (acts and not token.opens and text[token.start : token.end].istitle()) * 2
            + (acts and role(token).head.lemma in lexicon.MINDING) * (1 + trade)
        )
    return {word for word, count in votes.items() if count >= 2}
