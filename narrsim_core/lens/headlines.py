"""Short labels for nodes: a sentence's main clause, or the words that finish a clause."""

import re
from collections.abc import Sequence
from itertools import islice

from narrsim_core.text.words import Span

WORDS = 40
CLAUSE_WORDS = 16

_ASIDE = re.compile(r" ?\([^()]*\)| \([^(),]*(?=,[^()]*(?:\(|$))")  # Some summaries never close a bracket.
_STRAY_SPACE = re.compile(r" (?=[,;:.](?: |$))")
_CONNECTIVE = re.compile(
    r"^(?:however|meanwhile|then|but|later|soon|finally|eventually|one day|in the end|so|thus|also),? ", re.I
)
_PREAMBLE = re.compile(
    r"^(?:when|while|after|before|although|though|as|since|during|despite|in|at|on|with|upon|once) [^,]*, ",
    re.I,
)
_DANGLING = re.compile(r"(?: (?:a|an|the|of|to|in|on|with|and|but|that|his|her|their|by|for))+$")
_CLAUSE = re.compile(r"[,;:] | [-–—] | (?=(?:and|but|who|which|while|when|where|because) )")
_STOP = re.compile(
    r""",(?!\d)|[;:!?"“”()\[–—]|\.(?=\s*$)|--|\s[-'‘]|(?<!\bin)(?<!\bof)(?<!\bwith)(?<!\bto)\s(?:but|who|whom|"""
    r"which|while|when|where|because|although|though|until|so that|only to|and then)\b"
)
_JOINT = re.compile(
    r"\s(?:and|or|as|after|before)\s|(?<=\w)(?<!that)(?<!what)(?<!how)(?<!if)\s(?=s?he |they )"
)
_LOOSE_END = re.compile(
    r"(?:(?:^|\s)(?:a|an|the|of|to|with|and|or|that|his|their|by|for|as|so|then|is|are|was|were|has|had|"
    r"have|be|been|being|will|would|after|before|if|not|into|from|he|she|they|also)\s*)+$"
)
_WORD = re.compile(r"\S+")


def clause(text: str, start: int, end: int, later: Sequence[int]) -> tuple[Span, bool]:
    """From `start` to the next pause, or to the joint before one of the `later` verbs; and if it was cut."""
    if text[start : start + 1].strip():  # At a pause already, or at a possessive.
        return (start, start), False
    end = stop.start() if (stop := _STOP.search(text, start, end)) else end
    words = list(islice(_WORD.finditer(text, start, end), CLAUSE_WORDS + 1))
    cut = len(words) > CLAUSE_WORDS
    end = words[:CLAUSE_WORDS][-1].end() if words else start
    for joint in _JOINT.finditer(text, start, end):
        opens = joint.start() == start and not joint.group().strip()  # Admits *he is a spy*.
        if not opens and any(at >= joint.end() and len(text[joint.end() : at].split()) < 4 for at in later):
            end, cut = joint.start(), False
            break
    loose = _LOOSE_END.search(text[start:end])
    return (start, start + loose.start() if loose else end), cut


def shorten(sentence: str) -> str:
    """About `WORDS` words of the main clause; an ellipsis shows where the sentence goes on."""
    plain = " ".join(sentence.split())
    plain = _STRAY_SPACE.sub("", _CONNECTIVE.sub("", _ASIDE.sub("", plain))).rstrip(".") or plain
    if len(plain.split()) > WORDS and len((main := _PREAMBLE.sub("", plain)).split()) >= WORDS // 2:
        plain = main
    head = " ".join(plain.split()[:WORDS])[: 12 * WORDS]
    if head != plain:
        breaks = [found.start() for found in _CLAUSE.finditer(plain, 2 * len(head) // 3, len(head) + 9)]
        head = _DANGLING.sub("", plain[: breaks[-1]] if breaks else head).rstrip(",;:") + "…"
    return head[:1].upper() + head[1:]
