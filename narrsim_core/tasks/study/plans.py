"""Which methods a study runs, and which of them it tests against each other."""

from collections.abc import Iterable, Mapping

from narrsim_core.methods import RELEASED, Spec
from narrsim_core.stories import Corpus
from narrsim_core.text.masks import masks_for

Pair = tuple[str, str]

BASELINE = "tfidf"
_CONTROLS = {"three-act": "orderless", "hybrid": "tfidf", "dtw": "dtw-orderless", "lens": "lens-text"}


def pilot_mask(corpus: Corpus) -> str:
    """The mask that matches the pilot's counts, or the nearest that plain text allows."""
    return "entities" if corpus.annotated else "characters"


def pilot_methods(corpus: Corpus, split: str = "pilot") -> list[str]:
    """The rows of the pilot's table."""
    by_act = ["lemma", "three-act", "orderless"]
    released = [RELEASED] if corpus.predictions and split == "pilot" else []
    return ["hybrid", BASELINE, *by_act, *(f"{method}:{pilot_mask(corpus)}" for method in by_act), *released]


def extended_methods(corpus: Corpus, mask: str, split: str = "pilot") -> list[str]:
    """The pilot's table, and narrsim's own methods under `mask`."""
    masked = ("fusion", "passages", "dtw", "dtw-orderless", "embedding", "roles", "lemma")
    return list(
        dict.fromkeys([*pilot_methods(corpus, split), "fusion", *(f"{name}:{mask}" for name in masked)])
    )


def mask_methods(corpus: Corpus, mask: str) -> list[str]:
    """The stress test: lexical methods under every mask, and the costlier ones under `mask` and none."""
    masks = masks_for(annotated=corpus.annotated)
    lexical = [
        Spec(method, each)
        for method in (BASELINE, "lemma", "three-act", "orderless", "hybrid")
        for each in masks
    ]
    neural = [
        Spec(method, each)
        for method in ("fusion", "passages", "dtw", "embedding", "roles")
        for each in ("none", mask)
    ]
    return [str(spec) for spec in lexical + neural]


def lexical_only(methods: Iterable[str]) -> list[str]:
    """Those of `methods` that need no model."""
    return [name for name in methods if Spec.parse(name).group == "lexical"]


def planned_pairs(corpus: Corpus, specs: Mapping[str, Spec], split: str) -> list[Pair]:
    """The comparisons that Holm's correction covers.

    The pilot's table has its four. Otherwise: each method against its control, `fusion` against the
    pilot's best, a masked `lemma` against the unmasked, and any method left over against TF-IDF.
    """
    names = {spec: name for name, spec in specs.items()}
    if set(map(str, names)) == set(pilot_methods(corpus, split)):
        mask = pilot_mask(corpus)
        pilot = [
            ("three-act", "orderless"),
            ("hybrid", BASELINE),
            (f"lemma:{mask}", "lemma"),
            (f"three-act:{mask}", f"orderless:{mask}"),
        ]
        return [(names[Spec.parse(a)], names[Spec.parse(b)]) for a, b in pilot]
    pairs = [(spec, rival) for spec in names for rival in _rivals(spec, names) if rival in names]
    baseline = Spec(BASELINE) if Spec(BASELINE) in names else next(iter(names))
    paired = {spec for pair in pairs for spec in pair}
    pairs += [(spec, baseline) for spec in names if spec not in paired and spec != baseline]
    return [(names[a], names[b]) for a, b in pairs]


def _rivals(spec: Spec, present: Mapping[Spec, str]) -> list[Spec]:
    if spec.method in _CONTROLS:
        return [Spec(_CONTROLS[spec.method], spec.mask)]
    if spec.method == "fusion":
        masked = [other for other in present if other.method == "lemma" and other.mask != "none"]
        return [Spec("hybrid"), *masked[:1]]
    return [Spec("lemma")] if spec.method == "lemma" and spec.mask != "none" else []
