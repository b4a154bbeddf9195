"""Someone whom a story has mentioned, and how a noun phrase describes them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from narrsim_core.text import lexicon
from narrsim_core.text.cast import Mention
from narrsim_core.text.grammar import prominence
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
        self.sex = self.sex or lexicon.sex(head_word(noun))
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
    return " ".join([whose, *kept, noun.word])
