"""The public Python API, for notebooks. Import it from `narrsim_core`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.documents import load_story
from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import InputError, NarrsimError
from narrsim_core.index.space import Space
from narrsim_core.methods import Methods, OneMethod
from narrsim_core.methods.base import Method
from narrsim_core.methods.supplied import Scores, Vectors
from narrsim_core.settings import DEFAULT_ENCODER, SEED, Settings
from narrsim_core.stats.resampling import BOOTSTRAP, RANDOMIZATIONS
from narrsim_core.stories import Corpus, Story, Where
from narrsim_core.tasks.read import Reading, read_story
from narrsim_core.tasks.scores import ScoreTable, score_all
from narrsim_core.tasks.study.design import Design
from narrsim_core.tasks.study.run import Study, run_study

if TYPE_CHECKING:
    from pandas import DataFrame

    from narrsim_core.tasks.compare.run import Comparison
    from narrsim_core.tasks.search.run import Search
    from narrsim_core.tasks.variants.run import Variants
    from narrsim_core.tasks.versions.run import Versions

    Source: TypeAlias = str | Path | Corpus | DataFrame

__all__ = [
    "Corpus",
    "Method",
    "NarrsimError",
    "Scores",
    "Story",
    "Vectors",
    "compare",
    "load",
    "read",
    "scores",
    "search",
    "study",
    "variants",
    "versions",
]


def load(
    source: str | Path | DataFrame = "demo",
    *,
    text_column: str | None = None,
    family_column: str | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
) -> Corpus:
    """The corpus with this name, at this path or in this DataFrame. What is not named is guessed."""
    layout = Layout(text_column, family_column, title_column, id_column, sheet, header_row, separator)
    return load_corpus(source, layout)


def read(story: str | Path | Story) -> Reading:
    """What narrsim reads in a story: its body, what was set aside, its sentences, cast and events."""
    return read_story(_story(story, "The story"))


def compare(
    a: str | Path | Story,
    b: str | Path | Story,
    corpus: Source = "demo",
    *,
    methods: Methods | None = None,
    acts: int = 3,
    encoder: str = DEFAULT_ENCODER,
) -> Comparison:
    """Compare two stories, each a text, a `Path` or a `Story`. `corpus` only scales the research scores."""
    from narrsim_core.tasks.compare.run import compare_stories

    return compare_stories(_space(corpus, acts, encoder), _story(a, "Story A"), _story(b, "Story B"), methods)


def search(
    story: str | Path | Story,
    corpus: Source = "demo",
    *,
    method: OneMethod = "fusion",
    top: int = 10,
    where: Where | None = None,
    acts: int = 3,
    encoder: str = DEFAULT_ENCODER,
) -> Search:
    """The `top` stories of `corpus` that are nearest to `story`."""
    from narrsim_core.tasks.search.run import search_corpus

    return search_corpus(_space(corpus, acts, encoder), _story(story, "The story"), method, top, where)


def variants(
    corpus: Source = "demo",
    *,
    method: OneMethod = "plot",
    strictness: str = "usual",
    where: Where | None = None,
    acts: int = 3,
    encoder: str = DEFAULT_ENCODER,
) -> Variants:
    """Group a corpus into tellings of one story, reading no label. `strictness` may be strict or loose."""
    from narrsim_core.tasks.variants.run import find_variants

    return find_variants(_space(corpus, acts, encoder, where), method, strictness)


def versions(*stories: str | Path | Story | Corpus | Iterable[str | Path | Story]) -> Versions:
    """Line up at most twelve versions: texts, `Path`s or `Story`s, one by one, in a list or as a corpus."""
    from narrsim_core.tasks.versions.run import line_up_versions

    given: list[str | Path | Story] = []
    for one in stories:
        given += (
            [one] if isinstance(one, str | Path | Story) else one.stories if isinstance(one, Corpus) else one
        )
    return line_up_versions([_story(one, f"Version {number}") for number, one in enumerate(given, 1)])


def study(
    corpus: Source = "demo",
    *,
    methods: Methods | None = None,
    where: Where | None = None,
    by: str | None = None,
    split: str = "pilot",
    seed: int = SEED,
    bootstrap: int = BOOTSTRAP,
    randomizations: int = RANDOMIZATIONS,
    acts: int = 3,
    encoder: str = DEFAULT_ENCODER,
) -> Study:
    """How often each method ranks a story's relative first. By default, the published study's methods."""
    design = Design(split, seed, bootstrap, randomizations)
    return run_study(_space(corpus, acts, encoder, where), methods, design, by)


def scores(
    corpus: Source = "demo",
    *,
    method: OneMethod = "fusion",
    where: Where | None = None,
    acts: int = 3,
    encoder: str = DEFAULT_ENCODER,
) -> ScoreTable:
    """Every story's score against every other."""
    return score_all(_space(corpus, acts, encoder, where), method)


def _story(story: str | Path | Story, title: str) -> Story:
    if isinstance(story, Story):
        return story
    if not isinstance(story, str | Path):
        raise InputError(f"{title} must be a text, a Path or a Story, not {story!r:.40}.")
    return load_story(story) if isinstance(story, Path) else Story.from_text(story, title)


def _space(corpus: Source, acts: int, encoder: str, where: Where | None = None) -> Space:
    loaded = corpus if isinstance(corpus, Corpus) else load(corpus)
    return _fitted(loaded.where(where), Settings(acts, encoder))


_fitted = lru_cache(maxsize=2)(Space)
