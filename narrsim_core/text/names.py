"""Proper names in English, found before the parse so that the parser never sees how they are spelt.

A capital inside a sentence marks a name, unless an article makes it a common noun (the Fox). Where
case says nothing (a sentence's or a verse's first word, text in one case), a word is a name if the
story uses it as one elsewhere, if the dictionary lacks it, or if it stands where a name would.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from narrsim_core.text import lexicon
from narrsim_core.text.layout import DIRECTIONS, speeches, verse_lines
from narrsim_core.text.lexicon import DETERMINERS, is_being
from narrsim_core.text.words import (
    PARTICLES,
    STOP_WORDS,
    TITLE_ABBREVIATIONS,
    TITLES,
    Span,
    is_common,
    is_listed_name,
    lemma,
    straighten,
    wordset,
)

_LETTERS = r"(?:[^\W\d_][\u0300-\u036f]*)+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:-|'(?!(?i:s|d|ll|re|ve|m|t|st|n|em)\b)){_LETTERS})*")
_ENGLISH_PREFIX = re.compile(r"(?:ex|anti|pro|non|pre|post|mid|half|un|neo|semi|[a-z]{5,})-(?=[A-Z])")
_ENGLISH_SUFFIX = re.compile(r"-(?:[a-z]{3,}(?:ed|ing)|led|born|like|style|era|bound|made|built|held|run)$")
_GRAMMAR = (STOP_WORDS - wordset("bill will may mill")) | lexicon.OPENERS
_FINITE = wordset(
    "is was has had does did can could will would must may might should cannot who put set cut hit let"
)
_NOT_VERBS = wordset("as his its this thus towards afterwards perhaps sometimes always news besides plus us")
_ADVERBS = wordset("then also now soon later never still again too once first alone himself herself")
_PREPOSITIONS = wordset("in at on from near across outside inside to by during for with without")
_SHORT_TITLES = TITLE_ABBREVIATIONS & TITLES
_LEADING_PARTICLE = re.compile(r"\b(?:(?:de|van|von|der|du|la|di|da|bin|ibn)\s)+$")


@dataclass(slots=True)
class _Word:
    start: int
    end: int
    text: str
    key: str
    gap: str  # What stands between the word before and this one.
    opens: bool  # A capital is due here anyway.
    capital: bool  # It has a capital, which the words around it do not all have.
    cased: bool = True


def find_names(text: str, sentences: Sequence[Span]) -> list[Span]:
    """The place of every proper name, whole, with its title."""
    text = straighten(text)
    labels = speeches(text)
    words = list(_words(text, sentences, {*labels.values(), *verse_lines(text)}))
    spoken = {word.lower() for start, end in labels for word in _WORD.findall(text, start, end)}
    uses = defaultdict(list)
    for index, word in enumerate(words):
        uses[word.key].append(index)
    known = {key for key, places in uses.items() if _is_name(words, places, key in spoken)}
    chosen = [index for index, word in enumerate(words) if word.key in known and _may_be_name(word)]
    runs = _runs(words, _with_neighbours(words, chosen))
    return [span for run in _proper(words, runs) for span in _spans(text, words, run, runs)]


def _words(text: str, sentences: Sequence[Span], line_starts: set[int]) -> Iterator[_Word]:
    uncased = sum(text[start].islower() for start, _ in sentences) > len(sentences) / 2 and not re.search(
        r"[a-z] [A-Z][a-z]", text
    )
    for first, last in sentences:
        previous = first
        for match in _WORD.finditer(text, first, last):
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
            yield _Word(
                start, end, word, word.lower(), gap, opens, capital and not shouted, not (uncased or shouted)
            )
            previous = end


def _among_capitals(text: str, start: int, end: int) -> bool:
    return bool(
        re.search(r"[A-Z]{2}\W+$", text[max(start - 6, 0) : start])
        or re.match(r"\W+[A-Z]{2}", text[end : end + 6])
    )


def _is_name(words: list[_Word], places: list[int], speaks: bool) -> bool:
    """Whether a word is a name, judged from all of its `places`."""
    key = words[places[0]].key
    if (
        len(key) == 1
        or key in lexicon.PEOPLES
        or (key in PARTICLES and not any(words[i].capital for i in places))
    ):
        return False
    marked = [i for i in places if words[i].capital or not words[i].cased]
    if key in _GRAMMAR:  # An and So are names too, where no clause could start.
        return (
            sum(words[i].capital and _is_plain(words, i) and _acts(words, i) for i in marked) > 0
            and len(key) < 4
        )
    if speaks or any(words[i].capital and _is_plain(words, i) for i in marked):
        return True
    if key in DIRECTIONS:
        return False
    free = [i for i in places if _before(words, i) not in DETERMINERS or _before(words, i) in ("her", "that")]
    if not _is_ordinary(key):
        if any(words[i].text != key for i in marked):
            return 2 * len(free) >= len(places)
        acts = 2 * sum(_acts(words, i) for i in free) > len(places) and not key.endswith(
            ("ly", "in", "eth", "est", "s")
        )
        return len(free) == len(places) and "-" not in key.removeprefix("al-")[3:] and (bool(marked) or acts)
    if not marked:
        return False
    lower = any(words[i].cased and not words[i].capital for i in places)
    if any(_before(words, i) == "named" for i in marked):
        return True
    after_a_comma = [i for i in marked if words[i].capital and not words[i].opens]
    if (
        not _is_inflected(key)
        and not lower
        and any(_after(words, i) not in DETERMINERS for i in after_a_comma)
    ):
        return True
    return _stands_as_name(words, [i for i in marked if i in free], lower or len(free) < len(places))


def _stands_as_name(words: list[_Word], places: list[int], also_common: bool) -> bool:
    """Whether an ordinary word is used as a subject's name is: Hope kept bees, Will's ship."""
    if not places or (_is_inflected(key := words[places[0]].key) and not is_listed_name(key)):
        return False
    acting = [i for i in places if _acts(words, i) and (words[i].text != key or _starts_clause(words, i))]
    minded = sum(
        lemma(_after(words, i)) in lexicon.MINDING or _after(words, i) in ("s", "who") for i in acting
    )
    if key in lexicon.BARE or also_common:
        return minded > (key in lexicon.BARE and also_common) and words[places[0]].text != key
    if is_listed_name(key) and words[places[0]].text != key:
        return bool(acting) or any(_after(words, i) == "and" or _gap_after(words, i) == ", " for i in places)
    return (
        bool(minded) or len(acting) > 1 or any(_has_object(words, i) for i in acting if words[i].text != key)
    )


def _is_ordinary(key: str) -> bool:
    derived = len(key) > 8 and key.endswith(("ingly", "edly", "ally", "ized", "ised", "ated", "ating"))
    negative = key.endswith("n") and key[:-1] in _FINITE | {"do", "are", "were", "have", "ai", "need"}
    parts = re.split("[-']", key)
    return (
        derived
        or negative
        or is_common(key)
        or key in lexicon.PEOPLE
        or all(is_common(part) or part in _GRAMMAR for part in parts)
    )


def _is_inflected(key: str) -> bool:
    if "-" in key or key in ("rose", "drew", "reed"):
        return False
    return (len(key) > 5 and key.endswith(("ing", "ed", "ly"))) or lemma(key) != key


def _is_plain(words: list[_Word], index: int) -> bool:
    """Whether only a name would take a capital here."""
    return not words[index].opens and not words[index].gap.strip(" \n./&")


def _starts_clause(words: list[_Word], index: int) -> bool:
    return words[index].opens or _before(words, index) in ("but", "when", "then", "that", "while", "because")


def _before(words: list[_Word], index: int) -> str:
    return words[index - 1].key if index and words[index].gap.isspace() and not words[index].opens else ""


def _gap_after(words: list[_Word], index: int) -> str:
    return words[index + 1].gap.replace("\n", " ") if index + 1 < len(words) else ""


def _after(words: list[_Word], index: int) -> str:
    """The next word of the clause that is not an adverb, or the `s` of a possessive."""
    for place in range(index + 1, min(index + 4, len(words))):
        word = words[place]
        if not word.gap.isspace() or word.opens or word.capital:
            return word.key if word.gap == "'" else ""
        if word.key not in _ADVERBS and not (word.key.endswith("ly") and len(word.key) > 5):
            return word.key
    return ""


def _acts(words: list[_Word], index: int) -> bool:
    after = _after(words, index)
    inflected = lemma(after) != after if after else False
    return (
        after in _FINITE
        or after == "s"
        or (inflected and after not in _NOT_VERBS and after not in _GRAMMAR and not after.endswith("ing"))
    )


def _has_object(words: list[_Word], index: int) -> bool:
    """Whether the verb after a word goes on as a verb does, where a plural noun would meet its own verb."""
    after = _after(words, index + 1)
    return after in DETERMINERS or after in ("him", "them", "to") or not _after(words, index).endswith("s")


def _may_be_name(word: _Word) -> bool:
    """Whether this use of a name's spelling is the name, and not the ordinary word."""
    if word.key in _GRAMMAR:
        return word.capital and not word.opens and word.gap.isspace()
    return word.capital or not word.cased or not _is_ordinary(word.key)


