"""A sentence as a node's short label, with each name as a letter so that readers can follow it."""

import re
from string import ascii_uppercase

from narrsim_core.text.document import View
from narrsim_core.text.masks import display
from narrsim_core.text.words import TITLES, WORD

WORDS = 40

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


def headlines(view: View) -> list[str]:
    """A label for each sentence. A name seen before, whole or in part, keeps its letter."""
    text, cast, hidden = view.document.text, _Cast(), view.hidden[::-1]
    labels = []
    for start, end in view.document.sentences:
        pieces, asides = [], [range(*found.span()) for found in _ASIDE.finditer(text, start, end)]
        while hidden and hidden[-1][0] < end:
            first, last = hidden.pop()
            unseen = any(first in aside for aside in asides)  # Mostly actors, who would use up letters.
            pieces += [text[start:first], "…" if unseen else cast.letter(text[first:last])]
            start = last
        labels.append(shorten(display("".join([*pieces, text[start:end]]))))
    return labels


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


class _Cast:
    """Gives out letters in order of first mention."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._count = 0

    def letter(self, name: str) -> str:
        words = [word.lower() for word in WORD.findall(name)]
        first = next((word for word in words if word not in TITLES), name.lower())
        number = self._numbers.get(first, self._count)  # Relatives share only a last name.
        self._count = max(self._count, number + 1)
        for word in (first, *words):
            self._numbers.setdefault(word, number)
        lap, place = divmod(number, len(ascii_uppercase))
        return f"[{ascii_uppercase[place]}{lap + 1 if lap else ''}]"
