"""Proper names in raw text, found from capitals and a dictionary.

A capital inside a sentence marks a name. Where a capital says nothing (at the start of a sentence,
or in a line of capitals) a word is a name if the story uses it as one elsewhere, if the dictionary
lacks it, or if it stands where a name would.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from narrsim_core.text.words import (
    STOP_WORDS,
    TITLE_ABBREVIATIONS,
    TITLES,
    WORD,
    Span,
    is_common,
    is_listed_name,
    lemma,
    straighten,
    wordset,
)

# Stop words that are also names are judged like any other word.
_GRAMMAR = (STOP_WORDS - wordset("bill will may mill")) | wordset(
    "despite unlike having following according did does just soon later finally oh yes okay ok let"
)
_ADJECTIVES = wordset(
    "american british english french german italian spanish russian chinese japanese indian irish "
    "scottish mexican european african asian jewish christian catholic muslim korean greek dutch "
    "swedish polish canadian australian egyptian turkish danish"
) - {"christian"}
_DIRECTIONS = wordset(
    "int ext cut fade dissolve continued cont end scene act day night title montage flashback"
)
_NOT_VERBS = wordset("as his its this thus towards afterwards perhaps sometimes always news besides plus")
_OPENING = re.compile(r"""(?:[:!?]\s+|(?<![\w.,!?])["'])$|\[\[$""")
_CUE = re.compile(r"^ *([A-Z][A-Z.' -]{1,40}?)(?: *\([^)\n]*\))* *(?::|$)", re.MULTILINE)
_FOLLOWER = re.compile(r"('s\b)|,? +(?:(?:then|also|now|soon|later|[a-z]+ly) +)?([^\W\d_]+)")
_JOINER = re.compile(r"(?:[ \t]*\n?[ \t]*|-|'| (?:de|del|della|di|da|du|van|von|der|la|le|bin|al)[ -])")


@dataclass(frozen=True)
class _Capital:
    start: int
    end: int
    word: str
    opens: bool  # A capital is due here anyway.
    shouted: bool  # It stands among other words in capitals.


def join_names(text: str, words: list[Span]) -> list[Span]:
    """Neighbouring name words as one span, so that a name's length leaves no trace."""
    names: list[Span] = []
    for start, end in words:
        if names:
            first, last = names[-1]
            previous = text[first:last].split()[-1]
            abbreviated = len(previous.rpartition(".")[2]) == 1 or previous.lower() in TITLE_ABBREVIATIONS
            gap = straighten(text[last:start])
            if _JOINER.fullmatch(gap.removeprefix(".") if abbreviated else gap):
                names[-1] = (first, end)
                continue
        names.append((start, end))
    return names


def name_words(text: str, sentences: list[Span], code: str) -> Iterator[Span]:
    """The place of every word of every proper name, in a text of the language `code`."""
    text = straighten(text)
    cues = [cue for cue in _CUE.finditer(text) if _is_speaker(cue[1])]
    capitals = list(_capitals(text, sentences, {_next_word(text, cue.end()) for cue in cues}))
    if code == "de":
        yield from ((c.start, c.end) for c in capitals if not is_common(c.word, code))
        return
    dictionary = code if code in ("es", "fr", "it") else "en"
    known = {c.word.lower() for c in capitals if not c.opens and not c.shouted}
    known |= {word.lower() for cue in cues for word in WORD.findall(cue[1])}
    lower = {word for word in WORD.findall(text) if word.islower()}
    undecided = [c for c in capitals if c.opens and not c.shouted and c.word.lower() not in known]
    known |= {c.word.lower() for c in undecided if code == "en" and _acts_as_name(text, c, lower)}
    for index, capital in enumerate(capitals):
        word = capital.word.lower()
        following = capitals[index + 1] if index + 1 < len(capitals) else None
        if len(word) == 1:
            is_name = word not in "ai" or (text[capital.end : capital.end + 1] == "." and word == "a")
        elif word in _GRAMMAR or word in _DIRECTIONS:
            is_name = not capital.opens and not capital.shouted and word not in ("the", "cont")
        elif word in _ADJECTIVES:
            is_name = following is not None and following.start == capital.end + 1
        else:
            leads = following is not None and text[capital.end : following.start] in (" ", "-", ". ")
            is_name = (
                word in known
                or not (is_common(word, dictionary) or _is_derived(word))
                or (leads and not capital.shouted and _may_lead(word, text[capital.end] == "."))
            )
        if is_name:
            yield capital.start, capital.end


def _capitals(text: str, spans: list[Span], speeches: set[int]) -> Iterator[_Capital]:
    for first, last in spans:
        words = list(WORD.finditer(text, first, last))
        for index, match in enumerate(words):
            if not match[0][0].isupper():
                continue
            start = match.start()
            opens = index == 0 or start in speeches or bool(_OPENING.search(text, max(start - 3, 0), start))
            shouted = match[0].isupper() and len(match[0]) > 1 and _in_capitals(text, start)
            yield _Capital(start, match.end(), match[0], opens, shouted)


def _in_capitals(text: str, place: int) -> bool:
    """Whether the line around `place` has no lower-case letter nearby."""
    before, after = text[max(place - 40, 0) : place], text[place : place + 40]
    return (before.rpartition("\n")[2] + after.partition("\n")[0]).isupper()


def _is_speaker(cue: str) -> bool:
    words = [word.lower() for word in WORD.findall(cue)]
    return len(words) <= 3 and not any(word in _DIRECTIONS or word in _GRAMMAR for word in words)


def _next_word(text: str, place: int) -> int:
    match = WORD.search(text, place)
    return match.start() if match else -1


def _is_derived(word: str) -> bool:
    """Whether `word` is an adverb or participle that the dictionary happens to lack."""
    return len(word) > 8 and word.endswith(("ingly", "edly", "ally", "ized", "ised", "ated", "ating"))


def _may_lead(word: str, abbreviated: bool) -> bool:
    """Whether an ordinary word before a name belongs to it: Rose Hall, but not Fearing Rose."""
    if abbreviated:
        return word in TITLE_ABBREVIATIONS
    return word in TITLES or is_listed_name(word) or not word.endswith(("ing", "ed", "ly"))


def _acts_as_name(text: str, capital: _Capital, lower: set[str]) -> bool:
    """Whether a sentence's first word is followed as a subject's name is: Rose waits, Will's ship."""
    word = capital.word.lower()
    follower = _FOLLOWER.match(text, capital.end)
    if word in _GRAMMAR or not follower:
        return False
    if follower[1]:
        return word not in lower or is_listed_name(word)
    after = follower[2]
    if word.endswith(("ing", "ed", "ly")) or lemma(word) != word:
        return (is_listed_name(word) and word not in lower) or word in ("rose", "drew")
    is_verb = after.endswith("s") and after not in _NOT_VERBS and lemma(after) != after
    if "," in follower[0]:
        return is_listed_name(word) and word not in lower
    return is_verb or after in ("and", "who", "was") or (is_listed_name(word) and word not in lower)
