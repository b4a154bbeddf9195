"""Sentence boundaries, and the acts that sentences fall into."""

import re
from collections.abc import Iterator
from itertools import groupby

from sentencex import get_sentence_boundaries

from narrsim_core.stories import Story, Tokens
from narrsim_core.text.words import TITLE_ABBREVIATIONS, Span, straighten

_WRAP = re.compile(r"(?<!\n)\n(?! *\n)")
_BEFORE_STOP = re.compile(r"\b[A-Z][a-z]+(?=\.)")
_COUNTED = re.compile(r"(?<!\S)[^\sA-Z]")  # Names do not count, so renaming moves no boundary.
_LONGEST = 120


def tokens(story: Story) -> Tokens | None:
    """The tagger's tokens, if the story has them."""
    return story.derive("tokens", story.annotation.read) if story.annotation else None


def token_ranges(tagged: Tokens) -> list[Span]:
    """The first token of each sentence, and the one after its last."""
    ranges, start = [], 0
    for _, group in groupby(tagged.sentences):
        ranges.append((start, start := start + len(list(group))))
    return ranges


def sentences(story: Story) -> list[Span]:
    """Each sentence's place in the text. There is always one, even if it is empty."""

    def find() -> list[Span]:
        if tagged := tokens(story):
            return [(tagged.starts[first], tagged.ends[stop - 1]) for first, stop in token_ranges(tagged)]
        return list(_split(story.text))

    return story.derive("sentences", lambda: find() or [(0, len(story.text))])


def act_bounds(count: int, acts: int) -> list[Span]:
    """Cut `count` sentences into equal blocks, earlier blocks taking the remainder."""
    size, extra = divmod(count, acts)
    edges = [act * size + min(act, extra) for act in range(acts + 1)]
    return [(edges[act], edges[act + 1]) for act in range(acts)]


def _split(text: str) -> Iterator[Span]:
    # The splitter sees a copy of equal length, in which a wrapped line is joined, and in which a
    # name such as Ed or Jan cannot pass for an abbreviation.
    plain = _BEFORE_STOP.sub(_neutral, _WRAP.sub(" ", straighten(text)))
    for found in get_sentence_boundaries("en", plain):
        start, end = found["start_index"], found["end_index"]
        if any(map(str.isalnum, plain[start:end])):
            cuts = [word.start() for word in _COUNTED.finditer(plain, start, end)][_LONGEST::_LONGEST]
            for left, right in zip([start, *cuts], [*cuts, end], strict=True):
                piece = plain[left:right]
                yield left + len(piece) - len(piece.lstrip()), left + len(piece.rstrip())


def _neutral(word: re.Match[str]) -> str:
    return word[0] if word[0].lower() in TITLE_ABBREVIATIONS else "X".ljust(len(word[0]), "x")
