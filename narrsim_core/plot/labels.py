"""A few words that name a passage. They are quoted from it, so a misread pronoun cannot make them false."""

import re

from narrsim_core.plot.model import Reader
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event
from narrsim_core.text.masks import display

_WORDS = 9
_BEFORE_VERB = 5  # Words at most, or the label would end before anything happens.
_BREAK = re.compile(
    r"""[,;:!?"“”()–—]|\.(?=\W*$)|--|\s(?=(?:but|who|which|while|when|where|because|until|although)\s)"""
)
_JOINT = re.compile(r"\s(?:and|or|as|after|before|so|by)\s")
_OPENER = re.compile(
    r"^.*\b(?:and|but|that|while|when|where|because|until|although|as|after|so|then)\s", re.I | re.S
)
_LOOSE_END = re.compile(r"(?: (?:a|an|the|of|to|in|on|at|with|and|that|his|her|their|for|from|into|by|is))+$")


def label(document: Document, sentences: range, reader: Reader) -> str:
    """The clause of its most telling event, such as “Hamlet stabs a spy”; failing that, its first words."""
    events = [event for event in document.events if event.sentence in sentences]
    events.sort(key=lambda event: -_salience(event, reader))
    clauses = filter(None, (_clause(document, event) for event in events))
    words = display(next(clauses, document.originals[sentences.start])).split()
    text = " ".join(words[:_WORDS]).rstrip(".,;:")
    text = _LOOSE_END.sub("", text) + "…" if words[_WORDS:] else text
    return text[:1].upper() + text[1:]


def _clause(document: Document, event: Event) -> str:
    """From the verb's subject to the next pause; empty unless that subject stands just before the verb."""
    text, (first, last), (verb, after) = document.text, document.sentences[event.sentence], event.span
    before = [one.span for one in (event.agent, event.patient) if one and first <= one.span[0] < verb]
    if not before:
        return ""
    subject, its_end = max(before)
    if _BREAK.search(text, its_end, verb) or _JOINT.search(text, its_end, verb):
        return ""
    opening = _OPENER.sub("", _BREAK.split(text[first:subject])[-1]) + text[subject:verb]
    rest = _BREAK.split(text[after:last])[0]
    if (joint := _JOINT.search(rest)) and rest[: joint.start()].strip():
        rest = rest[: joint.start()]
    return opening + text[verb:after] + rest if rest.strip() and len(opening.split()) <= _BEFORE_VERB else ""


def _salience(event: Event, reader: Reader) -> float:
    cast = sum(one is not None and one.character is not None for one in (event.agent, event.patient))
    rarity = min(reader.rarity(event.verb.partition(" ")[0]), 3)
    return 2 * bool(event.patient) + cast + 2 * event.main - 3 * (event.quoted + event.unreal) + rarity
