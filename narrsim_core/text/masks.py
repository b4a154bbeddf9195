"""The masks, which replace some names with `character`."""

import re

from narrsim_core.errors import InputError
from narrsim_core.text.capitals.names import join_names
from narrsim_core.text.words import WORD, Span, straighten

PLACEHOLDER = "character"
MASKS = {
    "none": "Names left in",
    "characters": "People's names hidden",
    "entities": "Tagged entities hidden",
    "all": "All names hidden",
}

_LETTERED = re.compile(r"\w(?:.*\w)?", re.DOTALL)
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


def places(text: str, names: tuple[str, ...]) -> list[Span]:
    """Every word of every occurrence of the user's `names`: as typed, capitalised, or in capitals."""
    plain, found = straighten(text), []
    for name in filter(str.strip, names):
        spellings = "|".join(
            r"\s+".join(map(re.escape, straighten(form).split()))
            for form in (name, name.title(), name.upper())
        )
        for place in re.finditer(rf"(?<![A-Za-zÀ-ɏ])(?:{spellings})(?![A-Za-zÀ-ɏ])", plain):
            found += [word.span() for word in WORD.finditer(plain, *place.span())]
    return found


def corrected(text: str, names: list[Span], added: list[Span], released: list[Span]) -> list[Span]:
    """`names` with the words that the user has added, and without those released."""
    if not added and not released:
        return names
    marks = bytearray(len(text))
    for mark, spans in ((b"n", names), (b"n", join_names(text, sorted(set(added)))), (b"-", released)):
        for start, end in spans:
            marks[start:end] = mark * (end - start)
    kept = (_LETTERED.search(text, *run.span()) for run in re.finditer(b"n+", marks))
    return join_names(text, [name.span() for name in kept if name])
