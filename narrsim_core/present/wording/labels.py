"""Methods, masks and families by what they are, with the code name second."""

from collections.abc import Sequence

from narrsim_core.methods import known_methods
from narrsim_core.stories import Corpus, Story
from narrsim_core.text.masks import MASKS


def mask_label(mask: str) -> str:
    """Such as “All names hidden (all)”."""
    return f"{MASKS[mask]} ({mask})"


def method_words(name: str) -> str:
    """Such as “Shared words; all names hidden”."""
    kind, _, mask = name.partition(":")
    label = getattr(known_methods().get(kind), "label", "") or "Your own method"
    return f"{label}; {MASKS[mask].lower()}" if mask in MASKS and mask != "none" else label


def method_label(name: str) -> str:
    """Such as “Shared words; all names hidden (tfidf:all)”."""
    return f"{method_words(name)} ({name})"


def method_name(name: str) -> str:
    """`method_label` for use within a sentence."""
    return f"“{method_words(name)}” ({name})"


def family_name(label: str, title: str) -> str:
    """A family's label. A bare number says little, so a member's `title` comes before it."""
    return f"{title} (family {label})" if label.isdecimal() else label


def family_names(stories: Sequence[Story]) -> dict[str, str]:
    """`family_name` for each label, with its first story's title."""
    return {one.family: family_name(one.family, one.title) for one in reversed(stories) if one.family}


def corpus_size(corpus: Corpus) -> str:
    """Such as “78 stories in 26 families”."""
    count, families = len(corpus), len(corpus.families)
    stories = f"{count:,} {'story' if count == 1 else 'stories'}"
    if not families:
        return f"{stories} and no families yet"
    return f"{stories} in {families:,} {'family' if families == 1 else 'families'}"
