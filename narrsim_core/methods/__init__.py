"""The registry of similarity methods. A new one is a file here and a line in `METHODS`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from narrsim_core.errors import InputError


@dataclass(frozen=True)
class Method:
    """`scorer` is `module.Class` in this package, imported on first use.

    `group` is `lexical` (no model), `neural` (needs the encoder) or `lens` (needs torch too).
    """

    scorer: str
    group: str
    summary: str


RELEASED = "story-kernel"
METHODS = {
    "tfidf": Method("tfidf.Tfidf", "lexical", "Shared words and word pairs, weighted by rarity"),
    "lemma": Method("lemma.Lemma", "lexical", "The same over the dictionary forms of content words"),
    "three-act": Method("three_act.ThreeAct", "lexical", "Each act against the matching act"),
    "orderless": Method("orderless.Orderless", "lexical", "Each act against every act"),
    "hybrid": Method("hybrid.Hybrid", "lexical", "TF-IDF plus what the order of acts adds"),
    RELEASED: Method("story_kernel.StoryKernel", "lexical", "The 2018 authors' released predictions"),
    "embedding": Method("embedding.Embedding", "neural", "One vector for the meaning of the whole story"),
    "passages": Method("passages.Passages", "neural", "Each sentence's best match, in any order"),
    "dtw": Method("dtw.Dtw", "neural", "Events aligned in the order they are told"),
    "dtw-orderless": Method("dtw.DtwOrderless", "neural", "The same alignment, with the order shuffled"),
    "roles": Method("roles.Roles", "neural", "Characters matched by what they do"),
    "fusion": Method("fusion.Fusion", "neural", "Words, passages, order and roles together (recommended)"),
    "lens": Method("lens.Lens", "lens", "LENS: narrative graph and text, fused"),
    "lens-graph": Method("lens.LensGraph", "lens", "LENS's graph channel alone"),
    "lens-text": Method("lens.LensText", "lens", "LENS's text channel alone"),
}


@dataclass(frozen=True)
class Spec:
    """A method and a mask, written `method` or `method:mask`."""

    method: str
    mask: str = "none"

    @classmethod
    def parse(cls, text: str) -> Spec:
        """The spec that `text` names. The mask is checked against a corpus later."""
        method, _, mask = text.strip().lower().partition(":")
        if method not in METHODS:
            raise InputError(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
        return cls(method, mask or "none")

    @property
    def group(self) -> str:
        """What the method needs: see `Method`."""
        return METHODS[self.method].group

    def __str__(self) -> str:
        return self.method if self.mask == "none" else f"{self.method}:{self.mask}"


def parse_methods(methods: str | Iterable[str]) -> dict[str, Spec]:
    """Specs by the string that names them, from a list or from one string with commas."""
    names = methods.split(",") if isinstance(methods, str) else methods
    specs = {name.strip(): Spec.parse(name) for name in names if name.strip()}
    if not specs:
        raise InputError(f"Name at least one method, from {', '.join(METHODS)}.")
    return specs
