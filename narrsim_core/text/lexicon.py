"""The word lists of `lexicon.toml`, and what they say about a noun."""

import tomllib
from functools import lru_cache
from pathlib import Path

from narrsim_core.text.words import is_common, lemma, wordset

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
HE, SHE, PEOPLE, ANIMALS, TIES = (
    wordset(_LISTS[name]) for name in ("he", "she", "people", "animals", "ties")
)
ADDRESSES, OPENERS, BARE = (wordset(_LISTS[name]) for name in ("addresses", "openers", "bare"))
SPEAKING, MINDING = wordset(_LISTS["speaking"]), wordset(_LISTS["minding"])
PEOPLES, THINGS, PLACES = (wordset(_LISTS[name]) for name in ("peoples", "things", "places"))
CALENDAR = wordset(_LISTS["calendar"])
VAGUE = wordset(
    "man woman boy girl child lady lad maiden bride youth fellow gentleman creature animal beast bird"
)
TRADE_ENDINGS = ("er", "or", "ist", "ian", "ess", "ant", "ee")
DETERMINERS = wordset("a an the his her their my your our its thy this that another every each some any no")
SYNONYMS = {word: group.split("/")[0] for group in _LISTS["synonyms"].split() for word in group.split("/")}
PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their themselves",
        "i me my mine myself",
        "you your yours yourself",
    )
    for form in forms.split()
}

_BEINGS = HE | SHE | PEOPLE | ANIMALS
_TRADES = tuple(wordset("man maid keeper smith maker master herd monger ologist mother father"))


@lru_cache(maxsize=2**16)
def is_being(noun: str) -> bool:
    """Whether a lower-case noun is a word for a person or an animal."""
    last = noun.rpartition("-")[2]
    forms = (noun, last, lemma(last)) if last else ()
    return any(word in _BEINGS or word.endswith(_TRADES) for word in forms)


def may_be_verb(word: str) -> bool:
    """Whether the dictionary has a participle for a lower-case word: nurses, nursing."""
    stem = lemma(word)
    stem = stem if stem != word or word.endswith("ss") else word.removesuffix("s") or word  # Thanks.
    return any(is_common(f"{root}ing") for root in (stem, stem.removesuffix("e"), stem + stem[-1]))


def sex(noun: str) -> str:
    """`he` or `she` if a lower-case noun or title says which, else nothing."""
    last = noun if noun in _BEINGS else noun.rpartition("-")[2]
    if last in SHE or last.endswith(("woman", "maid", "mother")):
        return "she"
    return (
        "he" if last in HE or (last.endswith(("man", "father")) and last not in ("human", "shaman")) else ""
    )
