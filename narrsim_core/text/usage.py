"""A story's words in their places, and what its neighbours say of each before any parse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from narrsim_core.text import lexicon
from narrsim_core.text.lexicon import DETERMINERS, is_being
from narrsim_core.text.words import (
    STOP_WORDS,
    TITLE_ABBREVIATIONS,
    Span,
    is_common,
    lemma,
    wordset,
)

_LETTERS = r"(?:[^\W\d_][\u0300-\u036f]*)+"
SPELLING = re.compile(rf"{_LETTERS}(?:(?:-|'(?!(?i:s|d|ll|re|ve|m|t|st|n|em)\b)){_LETTERS})*")
_ENGLISH_PREFIX = re.compile(r"(?:ex|anti|pro|non|pre|post|mid|half|un|neo|semi|[a-z]{5,})-(?=[A-Z])")
_ENGLISH_SUFFIX = re.compile(r"-(?:[a-z]{3,}(?:ed|ing)|led|born|like|style|era|bound|made|built|held|run)$")
GRAMMAR = (STOP_WORDS - wordset("bill will may mill")) | lexicon.OPENERS
_ARTICLES = (DETERMINERS - {"her", "that", "this"}) | wordset("two three four five seven twelve many several")
_QUALITIES = wordset("old young little poor great good other dear very")
_FINITE = wordset(
    "is was has had does did can could will would must may might should cannot who put set cut hit let"
)
_NOT_VERBS = wordset("as his its this thus towards afterwards perhaps sometimes always news besides plus us")
_CONJUNCTIONS = wordset("but when then that while because")
_ADVERBS = wordset("then also now soon later never still again too once first alone himself herself")


@dataclass(slots=True)
class Word:
    """`key` is its `text` in lower case."""

    start: int
    end: int
    text: str
    key: str
    gap: str  # What stands between the word before and this one.
    opens: bool  # A capital is due here anyway.
    capital: bool  # It has a capital, which the words around it do not all have.
    cased: bool = True


def words_of(text: str, sentences: Sequence[Span], line_starts: set[int]) -> Iterator[Word]:
    """The words of each sentence. `line_starts` are further places where a capital is due."""
    uncased = sum(text[start : start + 1].islower() for start, _ in sentences) > len(
        sentences
    ) / 2 and not re.search(r"[a-z] [A-Z][a-z]", text)
    for first, last in sentences:
        previous = first
        for match in SPELLING.finditer(text, first, last):
            (start, end), word = match.span(), match[0]
            if "-" in word and not word.islower():
                start += prefix.end() if (prefix := _ENGLISH_PREFIX.match(word)) else 0
                end -= len(suffix[0]) if (suffix := _ENGLISH_SUFFIX.search(word)) else 0
                word = text[start:end]
            gap, capital = text[previous:start], not word.islower()
            opens = previous == first or (
                capital
                and gap != " "
                and (bool(re.search(r"""[:!?(\[]|["']$""", gap)) or start in line_starts)
            )
            shouted = (
                capital
                and len(word) > 1
                and word.isupper()
                and (len(word) > 3 or _among_capitals(text, start, end))
            )
            yield Word(
                start, end, word, word.lower(), gap, opens, capital and not shouted, not (uncased or shouted)
            )
            previous = end


def _among_capitals(text: str, start: int, end: int) -> bool:
    return bool(
        re.search(r"[A-Z]{2}\W+$", text[max(start - 6, 0) : start])
        or re.match(r"\W+[A-Z]{2}", text[end : end + 6])
    )


def is_ordinary(key: str) -> bool:
    """Whether a lower-case word is English, and not only a name."""
    derived = len(key) > 8 and key.endswith(("ingly", "edly", "ally", "ized", "ised", "ated", "ating"))
    negative = key.endswith("n") and key[:-1] in _FINITE | {"do", "are", "were", "have", "ai", "need"}
    parts = re.split("-|(?<!^[dlmno])'", key)  # N'Dour is not n and dour.
    return (
        derived
        or negative
        or is_common(key)
        or key in lexicon.PEOPLE
        or all(is_common(part) or part in GRAMMAR for part in parts)
    )


def is_inflected(key: str) -> bool:
    """Whether a lower-case word is a plural, a verb's form or an adverb."""
    if "-" in key or key in ("rose", "drew", "reed", "miles"):
        return False
    return (len(key) > 5 and key.endswith(("ing", "ed", "ly"))) or lemma(key) != key


def is_plain(words: list[Word], index: int) -> bool:
    """Whether only a name would take a capital here."""
    return not words[index].opens and not words[index].gap.strip(" \n./&")


def starts_clause(words: list[Word], index: int) -> bool:
    """Whether a subject could stand here."""
    return words[index].opens or word_before(words, index) in _CONJUNCTIONS


def word_before(words: list[Word], index: int) -> str:
    """The word before, unless punctuation stands between."""
    return words[index - 1].key if index and words[index].gap.isspace() and not words[index].opens else ""


def gap_after(words: list[Word], index: int) -> str:
    """What stands between a word and the next."""
    return words[index + 1].gap.replace("\n", " ") if index + 1 < len(words) else ""


def word_after(words: list[Word], index: int) -> str:
    """The next word of the clause that is not an adverb, or the `s` of a possessive."""
    for place in range(index + 1, min(index + 4, len(words))):
        word = words[place]
        if not word.gap.isspace() or word.opens or word.capital:
            return word.key if word.gap == "'" else ""
        if word.key not in _ADVERBS and not (word.key.endswith("ly") and len(word.key) > 5):
            return word.key
    return ""


def acts(words: list[Word], index: int) -> bool:
    """Whether a verb or a possessive's s follows, as they follow a subject."""
    after = word_after(words, index)
    inflected = lemma(after) != after
    return (
        after in _FINITE
        or after == "s"
        or (inflected and after not in _NOT_VERBS and after not in GRAMMAR and not after.endswith("ing"))
    )


def has_object(words: list[Word], index: int) -> bool:
    """Whether the verb after a word goes on as a verb does, where a plural noun would meet its own verb."""
    after = word_after(words, index + 1)
    return (
        after in DETERMINERS or after in ("him", "them", "to") or not word_after(words, index).endswith("s")
    )


def adjoin(left: Word, right: Word) -> bool:
    """Whether two words could be parts of one name."""
    abbreviated = len(left.key) == 1 or left.key in TITLE_ABBREVIATIONS
    gap = right.gap.removeprefix(".") if abbreviated else right.gap
    return not right.opens and (gap.isspace() or (abbreviated and not gap)) and gap.count("\n") < 2


def has_article(words: list[Word], index: int) -> bool:
    """Whether a word is counted, or follows an article and its adjectives: a thirsty young Crow."""
    for place in range(index, max(index - 3, 0), -1):
        before = word_before(words, place)
        if before in _ARTICLES:
            return True
        is_verb = is_inflected(before) and (place < 2 or word_before(words, place - 1) not in _ARTICLES)
        if not before or is_verb or is_being(before) or before in GRAMMAR - _QUALITIES:
            break
        if before not in _QUALITIES and not is_being(words[index].key):  # The concierge Iris.
            break
    return False
