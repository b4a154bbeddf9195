"""A story, read once. Masks, roles, graphs and pages all take their text and their cast from here."""

from __future__ import annotations

import gc
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from narrsim_core.progress import track
from narrsim_core.stories import Annotation, Story, Tokens
from narrsim_core.text import parser
from narrsim_core.text.body import Body, body
from narrsim_core.text.capitals import people
from narrsim_core.text.capitals import sentences as capital_sentences
from narrsim_core.text.capitals.names import join_names, name_words
from narrsim_core.text.cast import Character, Mention, assemble
from narrsim_core.text.coreference import resolve
from narrsim_core.text.events import Event, find_events
from narrsim_core.text.grammar import repair
from narrsim_core.text.language import language
from narrsim_core.text.masks import PLACEHOLDER, check_mask, corrected, display, places
from narrsim_core.text.names import find_names
from narrsim_core.text.sentences import split
from narrsim_core.text.speech import mark_speech
from narrsim_core.text.tokens import Token, tokenise
from narrsim_core.text.words import WORD, Span, lemma, straighten

_BARE_POSSESSIVE = re.compile(rf"\b{PLACEHOLDER}'(?=\s)")
_OBJECTS_PER_COLLECTION = 100_000
_CONTENT = ("NN", "VB", "JJ", "RB")
_ANIMACY = {"characters": ";ANIMATE;", "entities": "ANIMATE;", "all": ""}


class Document:
    """An English story. Each part is worked out when it is first needed. Every span indexes `text`.

    Only `cast`, `events` and the mask `characters` need the parser.
    """

    tagged = False

    def __init__(self, story: Story, read: Body) -> None:
        self.story, self.text, self.skipped = story, read.text, read.skipped
        self._views: dict[str, View] = {}
        self._reading: tuple[list[Character], list[Event]] | None = None

    @staticmethod
    def of(story: Story, *, tagged: bool = False, capitals: bool = False) -> Document:
        """The story's body, read as its language allows.

        With `tagged`, the whole text is read through a tagger's tokens, if the story has them. With
        `capitals`, the whole text is read by its capitals alone, as `narrsim-lens-1` expects.
        """
        if tagged and (annotation := story.annotation):
            return story.derive(TaggedDocument, lambda: TaggedDocument(story, annotation))
        if capitals:
            return story.derive(CapitalsDocument, lambda: CapitalsDocument(story, Body(story.text, [])))
        return story.derive(
            Document, lambda: (Document if language(story) == "en" else CapitalsDocument)(story, body(story))
        )

    @cached_property
    def sentences(self) -> list[Span]:
        """Each sentence's place. There is always one, even if it is empty."""
        return split(self.text) or [(0, len(self.text))]

    @cached_property
    def originals(self) -> list[str]:
        """Each sentence as a reader should see it, names and all."""
        return [" ".join(display(self.text[start:end]).split()) for start, end in self.sentences]

    @property
    def cast(self) -> list[Character]:
        """The characters, the most important first."""
        return self._read()[0]

    @property
    def events(self) -> list[Event]:
        """Who does what to whom, in the order told."""
        return self._read()[1]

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
        if mask == "characters":
            mentions = {span for character in self.cast for span in character.mentions}
            return [span for span in self.view("all").hidden if span in mentions]
        names, released = find_names(self.text, self.sentences), places(self.text, self.story.not_names)
        return corrected(self.text, names, places(self.text, self.story.names), released)

    def _read(self) -> tuple[list[Character], list[Event]]:
        read_all([self])
        assert self._reading is not None
        return self._reading

    def _tokens(self) -> list[Token]:
        return tokenise(self.text, self.sentences, self.view("all").hidden)

    def _understand(self, tokens: list[Token]) -> tuple[list[Character], list[Event]]:
        repair(tokens)
        mark_speech(self.text, tokens)
        groups = resolve(self.text, tokens, {start for start, _ in places(self.text, self.story.names)})
        cast = assemble(groups, self.story.cast_edits)
        return cast, find_events(self.text, tokens, cast)


def read_all(documents: Iterable[Document]) -> None:
    """Find the cast and events of many documents, which is faster than asking each for them."""
    waiting = [document for document in dict.fromkeys(documents) if document._reading is None]
    stories = ((document._tokens(), not document.story.private) for document in waiting)
    parsed = parser.parse(stories, sum(len(document.text) for document in waiting))
    # By default, Python collects so often that each batch's tokens grow old, and it walks the whole corpus.
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        for document, tokens in zip(waiting, parsed, strict=True):
            document._reading = document._understand(tokens)
    finally:
        gc.set_threshold(*usual)


def views(documents: Sequence[Document], mask: str) -> Iterator[View]:
    """Each document under `mask`. Those that need the parser for it are read together."""
    if mask == "characters":
        read_all(document for document in documents if not document.tagged)
    return (document.view(mask) for document in track(documents, "Reading stories"))


class CapitalsDocument(Document):
    """Sentences and names from punctuation and capitals, with no parser, pronouns or events."""

    @cached_property
    def sentences(self) -> list[Span]:
        return list(capital_sentences.split(self.text)) or [(0, len(self.text))]

    def _hide(self, mask: str) -> list[Span]:
        text, released = self.text, set(places(self.text, self.story.not_names))
        words = [
            word for word in name_words(text, self.sentences, language(self.story)) if word not in released
        ]
        if mask == "characters":
            plain = straighten(text)
            words = [
                word.span() for name in people.people(text, words) for word in WORD.finditer(plain, *name)
            ]
        return join_names(text, sorted({*words, *places(text, self.story.names)} - released))

    def _tokens(self) -> list[Token]:
        return []

    def _understand(self, tokens: list[Token]) -> tuple[list[Character], list[Event]]:
        groups = [
            [Mention(span, " ".join(self.text[slice(*span)].split()), proper=True) for span in spans]
            for spans in people.characters(self.text, self.view("all").hidden)
        ]
        return assemble(groups, self.story.cast_edits), []


class TaggedDocument(Document):
    """Sentences, content lemmas and names as a tagger's released `tokens` give them."""

    tagged = True

    def __init__(self, story: Story, annotation: Annotation) -> None:
        super().__init__(story, Body(story.text, []))
        self._annotation = annotation

    @cached_property
    def tokens(self) -> Tokens:
        """The tagger's tokens."""
        return self._annotation.read()

    @cached_property
    def sentences(self) -> list[Span]:
        starts, ends = self.tokens.starts, self.tokens.ends
        return [(starts[run.start], ends[run.stop - 1]) for run in self._runs] or [(0, len(self.text))]

    @cached_property
    def _runs(self) -> list[slice]:
        numbers = self.tokens.sentences
        runs = (list(run) for _, run in groupby(range(len(numbers)), numbers.__getitem__))
        return [slice(run[0], run[-1] + 1) for run in runs]

    @cached_property
    def _content(self) -> list[str]:
        pairs = zip(self.tokens.lemmas, self.tokens.tags, strict=True)
        return [word.lower() if tag[:2] in _CONTENT and word.isalpha() else "" for word, tag in pairs]

    @cached_property
    def _proper(self) -> list[int]:
        return [i for i, tag in enumerate(self.tokens.tags) if tag in ("NNP", "NNPS")]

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
        return [i for i in self._proper if _ANIMACY[mask] in self.tokens.animacy[i]]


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
