"""Proper names in English, found before the parse so that the parser never sees how they are spelt.

A capital inside a sentence marks a name, unless an article makes it a common noun (the Fox). Where
case says nothing (a sentence's or a verse's first word, text in one case), a word is a name if the
story uses it as one elsewhere, if the dictionary lacks it, or if it stands where a name would.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from narrsim_core.text import lexicon
from narrsim_core.text.layout import DIRECTIONS, speeches, verse_lines
from narrsim_core.text.lexicon import DETERMINERS, is_being, may_be_verb
from narrsim_core.text.usage import (
    GRAMMAR,
    SPELLING,
    Word,
    acts,
    adjoin,
    gap_after,
    has_article,
    has_object,
    is_inflected,
    is_ordinary,
    is_plain,
    starts_clause,
    word_after,
    word_before,
    words_of,
)
from narrsim_core.text.words import (
    PARTICLES,
    TITLE_ABBREVIATIONS,
    TITLES,
    Span,
    is_listed_name,
    lemma,
    straighten,
    wordset,
)

_NEVER_NAMES = {*lexicon.PRONOUNS, *wordset("the who which that this thou thee thy one we us our and")}
_APART = DIRECTIONS | lexicon.CALENDAR  # Never the start of a name.
_CRIES = wordset("oh ah alas yes no nay well why then now come look please hush lo ha ho")
_PREPOSITIONS = wordset("in at on from near across outside inside to by during for with without")
_SHORT_TITLES = TITLE_ABBREVIATIONS & TITLES
_LEADING_PARTICLE = re.compile(r"\b(?:(?:de|van|von|der|du|la|di|da|bin|ibn)\s)+$", re.IGNORECASE)


def find_names(text: str, sentences: Sequence[Span]) -> list[Span]:
    """The place of every proper name, whole, with its title."""
    text = straighten(text)
    labels = speeches(text)
    words = list(words_of(text, sentences, {*labels.values(), *verse_lines(text)}))
    spoken = {word.lower() for start, end in labels for word in SPELLING.findall(text, start, end)}
    uses = defaultdict(list)
    for index, word in enumerate(words):
        uses[word.key].append(index)
    known = {key for key, places in uses.items() if _is_name(words, places, key in spoken)}
    chosen = [index for index, word in enumerate(words) if word.key in known and _may_be_name(words, index)]
    runs = _runs(words, _with_neighbours(words, chosen))
    whole = {tuple(words[index].key for index in run) for run in runs}
    return [span for run in _proper(words, runs) for span in _spans(text, words, run, whole)]


def _is_name(words: list[Word], places: list[int], speaks: bool) -> bool:
    """Whether a word is a name, judged from all of its `places`."""
    key = words[places[0]].key
    if (
        len(key) == 1
        or key in lexicon.PEOPLES
        or (key in PARTICLES and not any(words[i].capital for i in places))
    ):
        return False
    marked = [i for i in places if words[i].capital or not words[i].cased]
    if key in lexicon.CALENDAR and not speaks:
        return any(lemma(word_after(words, i)) in lexicon.MINDING for i in marked)
    if any(_is_introduced(words, i) for i in marked):
        return True
    if key in GRAMMAR:  # An and Long are names too, where no clause could start.
        plain = (i for i in marked if words[i].capital and is_plain(words, i))
        return key not in _NEVER_NAMES and any(acts(words, i) for i in plain)
    if speaks or any(words[i].capital and is_plain(words, i) for i in marked):
        return True
    if key in DIRECTIONS:
        return False
    free = [
        i
        for i in places
        if word_before(words, i) not in DETERMINERS or word_before(words, i) in ("her", "that")
    ]
    if not is_ordinary(key):
        if any(words[i].text != key for i in marked):
            return 2 * len(free) >= len(places)
        is_subject = 2 * sum(acts(words, i) for i in free) > len(places) and not key.endswith(
            ("ly", "in", "eth", "est", "s")
        )
        return (
            len(free) == len(places)
            and "-" not in key.removeprefix("al-")[3:]
            and (bool(marked) or is_subject)
        )
    if not marked:
        return False
    lower = any(words[i].cased and not words[i].capital for i in places)
    after_a_comma = [i for i in marked if words[i].capital and not words[i].opens]
    if (
        not is_inflected(key)
        and not lower
        and any(word_after(words, i) not in DETERMINERS for i in after_a_comma)
    ):
        return True
    return _stands_as_name(words, [i for i in marked if i in free], lower or len(free) < len(places))


def _is_introduced(words: list[Word], index: int) -> bool:
    """Whether a word is presented as a name: a cadet named An; his wife, Blessing, …; Summer, who."""
    word, follows = words[index], gap_after(words, index)
    if word.key in _NEVER_NAMES:
        return False
    if word_before(words, index) == "named" or (
        index and words[index - 1].key in ("mr", "mrs", "dr") and adjoin(words[index - 1], word)
    ):
        return word.key not in GRAMMAR or word.capital
    if word.opens or not index:
        is_noun = is_inflected(word.key) or is_being(word.key) or word.key in GRAMMAR
        return word.capital and follows == ", " and words[index + 1].key == "who" and not is_noun
    apposed = word.gap.strip() in ("", ",") and (is_being(words[index - 1].key) or is_listed_name(word.key))
    return word.capital and apposed and follows == ", " and word.key not in _CRIES


def _stands_as_name(words: list[Word], places: list[int], also_common: bool) -> bool:
    """Whether an ordinary word is used as a subject's name is: Hope kept bees, Will's ship."""
    if not places or (is_inflected(key := words[places[0]].key) and not is_listed_name(key)):
        return False
    acting = [i for i in places if acts(words, i) and (words[i].text != key or starts_clause(words, i))]
    minded = sum(
        lemma(word_after(words, i)) in lexicon.MINDING or word_after(words, i) in ("s", "who") for i in acting
    )
    if key in lexicon.BARE or also_common:
        return minded > (key in lexicon.BARE and also_common) and words[places[0]].text != key
    if is_listed_name(key) and words[places[0]].text != key:
        return bool(acting) or any(
            word_after(words, i) == "and" or gap_after(words, i) == ", " for i in places
        )
    foreign = len(key) == 2 or not key.isalpha()  # The dictionary has ng, and both halves of Min-jun.
    subjects = [i for i in acting if words[i].text != key]
    return (
        bool(minded)
        or len(acting) > 1
        or any(has_object(words, i) or (foreign and may_be_verb(word_after(words, i))) for i in subjects)
    )


def _may_be_name(words: list[Word], index: int) -> bool:
    """Whether this use of a name's spelling is the name, and not the ordinary word."""
    word = words[index]
    if word.key in GRAMMAR:
        return word.capital and (not word.opens or acts(words, index))
    return word.capital or not word.cased or not is_ordinary(word.key)


