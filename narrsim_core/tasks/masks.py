"""What each mask hides and what it lets through."""

from dataclasses import asdict, dataclass

import numpy as np

from narrsim_core.index.space import Space
from narrsim_core.progress import track
from narrsim_core.stories import Story
from narrsim_core.text.document import Document, TaggedDocument, read_all
from narrsim_core.text.masks import masks_for
from narrsim_core.text.words import WORD, Span


@dataclass(frozen=True)
class Leak:
    """One mask against reference names: a tagger's where there are some, else those `all` finds.

    `recall` is the share of proper nouns hidden, and `precision` the share of hidden words that are
    proper nouns. The `people_` figures are the same for person names; they need a tagger.
    """

    mask: str
    annotated: bool
    words_hidden: float
    recall: float
    precision: float | None = None
    people_left: float | None = None
    people_precision: float | None = None


def leaks(space: Space) -> list[Leak]:
    """Each mask on the sample, through annotations where there are some, and as plain text."""
    tagged = space.corpus.annotated

    def measure() -> list[dict[str, object]]:
        ways = [
            (mask, way)
            for way in ([True, False] if tagged else [False])
            for mask in masks_for(annotated=way)[1:]
        ]
        # A tagger's offsets fit the plain reading only where nothing was set aside.
        whole = [story for story in space.sample if not tagged or Document.of(story).text == story.text]
        read_all(map(Document.of, whole))
        table = np.hstack([_table(story, ways, tagged) for story in track(whole, "Measuring masks")])
        proper, person, *hidden = table
        return [
            asdict(_leak(*way, found, proper, person if tagged else None))
            for way, found in zip(ways, hidden, strict=True)
        ]

    return [Leak(**row) for row in space.result("checks", measure, "leaks")]


def missed_names(story: Story, mask: str) -> list[Span]:
    """The proper names that `mask` leaves in `story`, but `all` would hide."""
    covered = _covered(story, mask, True)
    document = Document.of(story, tagged=True)
    words = (
        word.span() for span in document.view("all").hidden for word in WORD.finditer(document.text, *span)
    )
    return [(start, end) for start, end in words if not covered[start:end].any()]


def _table(story: Story, ways: list[tuple[str, bool]], tagged: bool) -> np.ndarray:
    """A column for each word: is it a proper noun, a person's name, and hidden in each way?"""
    if isinstance(document := Document.of(story, tagged=tagged), TaggedDocument):
        found = document.tokens
        kept = [
            i
            for i, span in enumerate(zip(found.starts, found.ends, strict=True))
            if WORD.search(story.text, *span)
        ]
        starts = np.array([found.starts[i] for i in kept], int)
        proper = np.array([found.tags[i] in ("NNP", "NNPS") for i in kept], bool)
        person = proper & np.array([found.entities[i] == "PERSON" for i in kept], bool)
    else:
        starts = np.array([word.start() for word in WORD.finditer(document.text)], int)
        proper = person = _covered(story, "all", False)[starts]
    return np.array([proper, person, *(_covered(story, mask, way)[starts] for mask, way in ways)])


def _covered(story: Story, mask: str, tagged: bool) -> np.ndarray:
    document = Document.of(story, tagged=tagged)
    covered = np.zeros(len(document.text) + 1, bool)
    for start, end in document.view(mask).hidden:
        covered[start:end] = True
    return covered


def _leak(
    mask: str, annotated: bool, hidden: np.ndarray, proper: np.ndarray, person: np.ndarray | None
) -> Leak:
    def share(part: np.ndarray, whole: np.ndarray) -> float:
        return float((part & whole).sum() / max(whole.sum(), 1))

    counted = (mask, annotated, share(hidden, np.ones_like(hidden)), share(hidden, proper))
    if person is None:
        return Leak(*counted)
    return Leak(*counted, share(proper, hidden), share(~hidden, person), share(person, hidden))