def _with_neighbours(words: list[_Word], chosen: list[int]) -> list[int]:
    """Add the capitals that belong to a name beside them: Rose Hall and J. Hall, but not Fearing Hall."""
    names = set(chosen)
    for index in reversed(chosen):
        while index and index - 1 not in names and _adjoin(words[index - 1], words[index]):
            index -= 1
            word = words[index]
            initial = len(word.key) == 1 and words[index + 1].gap.startswith(".")
            titled = word.key in TITLES and (word.text != word.key or word.key in TITLE_ABBREVIATIONS)
            leads = (
                word.capital and word.key not in _GRAMMAR and word.key not in DIRECTIONS and len(word.key) > 1
            )
            if not (initial or titled or (leads and (not word.opens or _may_lead(word.key)))):
                break
            names.add(index)
    for index, word in enumerate(words[1:], 1):
        if (
            word.gap == "."
            and word.capital
            and words[index - 1].capital
            and len(word.key + words[index - 1].key) == 2
        ):
            names.update((index - 1, index))  # J.R.
        follows = index - 1 in names or words[index - 1].key in _SHORT_TITLES
        if follows and word.capital and word.key != "i" and _adjoin(words[index - 1], word):
            is_name = word.key not in _GRAMMAR or (len(word.key) < 4 and _acts(words, index))
            names.update((index - 1, index) if is_name else ())
    return sorted(names)


