"""Search and studies on corpora many times the size of the remakes."""

from dataclasses import replace
from statistics import median

import numpy as np

from benchmarks.timing import Inputs, Timing, seconds
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.vectors import sentence_vectors
from narrsim_core.index import shortlist
from narrsim_core.index.space import Space
from narrsim_core.settings import SEED
from narrsim_core.stats.metrics import locate
from narrsim_core.store import paths
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.search.run import search_corpus
from narrsim_core.tasks.study.design import Design, split_queries
from narrsim_core.tasks.study.ranking import candidates
from narrsim_core.tasks.study.run import run_study
from narrsim_core.text.document import Document


def enlarged(corpus: Corpus, size: int) -> Corpus:
    """`corpus`, then copies of its families and queries in which every story has random sentences."""
    rng, told = np.random.default_rng(SEED), [Document.of(story).originals for story in corpus.stories]
    pool = [sentence for sentences in told for sentence in sentences]
    stories, released = [replace(story) for story in corpus.stories], set(corpus.queries or ())
    for number in range(len(corpus), size):
        copy, place = divmod(number, len(corpus))
        model, text = (
            stories[place],
            " ".join(pool[i] for i in rng.integers(len(pool), size=len(told[place]))),
        )
        stories.append(Story(f"{copy}-{model.id}", f"Filler {number}", text, f"{copy}-{model.family}"))
    queries = tuple(story.id for story in stories if story.id.rpartition("-")[2] in released)
    return Corpus(f"{corpus.name} enlarged", tuple(stories), queries)


def on_the_remakes(inputs: Inputs) -> list[Timing | str]:
    """For its peak memory: the published table, `fusion` with names and without, LENS, and a search."""
    space = Space(load_corpus(inputs.remakes))
    run_study(space)
    study = run_study(space, "fusion,fusion:all,lens")
    _search(space, "fusion")
    return [repr(study)]


def tenfold(inputs: Inputs) -> list[Timing | str]:
    """A `fusion` study with nothing cached but sentence vectors, then searches with the index built."""
    remakes, turns = inputs.corpus(), []
    for size in (len(remakes), inputs.size(10 * len(remakes))):
        sentence_vectors(get_encoder(), enlarged(remakes, size).stories, "all")
        for file in paths.derived().glob("*.sqlite"):
            if file.stem != "vectors":
                file.unlink()
        space = Space(enlarged(remakes, size))
        turns.append((seconds(run_study, space, "fusion"), _search(space, "fusion")))
    (study, search), (large_study, large_search) = turns
    return [
        Timing("One search in 10 times the remakes", large_search, search, 3),
        Timing("A fusion study of 10 times the remakes", large_study, study, 11),
    ]


def shortlist_loss(inputs: Inputs) -> list[Timing | str]:
    """P@1 on the remakes with a shortlist forced on them. Ten of 577 is as tight as 100 of 5,770.

    `enlarged` would not do: its fillers quote the queries, and so beat their relatives.
    """
    space, lines = Space(inputs.corpus()), list[Timing | str]()
    asked, shortlist.SCORE_ALL_UP_TO = split_queries(space.corpus, Design()).test, 0
    for method in ("fusion", "fusion:all", "passages:all", "dtw:all", "roles:all"):
        index, right = space.index(method), []
        for size in (len(space.corpus) - 1, 100, 10):
            shortlist.SHORTLIST = size
            ranks = locate(candidates(index, asked), asked, space.groups)[:, 0]
            right.append(f"{(ranks == 1).sum()} with {size}")
        lines.append(f"{method}, correct of {len(asked)}: {', '.join(right)} shortlisted")
    return lines


def fifty_thousand(inputs: Inputs) -> list[Timing | str]:
    """The cost of a lexical index of 50,000 stories, and of a search in it."""
    space = Space(enlarged(inputs.corpus(), inputs.size(50_000)))
    first = space.corpus.stories[0]
    return [
        f"{method} on {len(space.corpus):,} stories: "
        f"index {seconds(search_corpus, space, first, method):.0f} s, search {_search(space, method):.2f} s"
        for method in ("tfidf", "lemma", "three-act", "hybrid")
    ]


def _search(space: Space, method: str) -> float:
    """The median time of a search for a story never seen before, once one has built the index."""
    queries = [Story.from_text(story.text.replace(". ", " again. ")) for story in demo_corpus().stories[:12]]
    return median([seconds(search_corpus, space, query, method) for query in queries][1:])
