"""The masks, which replace some names with `character`."""

import re

from narrsim_core.errors import InputError
from narrsim_core.stories import Story
from narrsim_core.text.names import join_names
from narrsim_core.text.people import people
from narrsim_core.text.words import WORD, Span, straighten

PLACEHOLDER = "character"
MASKS = {
    "none": "Names left in",
    "characters": "People's names hidden",
    "entities": "Tagged entities hidden",
    "all": "All names hidden",
}

_MARKUP = re.compile(r"\[\[|\]\]")


def check_mask(mask: str, *, annotated: bool) -> None:
    """Refuse a mask that is unknown, or that this kind of text cannot have."""
    if mask not in MASKS:
        raise InputError(f"There is no mask “{mask}”. Choose from {', '.join(MASKS)}.")
    if mask == "entities" and not annotated:
        raise InputError(
            "The mask “entities” needs the remake dataset's annotations. On plain text, use "
            "“characters” or “all”."
        )


def masks_for(*, annotated: bool) -> list[str]:
    """The masks on offer."""
    return [mask for mask in MASKS if annotated or mask != "entities"]


def display(text: str) -> str:
    """`text` for a reader, without the wiki markup left in some summaries."""
    return _MARKUP.sub("", text)


def hide(story: Story, words: list[Span], *, people_only: bool) -> list[Span]:
    """The names that `words` make up, after the user's corrections."""
    released = set(_places(story, story.not_names))
    words = [word for word in words if word not in released]
    if people_only:
        words = [match.span() for span in people(story, words) for match in _words(story, *span)]
    return join_names(story.text, sorted({*words, *_places(story, story.names)} - released))


def _words(story: Story, start: int, end: int) -> list[re.Match[str]]:
    return list(WORD.finditer(story.derive("straight", lambda: straighten(story.text)), start, end))


def _places(story: Story, names: tuple[str, ...]) -> list[Span]:
    """Every word of every occurrence of `names`: as typed, capitalised, or in capitals."""
    places = []
    for name in filter(str.strip, names):
        spellings = "|".join(
            r"\s+".join(map(re.escape, straighten(form).split()))
            for form in (name, name.title(), name.upper())
        )
        bounded = rf"(?<![A-Za-zÀ-ɏ])(?:{spellings})(?![A-Za-zÀ-ɏ])"
        for found in re.finditer(bounded, straighten(story.text)):
            places += [word.span() for word in _words(story, *found.span())]
    return places
