"""Pairs that show each thing that a comparison can find. All are model-written."""

from functools import cache

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.stories import Story

PAIRS = {
    "Same plot, new names": ("hamlet-1", "hamlet-2"),
    "Same plot, moved to another world": ("odyssey-1", "odyssey-2"),
    "Same setting, another plot": ("treasure-island-1", "decoy"),
    "Same plot, same names": ("macbeth-1", "macbeth-3"),
    "Same events, another order": ("hamlet-1", "hamlet-3"),
    "Only the names are shared": ("hamlet-1", "cinderella-2"),
    "Unrelated": ("hamlet-1", "treasure-island-1"),
}
_DECOY = (
    "Captain Rudge, an ageing pirate, anchors his schooner off a desert island so that the crew can mend "
    "her hull. Fever breaks out in the stockade that they build on the beach. The cabin boy, Toby, finds a "
    "shipwrecked doctor, Marian Ashe, living in a cave, and begs her to help. She agrees on condition that "
    "the pirates give up the sea. She nurses the sailors one by one, while the cook, Barnaby, learns to "
    "fish and plant yams. Rudge falls in love with her, but is too ashamed of his past to say so. Toby "
    "writes his letters for him, and Marian guesses at once whose words they are. When a storm drives a "
    "naval ship onto the reef, the pirates row out and save the men who were sent to hang them. The "
    "grateful commander reports that the island is empty. Rudge melts his gold coins into a bell and burns "
    "the schooner. Marian marries him, and Toby sails home alone to become a writer."
)


@cache
def examples() -> dict[str, Story]:
    """The demo's stories by id, and a decoy: the world of Treasure Island with another plot."""
    stories = (*demo_corpus().stories, Story("decoy", "The Pirates' Doctor", _DECOY))
    return {story.id: story for story in stories}
