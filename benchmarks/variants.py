"""Grouping: how well it finds families, what it finds where there are none, and what it costs."""

import logging
import time
from dataclasses import replace
from unittest.mock import patch

import pandas as pd

from benchmarks.scale import enlarged
from benchmarks.timing import Inputs, Timing
from narrsim_core import data, variants
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.encoders.quantised import QuantisedMiniLM
from narrsim_core.plot.model import shipped
from narrsim_core.plot.profile import encode
from narrsim_core.store import paths
from narrsim_core.stories import Corpus
from narrsim_core.tasks.study.design import Design, split_queries
from narrsim_core.tasks.variants.agreement import agreement
from narrsim_core.text.document import Document
from narrsim_core.training.variants import FOLKTALES

_SETS = "aesop/families.jsonl", "grimm/families.jsonl", "squality/plots.jsonl"


def accuracy(inputs: Inputs) -> list[Timing | str]:
    """Pairwise precision, recall and F1 at the default, then the groups among one story of each family."""
    if (folder := paths.shared_data()) is None:
        raise SystemExit("Point NARRSIM_DATA at the public datasets.")
    logging.getLogger("narrsim").disabled = True
    remakes = inputs.corpus()
    corpora = {"remakes": remakes} | {file.partition("/")[0]: load_corpus(folder / file) for file in _SETS}
    corpora |= {"demo": load_corpus("demo"), "folktales": load_corpus(FOLKTALES)}
    lines: list[Timing | str] = []
    for name, loaded in corpora.items():
        corpus = Corpus(
            name, tuple(replace(story, family=story.family or story.id) for story in loaded.stories)
        )
        firsts = {story.family: place for place, story in reversed(list(enumerate(corpus.stories)))}
        for method in ("plot", "tfidf"):
            groups = [group.members for group in variants(corpus, method=method).groups]
            lone = variants(corpus.subset(sorted(firsts.values())), method=method)
            lines.append(
                f"{name}, {method}: {_agreed(corpus, groups)}; "
                f"{len(lone.groups)} groups among {len(firsts)} unrelated stories"
            )
            if loaded is remakes:
                tuned = {remakes.stories[place].family for place in split_queries(remakes, Design()).dev}
                rest = [replace(s, family=None) if s.family in tuned else s for s in corpus.stories]
                lines.append(
                    f"    without the development families: {_agreed(Corpus(name, tuple(rest)), groups)}"
                )
    return lines


def append(inputs: Inputs) -> list[Timing | str]:
    """The stories whose sentences reach an encoder when five are added to a grouped corpus of 1,000."""
    corpus, five = enlarged(inputs.corpus(), inputs.size(1000)), load_corpus("demo").stories[:5]
    five = tuple(replace(story, text=story.text.replace(". ", " once more. ")) for story in five)
    name = data.copy(corpus, f"benchmark-{time.time_ns()}").name
    try:
        before = _cpu_seconds(name)
        data.append(name, pd.DataFrame({"text": [story.text for story in five]}))
        with patch.object(
            QuantisedMiniLM, "encode", autospec=True, side_effect=QuantisedMiniLM.encode
        ) as spy:
            after = _cpu_seconds(name)
    finally:
        data.remove(name)
    encoded = {text for call in spy.call_args_list for text in call.args[1]}
    new = {text for story in five for text in Document.of(story).view("all").passages}
    return [
        f"Appending 5 stories to {len(corpus):,}: {len(encoded & new)} of their sentences were encoded, and "
        f"{len(encoded - new)} of other stories'; grouping took {after:.0f} s, and {before:.0f} s before"
    ]


def tenfold(inputs: Inputs) -> list[Timing | str]:
    """Processor time for grouping, with nothing cached but sentence vectors."""
    remakes, turns = inputs.corpus(), []
    variants(Corpus("warm", tuple(replace(story, private=True) for story in remakes.stories[:12])))
    for size in (len(remakes), inputs.size(10 * len(remakes))):
        stories = enlarged(remakes, size).stories
        for start in range(0, size, 500):
            encode(
                [Document.of(replace(story)) for story in stories[start : start + 500]],
                shipped().reader.encoder,
            )
        (paths.derived() / "variants.sqlite").unlink(missing_ok=True)
        turns.append(_cpu_seconds(Corpus("enlarged", tuple(map(replace, stories)))))
    return [Timing("Variants in 10 times the remakes", turns[1], turns[0], 15)]


def _cpu_seconds(corpus: str | Corpus) -> float:
    started = time.process_time()
    variants(corpus)
    return time.process_time() - started


def _agreed(corpus: Corpus, groups: list[list[str]]) -> str:
    found = agreement(corpus, groups)
    assert found
    return f"F1 {found.f1 or 0:.3f} (precision {found.precision or 0:.3f}, recall {found.recall or 0:.3f})"
