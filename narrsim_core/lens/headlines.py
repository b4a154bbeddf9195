"""A sentence as a node's short label, with each name as a letter so that readers can follow it."""

import re
from string import ascii_uppercase

from narrsim_core.text.masks import View, display
from narrsim_core.text.words import TITLES, WORD

WORDS = 26

_ASIDE = re.compile(r" ?\([^()]*\)")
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
    text, letters, hidden = view.story.text, _letters(view), view.hidden[::-1]
    labels = []
    for start, end in view.sentences:
        pieces = []
        while hidden and hidden[-1][0] < end:
            first, last = name = hidden.pop()
            pieces += [text[start:first], letters[name]]
            start = last
        labels.append(shorten(display("".join([*pieces, text[start:end]]))))
    return labels


def shorten(sentence: str) -> str:
    """About `WORDS` words of the main clause; an ellipsis shows where the sentence goes on."""
    plain = " ".join(sentence.split())
    plain = _CONNECTIVE.sub("", _ASIDE.sub("", plain)).rstrip(".") or plain
    if len(plain.split()) > WORDS and len((main := _PREAMBLE.sub("", plain)).split()) >= WORDS // 2:
        plain = main
    head = " ".join(plain.split()[:WORDS])[: 12 * WORDS]
    if head != plain:
        breaks = [found.start() for found in _CLAUSE.finditer(plain, 2 * len(head) // 3, len(head) + 9)]
        head = _DANGLING.sub("", plain[: breaks[-1]] if breaks else head).rstrip(",;:") + "…"
    return head[:1].upper() + head[1:]


def _letters(view: View) -> dict[tuple[int, int], str]:
    by_word: dict[str, int] = {}
    letters, count = {}, 0
    for start, end in view.hidden:
        words = [word.lower() for word in WORD.findall(view.story.text[start:end])]
        words = [word for word in words if word not in TITLES] or words
        number = by_word.get(words[0] if words else "", count)  # Relatives share only a last name.
        count = max(count, number + 1)
        for word in words:
            by_word.setdefault(word, number)
        lap, place = divmod(number, len(ascii_uppercase))
        letters[start, end] = f"[{ascii_uppercase[place]}{lap + 1 if lap else ''}]"
    return letters
