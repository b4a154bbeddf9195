"""The scale for users' own stories while the corpus is the demo: how real unrelated plots score there.

The demo's stories have one length and one voice, so most pairs of real plots outscore its pairs.
`reference.npz` holds only scores and lengths, of the remakes outside the test families: against each
other, and against the demo's stories. After a change to a method or to the demo, write it again with
`python -m narrsim_core.tasks.compare.reference`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import FLOAT32
from narrsim_core.index.index import Index
from narrsim_core.index.space import Space
from narrsim_core.methods import known_methods
from narrsim_core.methods.base import Blend, Method
from narrsim_core.settings import Settings
from narrsim_core.stories import Corpus
from narrsim_core.tasks.study.design import Design, split_queries
from narrsim_core.text.masks import masks_for

FILE = Path(__file__).with_suffix(".npz")


@cache
def shipped() -> Mapping[str, np.ndarray]:
    """For each pair: its `words` (shorter, longer), how many are `unseen`, and each method's score."""
    return dict(np.load(FILE))


def column(method: Method) -> str:
    """The name of a method's scores. The shipped LENS never sees a name, whatever the mask."""
    return method.name if method.blind or "lens" in method.needs else str(method)


def covers(method: Method) -> bool:
    """Whether the shipped scores are those of this method with its settings."""
    if column(method) not in shipped() or not method.cacheable:
        return False
    settings = replace(method.settings, encoder=method.settings.encoder.removesuffix(FLOAT32))
    return settings == Settings() or type(method)(method.mask, settings).key == type(method)(method.mask).key


def measure(remakes: Corpus, methods: Iterable[str]) -> dict[str, np.ndarray]:
    """What `shipped` holds, for these methods."""
    tested = {remakes.stories[place].family for place in split_queries(remakes, Design()).test}
    films = [story for story in remakes.stories if story.family not in tested]
    space = Space(demo_corpus())
    families = np.array([story.family for story in (*films, *space.corpus.stories)])
    words = np.array([story.words for story in (*films, *space.corpus.stories)], np.int32)
    rows, columns = np.nonzero(np.triu(families[: len(films), None] != families))
    found = {
        "words": np.sort([words[rows], words[columns]], axis=0),
        "unseen": np.where(columns < len(films), 2, 1).astype(np.int8),
    }

    @cache
    def scores(index: Index) -> np.ndarray:
        """Blends share their parts, so each is scored once."""
        if isinstance(index.method, Blend):
            return np.asarray(sum(index.method.weighted(map(scores, index.parts))))
        features = index.features_of(films)
        return np.hstack([index.method.score(features, other) for other in (features, index.features)])

    for name in methods:
        table = scores(space.index(name))
        fractions, exponents = np.frexp(table[rows, columns])  # Seven bits of each keep the file small.
        found[name] = np.ldexp(np.round(128 * fractions) / 128, exponents).astype(np.float16)
    return found


def columns() -> list[str]:
    """The methods whose scores are shipped."""
    kinds = [kind for kind in known_methods().values() if kind.general and not kind.calibrated]
    return list(dict.fromkeys(column(kind(mask)) for kind in kinds for mask in masks_for(annotated=False)))


if __name__ == "__main__":
    np.savez_compressed(FILE, allow_pickle=False, **measure(load_corpus("remakes"), columns()))
