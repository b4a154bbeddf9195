"""Which methods a study runs, and which of them it tests against each other."""

from collections.abc import Iterable, Mapping
from itertools import product

from narrsim_core.methods import parse_method
from narrsim_core.methods.base import Method
from narrsim_core.stories import Corpus
from narrsim_core.text.masks import masks_for

Pair = tuple[str, str]

BASELINE = "tfidf"
RELEASED = "story-kernel"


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
        dict.fromkeys(
            [
                *pilot_methods(corpus, split),
                "plot",
                "setting",
                "fusion",
                *(f"{name}:{mask}" for name in masked),
            ]
        )
    )


def mask_methods(corpus: Corpus, mask: str) -> list[str]:
    """The stress test: lexical methods under every mask, and the costlier ones under `mask` and none."""
    lexical, masks = (
        (BASELINE, "lemma", "three-act", "orderless", "hybrid"),
        masks_for(annotated=corpus.annotated),
    )
    neural = ("plot", "fusion", "passages", "dtw", "embedding", "roles")
    both = [*product(lexical, masks), *product(neural, ("none", mask))]
    return [f"{method}:{each}".removesuffix(":none") for method, each in both]


def lexical_only(methods: Iterable[str]) -> list[str]:
    """Those of `methods` that need no model."""
    return [name for name in methods if not parse_method(name).needs]


def planned_pairs(corpus: Corpus, methods: Mapping[str, Method], split: str) -> list[Pair]:
    """The comparisons that Holm's correction covers.

    The pilot's table has its four. Otherwise: each method against its `rivals`, and against
    TF-IDF or else the first method under its own mask. Any left over meets plain TF-IDF.
    """
    names = {str(method) if method.cacheable else name: name for name, method in methods.items()}
    if set(names) == set(pilot_methods(corpus, split)):
        mask = pilot_mask(corpus)
        pilot = [
            ("three-act", "orderless"),
            ("hybrid", BASELINE),
            (f"lemma:{mask}", "lemma"),
            (f"three-act:{mask}", f"orderless:{mask}"),
        ]
        return [(names[a], names[b]) for a, b in pilot]
    rivals = {name: methods[given].rivals(methods.values()) for name, given in names.items()}
    pairs = [(name, rival) for name in names for rival in rivals[name] if rival in names]
    paired = {name for pair in pairs for name in pair}
    for name, given in names.items():
        alike = [other for other in names if methods[names[other]].mask == methods[given].mask]
        fair = methods[given].masked(BASELINE) if methods[given].masked(BASELINE) in alike else alike[0]
        rival = fair if fair != name else BASELINE if BASELINE in names else next(iter(names))
        if rival != name and (name not in paired or rival == fair != BASELINE) and (rival, name) not in pairs:
            pairs.append((name, rival))
    return [(names[a], names[b]) for a, b in dict.fromkeys(pairs)]
