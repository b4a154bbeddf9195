"""What a reader should be told about a story before trusting its scores."""

from collections import Counter

from narrsim_core.errors import InputError
from narrsim_core.stories import SCANNED, Story
from narrsim_core.text.body import body
from narrsim_core.text.language import caution
from narrsim_core.text.words import WORD

SHORT_WORDS = 100


def check_story(story: Story) -> list[str]:
    """Refuse a story without words; give the cautions that any other deserves."""
    if not WORD.search(story.text):
        problem = "has no words, only punctuation or numbers" if story.text else "is empty"
        raise InputError(f"“{story.title}” {problem}. Give a plot of at least a few sentences.")
    found, words = reading_cautions(story), len(body(story).text.split())
    if words < SHORT_WORDS:
        found.append(
            f"“{story.title}” is short: {words} of the {SHORT_WORDS} words that a reliable score "
            "needs. One sentence can swing the result."
        )
    return found


def reading_cautions(story: Story) -> list[str]:
    """What of the story was not read, and how it is read if it is not in English."""
    found, skipped = [f"“{story.title}” {note}"] if (note := caution(story)) else [], body(story).skipped
    if scans := [piece.text for piece in skipped if piece.kind == SCANNED]:
        are, them = ("is an image, and was", "it") if len(scans) == 1 else ("are images, and were", "them")
        found.append(f"In “{story.title}”, {', '.join(scans)} {are} not read. Run OCR to include {them}.")
    if counts := Counter(piece.kind for piece in skipped if piece.kind != SCANNED):
        kinds = ", ".join(kind if count == 1 else f"{kind} ({count:,})" for kind, count in counts.items())
        found.append(f"Set aside from “{story.title}” as not story: {kinds}.")
    return found
