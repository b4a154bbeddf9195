"""Methods and masks by what they do, with the code name second."""

from collections.abc import Mapping

from narrsim_core.methods import known_methods
from narrsim_core.methods.base import Method
from narrsim_core.text.masks import MASKS


def mask_label(mask: str) -> str:
    """Such as “All names hidden (all)”."""
    return f"{MASKS[mask]} ({mask})"


def method_words(name: str, methods: Mapping[str, Method] | None = None) -> str:
    """Such as “Shared words; all names hidden”. A researcher's own method is looked up in `methods`."""
    if methods and name in methods:
        label, mask = methods[name].label, methods[name].mask
    else:
        kind, _, mask = name.partition(":")
        label = getattr(known_methods().get(kind), "label", "")
    label = label or "Your own method"
    return label if mask in ("", "none") else f"{label}; {MASKS[mask].lower()}"


def method_label(name: str, methods: Mapping[str, Method] | None = None) -> str:
    """Such as “Shared words; all names hidden (tfidf:all)”."""
    return f"{method_words(name, methods)} ({name})"
