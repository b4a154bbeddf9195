"""Words: what counts as one, its lemma, and the lists that the other text modules consult."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

Span = tuple[int, int]


def wordset(words: str) -> frozenset[str]:
    """The words of a list that is written with spaces."""
    return frozenset(words.split())


STOP_WORDS = wordset(Path(__file__).with_name("stop_words.txt").read_text().partition("\n")[2])

# Letters, with an inner apostrophe only before a capital: O'Hara is one word, Hara's is two.
WORD = re.compile(r"[^\W\d_](?:'(?=[A-Z][^\W\d_]))?[^\W\d_]*")

TITLE_ABBREVIATIONS = wordset(
    "mr mrs ms dr prof st sr jr lt col gen capt cpt sgt maj cpl pvt adm cmdr det insp supt rev fr "
    "gov sen rep hon mme mlle messrs mt ft co inc ltd bros no vs int ext"
)
TITLES = wordset(
    "mr mrs ms miss mister dr doctor prof professor st saint sir dame lord lady king queen prince "
    "princess duke duchess count countess baron baroness emperor empress captain capt cpt lieutenant "
    "lt colonel col general gen sergeant sgt major maj corporal private admiral commander detective "
    "det inspector officer agent sheriff marshal judge father mother brother sister uncle aunt "
    "reverend rev president senator governor mayor chief master madame madam monsieur mme mlle don "
    "old young little jr sr"
)
PARTICLES = wordset("de del della di da dos das du van von der den ter la le bin bint ibn ben al el ap wa y")

_STRAIGHT = str.maketrans("‘’‚‛“”„‟«»\u00a0\u202f\t", '\'\'\'\'""""""   ')


def straighten(text: str) -> str:
    """`text` with straight quotes and plain spaces, character for character."""
    return text if text.isascii() and "\t" not in text else text.translate(_STRAIGHT)


@lru_cache(maxsize=2**18)
def lemma(word: str) -> str:
    """The lower-cased English dictionary form of `word`."""
    import simplemma

    return simplemma.lemmatize(word.lower(), lang="en").lower() if word else ""


@lru_cache(maxsize=2**18)
def is_common(word: str, language: str = "en") -> bool:
    """Whether the dictionary knows `word` as an ordinary word, not only as a name."""
    entries = _dictionary(language)
    if language == "de":  # Its nouns are listed with capitals, like its names.
        return word.lower() in entries or word.capitalize() in entries
    entry = entries.get(word.lower())
    return entry is not None and entry[:1].islower()


@lru_cache(maxsize=2**16)
def is_listed_name(word: str) -> bool:
    """Whether the English dictionary lists `word` with a capital."""
    return _dictionary("en").get(word.capitalize(), "")[:1].isupper()


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import dictionary_factory

    return dictionary_factory.DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
