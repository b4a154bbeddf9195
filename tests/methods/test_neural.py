import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from narrsim_core.encoders.whitening import Ragged
from narrsim_core.methods import dtw, known_methods, passages
from narrsim_core.stories import Story
from narrsim_core.tasks.compare.run import compare_stories
from narrsim_core.tasks.study.run import run_study
from narrsim_core.text.document import Document
from narrsim_core.text.words import TITLES, WORD

SCORERS = [method for method, kind in known_methods().items() if kind.general]
SYLLABLES = st.lists(st.sampled_from(["zor", "bla", "kiv", "tek", "wun", "dro"]), min_size=2, max_size=3)


def paths(row, column):
    """The cells that each monotonic path visits; a diagonal step visits its cell twice."""
    if (row, column) == (0, 0):
        yield [(0, 0)] * 2
    for up, left in ((1, 0), (0, 1), (1, 1)):
        if row >= up and column >= left:
            yield from (path + [(row, column)] * (up + left) for path in paths(row - up, column - left))


def test_soft_dtw_equals_the_sum_over_all_paths():
    cosines = np.random.default_rng(0).uniform(-1, 1, (4, 3))
    totals = np.array([sum(cosines[cell] for cell in path) for path in paths(3, 2)])
    assert dtw.align(cosines) == pytest.approx(dtw.GAMMA * logsumexp(totals / dtw.GAMMA) / 7)


def test_passages_in_blocks_equal_the_whole_matrix(monkeypatch):
    monkeypatch.setattr(passages, "_CELLS_PER_BLOCK", 30)
    parts = [np.random.default_rng(size).uniform(-0.3, 0.3, (size, 8)) for size in (1, 7, 4)]
    rows = Ragged.from_parts(parts)
    whole = [((a @ b.T).max(0).mean() + (a @ b.T).max(1).mean()) / 2 for a, b in product(parts, parts)]
    np.testing.assert_allclose(passages.Passages().score(rows, rows).ravel(), whole, atol=1e-6)


def test_only_dtw_of_the_pair_loses_when_a_story_is_reversed(demo):
    story = demo.corpus.story("macbeth-1")
    a, b = (Story.from_text(" ".join(Document.of(story).originals[::step])) for step in (1, -1))
    losses = {}
    for kind in (dtw.Dtw, dtw.DtwOrderless):
        scorer = demo.fitted(kind("all"))
        [[same, turned]] = scorer.score(scorer.features([a]), scorer.features([a, b]))
        losses[kind] = same - turned
    assert losses[dtw.Dtw] > 0.3
    assert abs(losses[dtw.DtwOrderless]) < 0.02


@settings(max_examples=25)
@given(st.integers(0, 77), SYLLABLES)
def test_renaming_everyone_leaves_masked_scores_unchanged(demo, place, syllables):
    story, other = demo.corpus.stories[place], demo.corpus.stories[place - 1]
    words = {
        word
        for span in Document.of(story, tagged=True).view("all").hidden
        for word in WORD.findall(story.text, *span)
    }
    names = sorted(word for word in words if word.istitle() and word.lower() not in TITLES)
    new = {name: "".join(syllables).title() + "aeiou"[n % 5] + "x" * (n // 5) for n, name in enumerate(names)}
    renamed = re.sub(rf"\b(?:{'|'.join(names)})\b", lambda name: new[name[0]], story.text)
    assert renamed != story.text
    methods = [f"{method}:all" for method in SCORERS]
    before, after = (
        compare_stories(demo, Story.from_text(text), other, methods).scores for text in (story.text, renamed)
    )
    assert {name: found.score for name, found in after.items()} == pytest.approx(
        {name: found.score for name, found in before.items()}, abs=1e-5
    )


def test_fusion_on_the_remakes(remakes):
    study = run_study(remakes, "fusion,fusion:all,hybrid,lemma:entities")
    assert study.results["fusion"].correct >= 323
    assert study.results["fusion:all"].correct >= 300
    assert study.difference("fusion:all", "lemma:entities").ci[0] > 0
    assert {(pair.a, pair.b) for pair in study.comparisons} == set(
        product(["fusion", "fusion:all"], ["hybrid", "lemma:entities"])
    )
