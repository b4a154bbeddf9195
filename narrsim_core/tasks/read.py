"""What was read in a story."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from narrsim_core.errors import InputError
from narrsim_core.stories import Edit, Skipped, Story
from narrsim_core.text.body import restorable
from narrsim_core.text.cast import Character
from narrsim_core.text.cautions import check_story
from narrsim_core.text.document import Document
from narrsim_core.text.events import Event
from narrsim_core.text.words import Span

if TYPE_CHECKING:
    import pandas as pd

_TRAITS = ("negated", "unreal", "main", "quoted")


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
                }
                | {trait: getattr(event, trait) for trait in _TRAITS}
                for event in self.events
            ],
            "warnings": self.warnings,
        }

    def to_frame(self) -> "pd.DataFrame":
        """A row for each event."""
        import pandas as pd

        return pd.DataFrame(
            self.to_dict()["events"], columns=["sentence", "agent", "verb", "patient", *_TRAITS]
        )


def edit_cast(story: Story, edit: Edit, name: str, other: str = "") -> Story:
    """`story.edited`, but a correction that would change nothing is refused."""
    cast = {character.name: character for character in Document.of(story).cast}
    if name not in cast:
        raise InputError(
            f"“{story.title}” has no character “{name}”. Choose from: {', '.join(list(cast)[:30])}."
        )
    choices = {"merge": [one for one in cast if one != name], "split": list(cast[name].aliases)}.get(edit)
    edited = story.edited(edit, name, other)
    if Document.of(edited).cast == Document.of(story).cast:
        hint = f" Choose from: {', '.join(choices[:30])}." if choices else ""
        raise InputError(f"To {edit} “{name}” by “{other}” would change nothing.{hint}")
    return edited


def restore(story: Story, kinds: Sequence[str]) -> Story:
    """`story` with these kinds of text read after all, and no others."""
    aside = restorable(story)
    if unknown := [kind for kind in kinds if kind not in aside]:
        raise InputError(f"No “{unknown[0]}” was set aside. What was: {', '.join(aside) or 'nothing'}.")
    return replace(story, restored=tuple(kinds))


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
