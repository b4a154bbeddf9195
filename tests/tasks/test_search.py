from dataclasses import replace

import pytest

from narrsim_core.datasets.examples import examples
from narrsim_core.index import shortlist
from narrsim_core.index.space import Space
from narrsim_core.present.wording.search import search_finding
from narrsim_core.settings import Settings
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.compare.run import answer, compare_stories
from narrsim_core.tasks.search.run import Hit, Search, search_corpus


@pytest.mark.parametrize("method", ["fusion:all", "lemma:all"])
def test_search_finds_the_relatives_with_compares_scores(demo, method):
    story = demo.corpus.story("hamlet-1")
    found = search_corpus(demo, story, method, 2)
    assert {hit.id for hit in found.hits} == {"hamlet-2", "hamlet-3"}
    hit = found.hits[0]
    assert hit.passage in demo.corpus.story(hit.id).text
    assert hit.query_passage in story.text
    pair = compare_stories(demo, story, demo.corpus.story(hit.id), method).scores[method]
    handicap = demo.index(method).handicap[demo.corpus.positions[hit.id]]
    assert (hit.score + handicap, hit.percentile) == pytest.approx((pair.score, pair.percentile), abs=1e-4)
    assert found.chance <= 0.05


def test_a_search_by_plot_gives_compares_verdicts_whether_or_not_it_shortlists(demo, monkeypatch):
    story = demo.corpus.story("odyssey-1")
    found = search_corpus(demo, story, "plot", 3)
    assert {hit.id for hit in found.hits if hit.verdict == "same"} == {"odyssey-2", "odyssey-3"}
    assert "which has the same plot, as does" in search_finding(found)
    for hit in found.hits:
        plot = answer(story, demo.corpus.story(hit.id)).plot
        assert (hit.verdict, hit.score) == (plot.verdict, pytest.approx(plot.score, abs=1e-4))
    monkeypatch.setattr(shortlist, "SCORE_ALL_UP_TO", 10)
    monkeypatch.setattr(shortlist, "SHORTLIST", 6)
    assert [hit.id for hit in search_corpus(demo, story, "plot", 2).hits] == [
        hit.id for hit in found.hits[:2]
    ]
    kept = search_corpus(demo, story, "plot", 5, where="family=JANE-EYRE").hits
    assert [hit.family for hit in kept] == ["jane-eyre"] * 3


def test_a_decoy_is_found_by_its_setting_and_not_by_its_plot(demo):
    hit = search_corpus(demo, examples()["decoy"], "setting").hits[0]
    assert (hit.family, hit.verdict, hit.setting) == ("treasure-island", "different", "same")
    assert search_finding(search_corpus(demo, examples()["decoy"], "plot")).startswith("No hit")


def test_a_search_for_a_story_with_no_relative_says_so(demo):
    space = Space(Corpus("rest", tuple(s for s in demo.corpus.stories if s.family != "moby-dick")))
    story = Story.from_text(demo.corpus.story("moby-dick-1").text)
    assert search_finding(search_corpus(space, story)).startswith("No hit")
    assert "by chance" in search_finding(search_corpus(space, story, "lemma:all"))


def test_a_query_that_has_a_corpus_storys_id_by_chance_still_finds_it(demo):
    twin = demo.corpus.story("hamlet-1")
    query = replace(twin, text=twin.text + " Night falls.")
    assert search_corpus(demo, query, "tfidf").hits[0].id == "hamlet-1"


def test_a_search_says_when_its_scale_is_unfair(demo):
    found = search_corpus(
        Space(demo.corpus, Settings(4)), Story.from_text("A fox flatters a crow."), "three-act"
    )
    assert "outscore by chance" in found.warnings[-1]


def test_a_hit_must_outweigh_the_stories_that_were_searched():
    hit = Hit("lear", "King Lear", 0.95, None, None, "", "", "same", 0.95, "same")  # Odds of 19 to 1.
    few, many = (Search([hit], None, "plot", {}, [], searched) for searched in (18, 20))
    assert search_finding(few) == "The nearest story is “King Lear”, which has the same plot."
    assert search_finding(many).startswith(
        "No hit is certain. “King Lear” reads as the same plot, but among 20"
    )
