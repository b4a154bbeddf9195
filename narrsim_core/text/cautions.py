"""What a reader should be told about a story before trusting its scores."""

from narrsim_core.errors import InputError
from narrsim_core.stories import Story
from narrsim_core.text.language import caution
from narrsim_core.text.words import WORD

SHORT_WORDS = 100


def check_story(story: Story) -> list[str]:
    """Refuse a story without words; give the cautions that any other deserves."""
    if not WORD.search(story.text):
        problem = "has no words, only punctuation or numbers" if story.text else "is empty"
        raise InputError(f"“{story.title}” {problem}. Give a plot of at least a few sentences.")
    found = language_cautions(story)
    if story.words < SHORT_WORDS:
        found.append(
            f"“{story.title}” is short: {story.words} of the {SHORT_WORDS} words that a reliable score "
            "needs. One sentence can swing the result."
        )
    return found


def language_cautions(story: Story) -> list[str]:
    """The story's `caution`, if it has one, under its title."""
    return [f"“{story.title}” {note}"] if (note := caution(story)) else []
