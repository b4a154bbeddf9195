"""A story as a method sees it: sentences and lemmas, with some names replaced by `character`."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from narrsim_core.errors import InputError
from narrsim_core.stories import Story, Tokens
from narrsim_core.text.names import join_names, name_words
from narrsim_core.text.people import people
from narrsim_core.text.sentences import sentences, token_ranges, tokens
from narrsim_core.text.words import WORD, Span, lemma, straighten

PLACEHOLDER = "character"
MASKS = {
    "none": "Names left in",
    "characters": "People's names hidden",
    "entities": "Tagged entities hidden",
    "all": "All names hidden",
}

_PROPER = ("NNP", "NNPS")
_CONTENT = ("NN", "VB", "JJ", "RB")
_ANIMACY = {"characters": ";ANIMATE;", "entities": "ANIMATE;", "all": ""}
_MARKUP = re.compile(r"\[\[|\]\]")
_BARE_POSSESSIVE = re.compile(rf"\b{PLACEHOLDER}'(?=\s)")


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


@dataclass(frozen=True)
class View:
    """`story` under `mask`, read through its annotations when it has them."""

    story: Story
    mask: str = "none"

    def __post_init__(self) -> None:
        check_mask(self.mask, annotated=self.story.annotation is not None)

    @property
    def sentences(self) -> list[Span]:
        """Each sentence's place in the original text."""
        return sentences(self.story)

    @property
    def hidden(self) -> list[Span]:
        """Each hidden name's place in the original text."""
        return [] if self.mask == "none" else self.story.derive(("hidden", self.mask), self._hide)

    @property
    def text(self) -> str:
        """The whole masked text."""
        return self.excerpt(0, len(self.story.text))

    @property
    def originals(self) -> list[str]:
        """Each sentence as a reader should see it, names and all."""
        return [" ".join(display(self.story.text[start:end]).split()) for start, end in self.sentences]

    @property
    def passages(self) -> list[str]:
        """Each masked sentence as an encoder reads it."""
        return [self.passage(start, end) for start, end in self.sentences]

    @property
    def lemmas(self) -> list[str]:
        """Each sentence as its content lemmas, with spaces between."""
        if tagged := tokens(self.story):
            words = self._tagged_lemmas(tagged)
            return [" ".join(filter(None, words[first:stop])) for first, stop in token_ranges(tagged)] or [""]
        return [" ".join(map(lemma, WORD.findall(self.excerpt(*span)))) for span in self.sentences]

    def passage(self, start: int, end: int) -> str:
        """A masked stretch of text, freed of wrapping, markup and curly quotes."""
        plain = " ".join(display(straighten(self.excerpt(start, end))).split())
        return _BARE_POSSESSIVE.sub(f"{PLACEHOLDER}'s", plain)

    def excerpt(self, start: int, end: int) -> str:
        """The masked text between two places in the original."""
        hidden, pieces = self.hidden, []
        for index in range(bisect_left(hidden, start + 1, key=lambda span: span[1]), len(hidden)):
            first, last = hidden[index]
            if first >= end:
                break
            pieces += [self.story.text[start:first], PLACEHOLDER]
            start = last
        return "".join([*pieces, self.story.text[start:end]])

    def _tagged_names(self, tagged: Tokens) -> list[int]:
        if self.mask == "none":
            return []
        animacy = _ANIMACY[self.mask]
        return [i for i, tag in enumerate(tagged.tags) if tag in _PROPER and animacy in tagged.animacy[i]]

    def _tagged_lemmas(self, tagged: Tokens) -> list[str]:
        words = self.story.derive(
            "content lemmas",
            lambda: [
                word.lower() if tag[:2] in _CONTENT and word.isalpha() else ""
                for word, tag in zip(tagged.lemmas, tagged.tags, strict=True)
            ],
        ).copy()
        for index in self._tagged_names(tagged):
            words[index] = words[index] and PLACEHOLDER
        return words

    def _hide(self) -> list[Span]:
        story = self.story
        if tagged := tokens(story):
            return join_names(
                story.text, [(tagged.starts[i], tagged.ends[i]) for i in self._tagged_names(tagged)]
            )
        released = set(_places(story, story.not_names))
        words = [word for word in name_words(story) if word not in released]
        if self.mask == "characters":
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