def _may_lead(key: str) -> bool:
    return (
        is_listed_name(key)
        or is_being(key)
        or not (_is_inflected(key) or key in lexicon.MINDING | lexicon.BARE)
    )


def _adjoin(left: _Word, right: _Word) -> bool:
    abbreviated = len(left.key) == 1 or left.key in TITLE_ABBREVIATIONS
    gap = right.gap.removeprefix(".") if abbreviated else right.gap
    return not right.opens and (gap.isspace() or (abbreviated and not gap)) and gap.count("\n") < 2


def _runs(words: list[_Word], chosen: list[int]) -> list[range]:
    """Neighbouring name words as one, so that a name's length leaves no trace."""
    runs: list[range] = []
    for index in chosen:
        between = range(runs[-1].stop, index + 1) if runs and index - runs[-1].stop < 3 else range(0)
        joined = all(
            _adjoin(words[i - 1], words[i]) and (i == index or words[i].text in PARTICLES) for i in between
        )
        if between and joined:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return runs


def _proper(words: list[_Word], runs: list[range]) -> Iterator[range]:
    """Leave out common nouns that merely take a capital: the Fox, the old King, Mother."""
    votes: Counter[str] = Counter()
    for run in runs:
        votes[words[run[-1]].key] += (
            1 if _has_article(words, run.start) else -3 * (len(run) == 1 and _acts(words, run[0]))
        )
    plain = {word.key for word in words if word.cased and not word.capital}
    singles = [run[0] for run in runs if len(run) == 1 and not is_listed_name(words[run[0]].key)]
    common = plain | {
        words[i].key for i in singles if _acts(words, i) or _before(words, i) in ("a", "an", "his")
    }
    for run in runs:
        keys = [words[index].key for index in run]
        if len(run) == 1 and keys[0] in lexicon.ADDRESSES:
            continue
        is_noun = all(map(_is_ordinary, keys)) and (len(run) == 1 or is_being(keys[-1]))
        is_acronym = words[run[-1]].text.isupper() and not is_being(keys[-1])
        if not (is_noun and votes[keys[-1]] > 0 and (is_being(keys[-1]) or keys[-1] in common)) or is_acronym:
            yield run


def _has_article(words: list[_Word], index: int) -> bool:
    before = _before(words, index)
    if before in ("old", "young", "little", "poor", "great", "wild", "sick", "other", "two", "three"):
        before = _before(words, index - 1)
    return before in DETERMINERS and before not in ("her", "that", "this")


def _spans(text: str, words: list[_Word], run: range, runs: list[range]) -> Iterator[Span]:
    """A run's place; or two, where an opening phrase meets the subject: In Verona Romeo waits."""
    start, end = words[run.start].start, words[run[-1]].end
    if particle := _LEADING_PARTICLE.search(text, max(start - 12, 0), start):
        start = particle.start()
    opening = _before(words, run.start) in _PREPOSITIONS and words[run.start - 1].opens
    if opening and len(run) > 1 and _acts(words, run[-1]) and _after(words, run[-1]) != "s":
        others = {tuple(words[i].key for i in other) for other in runs}
        cut = next((i for i in run[1:] if tuple(w.key for w in words[i : run.stop]) in others), run[-1])
        yield start, words[cut - 1].end
        start = words[cut].start
    yield start, end
