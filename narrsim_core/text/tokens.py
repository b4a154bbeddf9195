"""A story's words as the parser is given them, and as it gives them back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from narrsim_core.text.layout import speeches
from narrsim_core.text.lexicon import may_be_verb
from narrsim_core.text.words import STOP_WORDS, Span, straighten, wordset

_BEFORE_A_CLAUSE = wordset(
    ', ; : " but when while that as because before after until if so then once where although though since '
    "later meanwhile eventually finally soon now however"
)
_TOKEN = re.compile(
    r"(?i:can(?=not\b)|[a-z]+(?=n't\b)|n't\b|(?<=\w)'(?:s|d|ll|re|ve|m)\b|(?:mrs?|ms|dr|st)\.)"
    r"|\d+(?:[.,:]\d+)*[a-z]*|[^\W\d_]+(?:-[^\W\d_]+)*|--+|\.\.\.+|[^\s_*\[\]]"
)
_ARCHAIC = wordset(
    "thou/you thee/you ye/you thy/your thine/yours thyself/yourself hast/have hath/has dost/do doth/does "
    "didst/did wilt/will shalt/shall canst/can wouldst/would shouldst/should hadst/had wast/were quoth/said"
)
_MODERN = dict(pair.split("/") for pair in _ARCHAIC)


@dataclass(slots=True, eq=False)
class Token:
    """`word` is in lower case, and empty for a name. `tag` is a Penn tag, `dep` spaCy's label."""

    index: int
    sentence: int
    start: int
    end: int
    word: str
    opens: bool = False
    label: bool = False  # It is a speaker's label in a script.
    quoted: bool = False
    speaker: Token | None = field(default=None, repr=False)  # Who says it, if it is quoted.
    shared: Token | None = field(default=None, repr=False)  # The subject that a verb may go on from.
    stand_in: str = ""  # What the parser reads for a name.
    tag: str = ""
    dep: str = ""
    lemma: str = ""
    head: Token = field(init=False, repr=False)
    children: list[Token] = field(default_factory=list, repr=False)

    @property
    def is_name(self) -> bool:
        return not self.word

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    def child(self, *deps: str) -> Token | None:
        """The first dependent with one of these labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def conjuncts(self) -> list[Token]:
        """This token, and those joined to it by “and” or “or”."""
        return [
            self,
            *(token for child in self.children if child.dep == "conj" for token in child.conjuncts()),
        ]

    def attach(self, head: Token, dep: str) -> None:
        """Make this token a dependent of `head`, or a root if that is itself."""
        if self.head is not self:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head is not self:
            head.children.append(self)
            head.children.sort(key=lambda child: child.index)


def tokenise(text: str, sentences: Sequence[Span], names: Sequence[Span]) -> list[Token]:
    """The tokens of each sentence, a whole name being one."""
    plain, labels = straighten(text), speeches(text)
    speech_starts = {start: speech for (start, _), speech in labels.items()}
    tokens: list[Token] = []
    ahead = list(reversed(names))
    for number, (first, last) in enumerate(sentences):
        speech, was_label = speech_starts.get(first, first), None
        for start, end, word in _pieces(plain, first, last, ahead):
            label = start < speech
            tokens.append(Token(len(tokens), number, start, end, word, label is not was_label, label))
            was_label = label
    for token in tokens:
        if token.is_name:
            token.stand_in = "he" if _is_subject(tokens, token) else "John"
    return tokens


def spelling(token: Token) -> str:
    """What the parser reads. Every name is the same to it, so renaming cannot change a parse."""
    if token.is_name:
        return token.stand_in.capitalize() if token.opens else token.stand_in
    return token.word.capitalize() if token.opens or token.word == "i" else token.word


def _is_subject(tokens: list[Token], name: Token) -> bool:
    """The parser learnt on news, and takes “John questions her” for nouns. It has no doubt after “he”."""
    verb = next(
        (token.word for token in tokens[name.index + 1 : name.index + 3] if not token.word.endswith("ly")), ""
    )
    first = tokens[name.index - 2] if name.index > 1 and tokens[name.index - 1].word == "and" else name
    if not first.is_name or not (first.opens or tokens[first.index - 1].word in _BEFORE_A_CLAUSE):
        return False
    agrees = verb.endswith("s") == (first is name) and len(verb) > 2 + (first is name)
    return agrees and (first is name or verb not in STOP_WORDS) and may_be_verb(verb)


def _pieces(plain: str, start: int, end: int, names: list[Span]) -> Iterator[tuple[int, int, str]]:
    while start < end:
        name = names.pop() if names and names[-1][0] < end else None
        for found in _TOKEN.finditer(plain, start, name[0] if name else end):
            yield *found.span(), _MODERN.get(word := found[0].lower(), word)
        if name:
            yield *name, ""
        start = name[1] if name else end
