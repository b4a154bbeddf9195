"""Sentence boundaries, by sentencex."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from narrsim_core.text.words import TITLE_ABBREVIATIONS, Span, straighten

_WRAP = re.compile(r"(?<!\n)\n(?! *\n)")
_MARKER = re.compile(r"^ *(?:[-*•◦▪–]|\d{1,3}[.)]) +(?=[\"']?[A-ZÀ-Þ])", re.MULTILINE)
_STOP = re.compile(r"[.!?…。]")
_BEFORE_STOP = re.compile(r"\b[A-Z][a-z]+(?=\.)")
_COUNTED = re.compile(r"(?<!\S)[^\sA-Z]")  # Names do not count, so renaming moves no boundary.
_LONGEST = 120


def split(text: str) -> Iterator[Span]:
    """The place of each sentence."""
    # The splitter sees a copy of equal length, without list markers, in which a wrapped line is
    # joined and a name such as Ed or Jan cannot pass for an abbreviation.
    plain = _BEFORE_STOP.sub(_neutral, _WRAP.sub(" ", _MARKER.sub(_blank, straighten(text))))
    for start, end in _boundaries(plain, _beats(text)):
        if any(map(str.isalnum, plain[start:end])):
            cuts = [word.start() for word in _COUNTED.finditer(plain, start, end)][_LONGEST::_LONGEST]
            for left, right in zip([start, *cuts], [*cuts, end], strict=True):
                piece = plain[left:right]
                yield left + len(piece) - len(piece.lstrip()), left + len(piece.rstrip())


def _boundaries(plain: str, beats: list[int]) -> Iterator[Span]:
    for first, last in pairwise([0, *beats, len(plain)]):
        for found in get_sentence_boundaries("en", plain[first:last]):
            yield first + found["start_index"], first + found["end_index"]


def _beats(text: str) -> list[int]:
    """Where an outline's lines start: at list markers or, if it has hardly a full stop, on every line."""
    lines = [line.end() for line in re.finditer(r"\n\s*(?=\S)", text)]
    is_wrapped = any(text[start].islower() for start in lines)
    if not is_wrapped and 4 * len(_STOP.findall(text)) <= len(lines):
        return lines
    return [item.start() for item in _MARKER.finditer(straighten(text))]


def _blank(marker: re.Match[str]) -> str:
    return " " * len(marker[0])


def _neutral(word: re.Match[str]) -> str:
    return word[0] if word[0].lower() in TITLE_ABBREVIATIONS else "X".ljust(len(word[0]), "x")
