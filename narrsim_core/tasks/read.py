"""What was read in a story."""

from dataclasses import dataclass
from typing import Any

from narrsim_core.stories import Skipped, Story
from narrsim_core.text.cast import Character
from narrsim_core.text.cautions import check_story
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event
from narrsim_core.text.words import Span


@dataclass(frozen=True)
class Reading:
    """`text` is the body that is scored, and every span indexes it."""

    title: str
    text: str
    skipped: list[Skipped]
    sentences: list[Span]
    cast: list[Character]
    events: list[Event]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `narrsim read --json` prints."""
        return {
            "title": self.title,
            "text": self.text,
            "skipped": [{"kind": piece.kind, "text": piece.text} for piece in self.skipped],
            "sentences": [list(span) for span in self.sentences],
            "cast": [
                {
                    "name": character.name,
                    "named": character.named,
                    "aliases": list(character.aliases),
                    "mentions": [list(span) for span in character.mentions],
                }
                for character in self.cast
            ],
            "events": [
                {
                    "sentence": event.sentence,
                    "agent": event.agent and event.agent.name,
                    "verb": event.verb,
                    "patient": event.patient and event.patient.name,
                    "negated": event.negated,
                    "unreal": event.unreal,
                    "main": event.main,
                    "quoted": event.quoted,
                }
                for event in self.events
            ],
            "warnings": self.warnings,
        }


def read_story(story: Story) -> Reading:
    """Everything that the methods can know of `story`."""
    warnings, document = check_story(story), Document.of(story)
    return Reading(
        story.title,
        document.text,
        document.skipped,
        document.sentences,
        document.cast,
        document.events,
        warnings,
    )
