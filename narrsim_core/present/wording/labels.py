"""Methods and masks by what they do, with the code name second."""

from narrsim_core.methods import known_methods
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
