"""English sentence boundaries, and the acts that sentences fall into.

A boundary never depends on whether a quotation is open, so a long speech is split and a stray mark
does no harm. Nor does it depend on how a name is spelt.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from narrsim_core.text.layout import LIST_MARKER, outline_lines, speeches, verse_lines
from narrsim_core.text.words import PARTICLES, STOP_WORDS, Span, straighten, wordset

_STOP = re.compile(
    r"""(?P<stop>(?:\. ){2,3}\.|[.!?…]++)(?P<close>["')\]_*]*+)"""
    r"(?:\s+|(?<=[a-z]{3}[.!?])(?=[A-Z][a-z]))|\n\s*\n\s*"
)
_LAST = re.compile(r"[\w.]*$")
_NEXT = re.compile(rf"""[-—"'(\[_*\s]*((?:(?:{"|".join(PARTICLES)}) )*[\w'-]*)""")
_BEFORE_A_NAME = wordset(
    "mr mrs ms dr prof lt capt cpt sgt cpl pvt cmdr supt mme mlle messrs mt vs int ext e.g i.e"
)
_ABBREVIATIONS = wordset("st sr jr col gen maj adm det insp rev fr gov sen rep hon ft co inc ltd bros etc")
_SAYS = re.compile(
    r"(?:I|(?:(?:Mrs?\.|Dr\.|[a-z]{2,3}|\S*[^\W\d_a-z]\S*?(?<![.,!?])) ){0,4}?\S*[^\W\d_a-z][\w'-]*)\s+"
    r"(?:said|says|cried|cries|repl(?:ied|ies)|(?:ask|answer|shout|whisper|exclaim|demand|mutter|call)(?:s|ed))"
    r"(?:\s+\w+ly)?[.,;]"
)
_LINE_STOP = re.compile(r"[;:]\n\s*")
_COUNTED = re.compile(r"(?<!\S)[a-z]{4,}(?![\w'-])")  # Names do not count, so renaming moves no boundary.
_LONGEST = 80


def split(text: str) -> list[Span]:
    """Each sentence's place in `text`. A speaker's label goes with the first sentence of the speech."""
    plain, labels = straighten(text), speeches(text)
    lines = outline_lines(plain)
    cuts = {*_stops(plain), *lines, *(start for start, _ in labels)}
    if verse_lines(plain):
        cuts |= {stop.end() for stop in _LINE_STOP.finditer(plain)}
    markers = {item.start(): item.end() for item in LIST_MARKER.finditer(plain)}
    markers = {
        start: end for start, end in markers.items() if start in cuts or start == 0 or start - 1 in cuts
    }
    for start, end in [*((start, speech) for (start, _), speech in labels.items()), *markers.items()]:
        cuts.difference_update(range(start + 1, end + 1))
    spans = []
    for start, end in pairwise(sorted({0, *cuts, len(text)})):
        item = LIST_MARKER.match(plain, plain.rfind("\n", max(start - 20, 0), start + 1) + 1)
        first = item.end() if item and start <= item.end() < end else start
        spans += [_trimmed(plain, *piece) for piece in _pieces(plain, first, end)]
    return [(start, end) for start, end in spans if any(map(str.isalnum, plain[start:end]))]


def act_bounds(count: int, acts: int) -> list[Span]:
    """Cut `count` sentences into equal blocks, earlier blocks taking the remainder."""
    size, extra = divmod(count, acts)
    edges = [act * size + min(act, extra) for act in range(acts + 1)]
    return [(edges[act], edges[act + 1]) for act in range(acts)]


def _stops(plain: str) -> Iterator[int]:
    stops = [(stop, _NEXT.match(plain, stop.end())) for stop in _STOP.finditer(plain)]
    after = [word[1] for stop, word in stops if word and stop["stop"] == "." and not stop["close"]]
    has_capitals = sum(word.islower() for word in after) <= len(after) / 2
    for stop, word in stops:
        following = word[1] if word else ""
        runs_on = has_capitals and following.islower()
        if not stop["stop"]:
            ends = not runs_on
        elif stop[0].count("\n") > 1:
            ends = True
        elif stop["stop"] == "." and not stop["close"]:
            ends = _is_full_stop(plain, stop.start(), following)
        else:
            ends = not runs_on and not (stop["close"] and _SAYS.match(plain, stop.end(), stop.end() + 90))
        if ends:
            yield stop.end()


def _is_full_stop(plain: str, place: int, following: str) -> bool:
    last = _LAST.search(plain, max(place - 12, 0), place)
    word = last[0].lower() if last else ""
    if word in _BEFORE_A_NAME or (word == "no" and following.isdigit()):
        return False
    is_short = re.fullmatch(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[^\W\d_]", word) and word != "i"
    if word in _ABBREVIATIONS or (is_short and plain[place - 2 : place - 1] != "'"):
        return following.istitle() and following.lower() in STOP_WORDS and len(following) > 1
    return True


def _pieces(plain: str, start: int, end: int) -> Iterator[Span]:
    """A sentence, cut up if it is too long for an encoder: at a semicolon if it has one."""
    while end - start > 5 * _LONGEST:
        words = [
            word.start()
            for _, word in zip(range(_LONGEST + 1), _COUNTED.finditer(plain, start, end), strict=False)
        ]
        if len(words) <= _LONGEST:
            break
        cut = plain.rfind(";", words[_LONGEST // 4], words[-1]) + 1 or words[-1]
        yield start, cut
        start = cut
    yield start, end


def _trimmed(plain: str, start: int, end: int) -> Span:
    piece = plain[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
