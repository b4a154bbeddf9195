"""The embedded corpus, which lets every page work with no download."""

import tomllib
from functools import cache
from pathlib import Path

from narrsim_core.stories import Corpus, Story, Triple

FOLDER = Path(__file__).with_name("demo_stories")
NOTE = (
    "Model-written retellings of public-domain plots, made to show how the methods differ. "
    "Figures on this corpus are only an illustration."
)


@cache
def _entries() -> tuple[dict[str, str], ...]:
    return tuple(
        {**entry, "family": file.stem}
        for file in sorted(FOLDER.glob("*.toml"))
        for entry in tomllib.loads(file.read_text(encoding="utf-8"))["story"]
    )


@cache
def demo_corpus() -> Corpus:
    """Every demo story, family by family."""
    stories = (Story(e["id"], e["title"], " ".join(e["text"].split()), e["family"]) for e in _entries())
    return Corpus("demo", tuple(stories), note=NOTE)


def demo_kinds() -> dict[str, str]:
    """How each story retells its plot, by id."""
    return {entry["id"]: entry["kind"] for entry in _entries()}


def demo_borrowers() -> dict[str, str]:
    """For each story that takes its names from an unrelated one, that story's id."""
    return {e["id"]: e["borrows_names_from"] for e in _entries() if "borrows_names_from" in e}


@cache
def demo_triples() -> tuple[Triple, ...]:
    """One triple for each story and each of its relatives, the closer story being a and b in turn.

    The other story is an unrelated one with the anchor's names where there is one, and is otherwise
    picked by the anchor's and the relative's checksums.
    """
    corpus, borrowers = demo_corpus(), demo_borrowers()
    namesakes = {lender: borrower for borrower, lender in borrowers.items()} | borrowers
    triples: list[Triple] = []
    for anchor in corpus.stories:
        others = [story for story in corpus.stories if story.family != anchor.family]
        for near in corpus.stories:
            if near.family != anchor.family or near is anchor:
                continue
            draw = int(anchor.digest[:8] + near.digest[:8], 16)
            far = corpus.story(namesakes[anchor.id]) if anchor.id in namesakes else others[draw % len(others)]
            first = len(triples) % 2 == 0
            triples.append(Triple(anchor, near, far, True) if first else Triple(anchor, far, near, False))
    return tuple(triples)
