"""A few words that name a passage: its most telling event."""

from narrsim_core.plot.model import Reader
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event

_OPENING_WORDS = 7


def label(document: Document, sentences: range, reader: Reader) -> str:
    """Who does what to whom, such as “Hamlet stabs Polonius”; failing that, the passage's first words."""
    events = [event for event in document.events if event.sentence in sentences and event.agent]
    if events:
        event = max(events, key=lambda event: _salience(event, reader))
        if event.patient:
            text = " ".join(
                filter(None, (event.agent and event.agent.name, event.phrase, event.patient.name))
            )
            return text[0].upper() + text[1:]
    words = document.originals[sentences.start].split()
    return " ".join(words[:_OPENING_WORDS]).rstrip(".,;:") + "…" * (len(words) > _OPENING_WORDS)


def _salience(event: Event, reader: Reader) -> float:
    cast = sum(one is not None and one.character is not None for one in (event.agent, event.patient))
    rarity = min(reader.rarity(event.verb.partition(" ")[0]), 3)
    return 10 * bool(event.patient) + 1.5 * cast + event.main - 3 * event.quoted + rarity
