"""Which language a story is in, as far as the name mask needs to know."""

from narrsim_core.stories import Story
from narrsim_core.text.words import WORD, wordset

NON_LATIN, OTHER = "non-latin", "other"
NAMES = {"en": "English", "de": "German", "es": "Spanish", "fr": "French", "it": "Italian"}

_MARKERS = {
    "en": wordset("the and of to is his her with that he she they was who by for"),
    "de": wordset("der die das und ist nicht ein eine einen mit sich sie er den dem von zu auf wird"),
    "es": wordset("el los las y una que con por su sus del se es para pero la de en"),
    "fr": wordset("le les et une est dans qui que il elle du des pour avec sa la de en se"),
    "it": wordset("il gli che è di una con per della non si sua suo nel viene la e del"),
}
_SAMPLE = 3000
_ENOUGH_WORDS, _FEWEST_MARKERS = 30, 0.07  # Markers make up about a third of English prose.


def language(story: Story) -> str:
    """A key of `NAMES`, by its commonest function words; else `OTHER`, or `NON_LATIN` for its script."""
    return story.derive("language", lambda: _guess(story.text[:_SAMPLE]))


def _guess(text: str) -> str:
    letters = "".join(WORD.findall(text))
    if not text.isascii() and sum(letter > "ɏ" for letter in letters) > len(letters) / 2:
        return NON_LATIN
    words = [word for word in WORD.findall(text) if word.islower()]
    counts = {code: sum(word in markers for word in words) for code, markers in _MARKERS.items()}
    best = max(counts, key=counts.__getitem__)
    return OTHER if len(words) >= _ENOUGH_WORDS and counts[best] < _FEWEST_MARKERS * len(words) else best


def caution(story: Story) -> str | None:
    """How a story that is not in English is treated, worded to follow its title."""
    code = language(story)
    advice = "Lemmas and stop words are English, and only a multilingual encoder reads it well."
    if code == NON_LATIN:
        return f"is not in the Latin script. The mask finds names only by their capitals. {advice}"
    if code == OTHER:
        return f"does not look English. The mask may hide the first word of its sentences. {advice}"
    if code == "de":
        return (
            "looks German, which capitalises every noun. The mask hides only capitalised words that its "
            f"German dictionary lacks, so it misses common names and hides some rare nouns. {advice}"
        )
    return None if code == "en" else f"looks {NAMES[code]}. {advice}"
