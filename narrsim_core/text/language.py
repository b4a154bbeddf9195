"""Which language a story is in."""

import re
from functools import cache
from typing import Any

from narrsim_core.stories import Story
from narrsim_core.text.body import body
from narrsim_core.text.words import STOP_WORDS, WORD

_NAMES = (
    "ar Arabic cs Czech da Danish de German el Greek en English es Spanish fi Finnish fr French he Hebrew "
    "hi Hindi hu Hungarian it Italian ja Japanese ko Korean la Latin nl Dutch no Norwegian pl Polish "
    "pt Portuguese ro Romanian ru Russian sv Swedish tr Turkish uk Ukrainian zh Chinese"
)
NAMES = dict(zip(*[iter(_NAMES.split())] * 2, strict=True))
_CAPITALISED = re.compile(r"\S*[A-ZÀ-ÞĀČĐĞİŁŚŞŠŻŽ]\S*\s?")
_SAMPLE = 3000
_SURELY_ENGLISH = 0.33  # Of the words being English stop words. It spares loading the identifier.
_SURE = 0.8  # A few plain words could be anything, and are taken for English.


def language(story: Story) -> str:
    """Its ISO 639 code."""
    return story.derive("language", lambda: _identify(body(story).text[:_SAMPLE]))


def caution(story: Story) -> str | None:
    """How a story that is not in English is treated, worded to follow its title."""
    code = language(story)
    advice = "Lemmas and stop words are English, and only a multilingual encoder reads it well."
    if code == "de":
        return (
            "looks German, which capitalises every noun. The mask hides only capitalised words that its "
            f"German dictionary lacks, so it misses common names and hides some rare nouns. {advice}"
        )
    looks = f"looks {NAMES[code]}" if code in NAMES else "is not in English"
    return None if code == "en" else f"{looks}. The mask finds names only by their capitals. {advice}"


def _identify(text: str) -> str:
    if len(plain := _CAPITALISED.sub("", text)) > len(text) / 3:  # Names say nothing of the language.
        text = plain
    words = WORD.findall(text.lower())
    if sum(word in STOP_WORDS for word in words) >= _SURELY_ENGLISH * len(words):
        return "en"
    code, confidence = _identifier().classify(text.lower())
    return "en" if confidence < _SURE and "".join(words).isascii() else code


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