def _with_neighbours(words: list[Word], chosen: list[int]) -> list[int]:
    """Add the capitals that belong to a name beside them: Rose Hall and J. Hall, but not Fearing Hall."""
    names = set(chosen)
    for index in reversed(chosen):
        while index and index - 1 not in names and adjoin(words[index - 1], words[index]):
            index -= 1
            word = words[index]
            if word.text in PARTICLES and word_before(words, index) in TITLES | PARTICLES:  # Lady de Winter.
                continue
            initial = len(word.key) == 1 and words[index + 1].gap.startswith(".")
            titled = word.key in TITLES and (word.text != word.key or word.key in TITLE_ABBREVIATIONS)
            leads = word.capital and word.key not in GRAMMAR and word.key not in _APART and len(word.key) > 1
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
        if follows and word.capital and word.key != "i" and adjoin(words[index - 1], word):
            is_name = word.key not in GRAMMAR or (len(word.key) < 4 and acts(words, index))
            names.update((index - 1, index) if is_name else ())
    return sorted(names)


def _may_lead(key: str) -> bool:
    return (
        is_listed_name(key)
        or is_being(key)
        or not (is_inflected(key) or key in lexicon.MINDING | lexicon.BARE)
    )


def _runs(words: list[Word], chosen: list[int]) -> list[range]:
    """Neighbouring name words as one, so that a name's length leaves no trace."""
    runs: list[range] = []
    for index in chosen:
        between = range(runs[-1].stop, index + 1) if runs and index - runs[-1].stop < 3 else range(0)
        joined = all(
            adjoin(words[i - 1], words[i]) and (i == index or words[i].text in PARTICLES) for i in between
        )
        if between and joined:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return runs


def _proper(words: list[Word], runs: list[range]) -> Iterator[range]:
    """Leave out common nouns that merely take a capital: the Fox, the old King, Mother."""
    votes: Counter[str] = Counter()
    for run in runs:
        votes[words[run[-1]].key] += (
            1 if has_article(words, run.start) else -3 * (len(run) == 1 and acts(words, run[0]))
        )
    plain = {word.key for word in words if word.cased and not word.capital}
    singles = [run[0] for run in runs if len(run) == 1 and not is_listed_name(words[run[0]].key)]
    alone = {words[i].key for i in singles if has_article(words, i)}  # The Magic Mirror is the Mirror.
    common = plain | {
        words[i].key for i in singles if acts(words, i) or word_before(words, i) in ("a", "an", "his")
    }
    for run in runs:
        keys = [words[index].key for index in run]
        is_plural = is_being(keys[0]) and lemma(keys[0]) != keys[0] and not is_listed_name(keys[0])
        if len(run) == 1 and (
            keys[0] in lexicon.ADDRESSES or (is_plural and lemma(keys[0]) in lexicon.ANIMALS)
        ):
            continue
        is_noun = all(map(is_ordinary, keys)) and (len(run) == 1 or is_being(keys[-1]) or keys[-1] in alone)
        is_acronym = words[run[-1]].text.isupper() and not is_being(keys[-1])
        if not (is_noun and votes[keys[-1]] > 0 and (is_being(keys[-1]) or keys[-1] in common)) or is_acronym:
            yield run


def _spans(text: str, words: list[Word], run: range, whole: set[tuple[str, ...]]) -> Iterator[Span]:
    """A run's place; or two, where an opening phrase meets the subject: In Verona Romeo waits."""
    start, end = words[run.start].start, words[run[-1]].end
    if particle := _LEADING_PARTICLE.search(text, max(start - 12, 0), start):
        start = particle.start()
    opening = word_before(words, run.start) in _PREPOSITIONS and words[run.start - 1].opens
    if opening and len(run) > 1 and acts(words, run[-1]) and word_after(words, run[-1]) != "s":
        cut = next((i for i in run[1:] if tuple(w.key for w in words[i : run.stop]) in whole), run[-1])
        yield start, words[cut - 1].end
        start = words[cut].start
    yield start, end
