"""What the layout of lines says: who speaks in a script, and where verse or an outline starts a line."""

import re
from collections import Counter

from narrsim_core.stories import Story
from narrsim_core.text.words import STOP_WORDS, TITLE_ABBREVIATIONS, WORD, Span, wordset

DIRECTIONS = wordset(
    "int ext cut fade dissolve continued cont end scene act day night title montage flashback chapter "
    "enter exit exeunt note moral later morning evening continuous"
)
LIST_MARKER = re.compile(r"^ *(?:[-*•◦▪–]|\d{1,3}[.)]) +(?=[\"'“‘]?[^\W\d_])", re.MULTILINE)

_PART = r"[^\W\d_][\w'’-]*"
_LABEL = re.compile(
    rf"^ *((?:(?i:mrs?|ms|dr|st)\. )?{_PART}(?: {_PART}){{0,3}})"
    r"(?: *[(\[][^)\]\n]*[)\]])*(:(?=\s)|\.(?=\s)|$)\s*",
    re.MULTILINE,
)
_LINE = re.compile(r"\n\s*(?=\S)")
_NUMERAL = re.compile("X{0,3}(?:IX|IV|V?I{0,3})")
_STOP = re.compile(r"[.!?…。]")
_SAMPLE, _FEWEST_SPEECHES = 20_000, 4
_LONGEST_SPEECH = 1000  # Characters, on average.


def speeches(text: str) -> dict[Span, int]:
    """Each speaker's label in a script, and where the speech after it starts."""
    found = []
    for label in _LABEL.finditer(text):
        words = [word.lower() for word in WORD.findall(label[1])]
        if words[-1] in TITLE_ABBREVIATIONS or DIRECTIONS.intersection(words) or STOP_WORDS.issuperset(words):
            continue
        if _NUMERAL.fullmatch(label[1]):
            continue
        breaks, capitals = label[0].count("\n"), sum(map(str.isupper, label[1])) > len(label[1]) / 2
        apart = label.start() == 0 or text.startswith("\n\n", label.start() - 2)
        if label.end() == len(text) or len(label[1]) < 2 or (not label[2] and breaks > 1 and not capitals):
            continue
        if capitals or label[2] == ":" or (apart and breaks == 1 and label[1].istitle()):
            found.append((label, capitals and breaks < 2 and words[0] != "the"))
    counts = Counter(label[1] for label, _ in found)
    recur = len(found) >= _FEWEST_SPEECHES and len(counts) < len(found)
    labels = [label for label, sure in found if sure or (recur and (counts[label[1]] > 1 or label[2] == ":"))]
    is_dense = len(labels) > max(1, len(text) / _LONGEST_SPEECH)  # A title page does not make a novel a play.
    return {label.span(1): label.end() for label in labels} if is_dense else {}


def is_script(story: Story) -> bool:
    """Whether the story is set out as speeches, each under its speaker's name."""
    return len(speeches(story.text[:_SAMPLE])) > _FEWEST_SPEECHES + 1


def verse_lines(text: str) -> set[int]:
    """Where lines start, if lines start with a capital even in the middle of a sentence."""
    starts = [line.end() for line in _LINE.finditer(text)]
    inside = [WORD.search(text, line.end()) for line in re.finditer(r"[\w,;]\n(?!\n)", text)]
    capitals = sum(bool(word and word[0][0].isupper()) for word in inside)
    return set(starts) if capitals >= 2 and capitals >= 0.75 * len(inside) else set()


def outline_lines(text: str) -> list[int]:
    """Where an outline's lines start: at list markers or, if it has hardly a full stop, on every line."""
    lines = [line.end() for line in _LINE.finditer(text)]
    is_wrapped = text != text.lower() and sum(text[start].islower() for start in lines) > len(lines) / 3
    if not is_wrapped and 4 * len(_STOP.findall(text)) <= len(lines):
        return lines
    markers = LIST_MARKER.finditer(text)
    return [item.start() for item in markers if not text[item.end()].islower() or text == text.lower()]
