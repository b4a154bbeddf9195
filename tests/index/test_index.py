import gc
from dataclasses import replace

import numpy as np
import pytest

from narrsim_core.encoders import get_encoder, lexicon
from narrsim_core.index import shortlist
from narrsim_core.index.hubness import handicaps
from narrsim_core.index.index import Index
from narrsim_core.index.scale import Scale
from narrsim_core.index.space import Space
from narrsim_core.methods import embedding
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.search.run import search_corpus
from narrsim_core.tasks.study.design import Design
from narrsim_core.tasks.study.run import run_study


def test_a_scale_by_hand():
    scale = Scale([1, 2, 2, 3, 100])
    assert (scale.percentile(2), scale.percentile(2.5), scale.quantile(0.5)) == (0.2, 0.6, 2)
    assert Scale([*range(20), 1000]).without_outliers().quantile(1) == 19
    assert (Scale([1, 3]).spread(), Scale([4, 4]).spread()) == ((2, 1), (0, 1))


@pytest.mark.parametrize("restarted", [False, True])
def test_a_new_title_or_family_encodes_and_fits_nothing(demo, monkeypatch, restarted):
    def study(change):
        space = Space(
            Corpus("c", tuple(replace(story, **change(story)) for story in demo.corpus.stories[:9]))
        )
        return space, run_study(space, "fusion,hybrid", Design("all"))

    kept = study(lambda story: {})
    if restarted:
        del kept
        gc.collect()
    costly = [(type(get_encoder()), "encode"), (lexicon, "numbered"), (embedding, "fit_whitening")]
    for owner, name in [*costly, (Index, "against_sample"), *([] if restarted else [(Index, "__init__")])]:
        monkeypatch.setattr(owner, name, lambda *_, name=name: pytest.fail(f"{name} ran again"))
    _, found = study(lambda story: {"title": "New", "family": story.id[-1], "meta": {"region": "Fife"}})
    assert set(found.corpus.families) == {"1", "2", "3"}
    assert found.results["fusion"].correct == 0


def test_a_hub_is_handicapped_by_its_excess_up_to_a_ceiling():
    everyone, copies = np.arange(30), np.eye(30, dtype=bool)
    ring = np.cos(2 * np.pi * (everyone[:, None] - everyone) / 30)
    assert handicaps(ring, copies, everyone) == pytest.approx(0, abs=1e-6)
    outsiders = ring[0] + np.array([[0.4], [50]])
    found = handicaps(np.vstack([ring, outsiders]), np.vstack([copies, copies[[0, 0]]]), everyone)
    assert found[-2] == pytest.approx(0.4 * (1 / 2 + 1 / 4), abs=1e-6)
    assert found[-1] == pytest.approx(2 * ring[0].std(), abs=0.05)


@pytest.mark.parametrize("method", ["fusion", "passages:all"])
def test_a_shortlist_gives_its_hits_their_exact_scores(demo, monkeypatch, method):
    story = Story.from_text(demo.corpus.story("hamlet-2").text + " Peace returns.")
    exact = search_corpus(demo, story, method, 3).hits
    monkeypatch.setattr(shortlist, "SCORE_ALL_UP_TO", 20)
    monkeypatch.setattr(shortlist, "SHORTLIST", 10)
    short = search_corpus(demo, story, method, 30)
    assert {hit.id: hit.score for hit in short.hits[:3]} == pytest.approx(
        {h.id: h.score for h in exact}, abs=1e-4
    )
    assert "only 9 hits" in short.warnings[0]
