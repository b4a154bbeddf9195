"""A story, read once. Masks, roles, graphs and pages all take their text and their cast from here."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from narrsim_core.stories import Story, Tokens
from narrsim_core.text.language import language
from narrsim_core.text.masks import PLACEHOLDER, check_mask, display, hide
from narrsim_core.text.names import join_names, name_words
from narrsim_core.text.people import Character, characters
from narrsim_core.text.sentences import split
from narrsim_core.text.words import WORD, Span, lemma, straighten

_BARE_POSSESSIVE = re.compile(rf"\b{PLACEHOLDER}'(?=\s)")
_CONTENT = ("NN", "VB", "JJ", "RB")
_ANIMACY = {"characters": ";ANIMATE;", "entities": "ANIMATE;", "all": ""}


class Document:
    """Each part is worked out when it is first needed. Every span indexes `text`."""

    tagged = False

    def __init__(self, story: Story) -> None:
        self.story, self.text = story, story.text
        self._views: dict[str, View] = {}

    @staticmethod
    def of(story: Story, *, tagged: bool = False) -> Document:
        """The story as plain text or, if `tagged` and it has them, through a tagger's tokens."""
        if tagged and (annotation := story.annotation):
            return story.derive(TaggedDocument, lambda: TaggedDocument(story, annotation.read()))
        return story.derive(Document, lambda: Document(story))

    @cached_property
    def sentences(self) -> list[Span]:
        """Each sentence's place. There is always one, even if it is empty."""
        return list(split(self.text)) or [(0, len(self.text))]

    @cached_property
    def originals(self) -> list[str]:
        """Each sentence as a reader should see it, names and all."""
        return [" ".join(display(self.text[start:end]).split()) for start, end in self.sentences]

    @cached_property
    def cast(self) -> list[Character]:
        """The characters, the most important first."""
        return characters(self.story, self.view("all").hidden)

    def view(self, mask: str = "none") -> View:
        """This document with the names that `mask` covers replaced."""
        check_mask(mask, annotated=self.tagged)
        if mask not in self._views:
            self._views[mask] = View(self, mask, [] if mask == "none" else self._hide(mask))
        return self._views[mask]

    def lemmas(self, mask: str = "none") -> list[str]:
        """Each masked sentence as its lemmas, with spaces between."""
        view = self.view(mask)
        return [" ".join(map(lemma, WORD.findall(view.excerpt(*span)))) for span in self.sentences]

    def _hide(self, mask: str) -> list[Span]:
        return hide(self.story, self._name_words, people_only=mask == "characters")

    @cached_property
    def _name_words(self) -> list[Span]:
        return list(name_words(self.text, self.sentences, language(self.story)))


class TaggedDocument(Document):
    """Sentences, content lemmas and names as a tagger's released `tokens` give them."""

    tagged = True

    def __init__(self, story: Story, tokens: Tokens) -> None:
        super().__init__(story)
        self.tokens = tokens
        runs = (list(run) for _, run in groupby(range(len(tokens.tags)), tokens.sentences.__getitem__))
        self._runs = [slice(run[0], run[-1] + 1) for run in runs]
        spans = [(tokens.starts[run.start], tokens.ends[run.stop - 1]) for run in self._runs]
        self.sentences = spans or [(0, len(self.text))]
        pairs = zip(tokens.lemmas, tokens.tags, strict=True)
        self._content = [
            word.lower() if tag[:2] in _CONTENT and word.isalpha() else "" for word, tag in pairs
        ]

    def lemmas(self, mask: str = "none") -> list[str]:
        words = self._content.copy()
        for index in [] if mask == "none" else self._names(mask):
            words[index] = words[index] and PLACEHOLDER
        return [" ".join(filter(None, words[run])) for run in self._runs] or [""]

    def _hide(self, mask: str) -> list[Span]:
        return join_names(
            self.text, [(self.tokens.starts[i], self.tokens.ends[i]) for i in self._names(mask)]
        )

    def _names(self, mask: str) -> list[int]:
        tags, animacy = self.tokens.tags, self.tokens.animacy
        return [i for i, tag in enumerate(tags) if tag.startswith("NNP") and _ANIMACY[mask] in animacy[i]]


@dataclass(frozen=True, eq=False)
class View:
    """A document under a mask. `hidden` has the place of each name that `character` replaces."""

    document: Document
    mask: str
    hidden: list[Span]

    @property
    def text(self) -> str:
        """The whole masked text."""
        return self.excerpt(0, len(self.document.text))

    @property
    def passages(self) -> list[str]:
        """Each masked sentence as an encoder reads it."""
        return [self.passage(start, end) for start, end in self.document.sentences]

    def passage(self, start: int, end: int) -> str:
        """A masked stretch of text, freed of wrapping, markup and curly quotes."""
        plain = " ".join(display(straighten(self.excerpt(start, end))).split())
        return _BARE_POSSESSIVE.sub(f"{PLACEHOLDER}'s", plain)

    def excerpt(self, start: int, end: int) -> str:
        """The masked text between two places in the original."""
        text, hidden, pieces = self.document.text, self.hidden, []
        for index in range(bisect_left(hidden, start + 1, key=lambda span: span[1]), len(hidden)):
            first, last = hidden[index]
            if first >= end:
                break
            pieces += [text[start:first], PLACEHOLDER]
            start = last
        return "".join([*pieces, text[start:end]])
