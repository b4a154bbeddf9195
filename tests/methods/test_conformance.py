"""What every method must do. A new method is tested here without a line being added."""

from dataclasses import replace

import numpy as np
import pytest

from narrsim_core.index.index import Texts
from narrsim_core.methods import known_methods
from narrsim_core.stories import Story

KINDS = [kind for kind in known_methods().values() if kind.general]
ODD = ["Go.", "They sail. They sail. They sail.", "狐狸跑了。"]
PLACES = np.arange(4)

pytestmark = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)


@pytest.fixture
def pasted(demo):
    return [Story.from_text(story.text) for story in demo.corpus.stories[:4]]


def table(method, stories):
    features = method.features(stories)
    return method.score(features, features)


def test_scores_are_finite_and_symmetric_where_claimed(kind, demo, pasted):
    scores = table(demo.index(kind("all")).method, [*pasted, *map(Story.from_text, ODD)])
    assert scores.shape == (7, 7)
    assert np.isfinite(scores).all()
    assert not kind.symmetric or scores == pytest.approx(scores.T, abs=1e-4)


def test_a_score_is_the_same_alone_in_a_batch_and_in_the_corpus(kind, demo, pasted):
    index = demo.index(kind("all"))
    batch = table(index.method, pasted)
    assert index.pair(*(Story.from_text(pasted[n].text) for n in (3, 1))) == pytest.approx(
        batch[3, 1], abs=1e-4
    )
    assert batch == pytest.approx(index.sample_scores[np.ix_(PLACES, PLACES)], abs=1e-4)


def test_a_warm_cache_gives_the_scores_of_a_cold_one(kind, demo, home):
    def scores():
        stories = [replace(story, text=story.text[:300]) for story in demo.corpus.stories[:4]]
        return Texts(stories).index(kind("all")).candidates(stories)

    cold = scores()
    assert any(home.rglob("*.sqlite"))
    assert scores() == pytest.approx(cold, abs=1e-9)


def test_the_explanation_adds_up_to_the_score(kind, demo, pasted):
    index = demo.index(kind("all"))
    parts = index.method.explain(*pasted[:2])
    assert sum(parts.values()) == pytest.approx(index.pair(*pasted[:2]), abs=1e-4)
    assert kind.label
