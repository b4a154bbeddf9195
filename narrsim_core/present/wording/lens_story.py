"""What the LENS graph page and its download say about a graph and a pair's score."""

from narrsim_core.lens.checkpoint import Checkpoint
from narrsim_core.tasks.lens.story import StoryGraph

MAP = (
    "An arrow runs from who acts to who is acted on, and names the most important thing done. Some are "
    "misread, so check each against its sentence below."
)
SHIPPED_GAIN = "On stories that people judged, it adds nothing measurable to the text alone."

_PARSED = (
    "Events are read from the grammar, so a “he” can go to the wrong person, and a plan can pass for a deed."
)
_RANKED = (
    "Themes and the kind of ending are the closest in a model-written list, and can be wrong. Names are "
    "shown to you, but hidden from the score."
)
_WRITTEN = "A language model wrote each line, and each is tied to the sentence that it most resembles."
_INFLUENCE = (
    "LENS turns the graph into a direction, and compares stories by their directions. A line's influence is "
    "how far that direction turns when the line is left out. The opening and the ending count extra."
)


def limits(story: StoryGraph) -> str:
    """How the graph was made, and where it goes wrong."""
    made = [_PARSED if story.leads else "", _RANKED] if story.graph.extractor == "local" else [_WRITTEN]
    return " ".join([*made, _INFLUENCE]).strip()


def graph_share(checkpoint: Checkpoint) -> str:
    """How much the graph counts in a LENS score, and whether that helps."""
    weight = checkpoint.card.graph_weight
    if not weight:
        return "The graph has no share of the LENS score, which is that of the text alone."
    gain = f" {SHIPPED_GAIN}" if checkpoint.shipped else ""
    return f"The graph makes up {weight:.0%} of the LENS score.{gain}"


def terms(weight: float) -> str:
    """What the three terms of a pair's score are."""
    return (
        f"The score has three parts. **Graph** compares the two graphs, and is at most {weight / 2:.2f}. "
        f"**Text** compares the two texts, and is at most {(1 - weight) / 2:.2f}. **Cross** compares each "
        "story's graph with the other's text, and by default is always zero. A part tells you something only "
        "as far as it exceeds its usual value. The **cosine** is the total, rescaled so that a story scores "
        "1 with itself."
    )
