import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.quality import false_alarms, false_alarms_on_the_demo
from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.methods import known_methods
from narrsim_core.present.exports.report import comparison_report
from narrsim_core.settings import Settings
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.compare import reference
from narrsim_core.tasks.compare.research import closer_stories
from narrsim_core.tasks.compare.run import compare_stories
from narrsim_core.tasks.search.run import search_corpus

EVERY_METHOD = [
    name for method, kind in known_methods().items() if kind.general for name in (method, f"{method}:all")
]
PROSE = st.lists(
    st.sampled_from(["Tom", "ROSE", "Mr.", "the", "runs", "'s", ".", "\n", "É", "狐", "[["])
).map(" ".join)


def test_the_explanations_add_up_to_the_scores(demo):
    a, b = demo.corpus.story("hamlet-1"), demo.corpus.story("hamlet-2")
    found = compare_stories(demo, a, b).research
    assert found.shares.keys() == {"fusion", "fusion:all"}
    for name, shares in found.shares.items():
        assert sum(shares.values()) == pytest.approx(found.scores[name].score, abs=1e-9)
    assert sum(term.weight for term in found.wording.terms) == pytest.approx(found.scores["lemma"].score)


def test_a_corpus_says_where_a_pair_stands(demo):
    a, b = demo.corpus.story("hamlet-1"), demo.corpus.story("treasure-island-1")
    assert {story.id for story in closer_stories(demo, a, b)[:2]} == {"hamlet-2", "hamlet-3"}
    assert closer_stories(demo, a, a) == []


@settings(max_examples=60)
@given(st.text(max_size=200) | PROSE, st.text(max_size=200) | PROSE)
def test_any_text_gets_finite_scores_or_a_clear_error(demo, a, b):
    try:
        found = compare_stories(demo, Story.from_text(a), Story.from_text(b), EVERY_METHOD)
    except InputError as error:
        assert "is empty" in str(error) or "has no words" in str(error)
        return
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["scores"].keys() == set(EVERY_METHOD)
    assert "is short" in " ".join(found.warnings)


def test_a_corpus_too_small_for_percentiles_says_that_the_demo_stands_in(demo):
    a, b = demo.corpus.stories[:2]
    found = compare_stories(Space(Corpus("mine", (a, b))), a, b, "tfidf")
    assert "“demo”" in found.background
    assert "The demo corpus is the background instead" in found.warnings[0]


def test_pasted_text_leaves_nothing_on_disk(demo, home):
    def stored():
        return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}

    space, methods = Space(Corpus("some", demo.corpus.stories[:30])), ["fusion", "hybrid:all", "lens"]
    for text in ("A cobbler meets an elf. They dance.", "A diver finds a bell. It rings."):
        before, story = stored(), Story.from_text(text)
        found = compare_stories(space, story, space.corpus.stories[0], methods)
        comparison_report(found.answer, found.research)
        search_corpus(space, story, "plot")
        search_corpus(space, story)
    assert before
    assert stored() == before


def test_one_in_a_hundred_held_out_pairs_passes_the_99th_percentile(remakes):
    shares = false_alarms(remakes.corpus, ["fusion", "fusion:all", "tfidf", "lemma:all"], fold=0)
    assert shares == pytest.approx(np.full((2, 4), 0.01), abs=0.007)


def test_real_plots_get_a_fair_scale_on_the_demo_too(remakes):
    assert false_alarms_on_the_demo(remakes.corpus, ["fusion:all", "tfidf"]).max() < 0.03


def test_the_shipped_reference_is_what_the_methods_give_today(remakes):
    measured = reference.measure(remakes.corpus, reference.columns())
    assert measured.keys() == reference.shipped().keys()
    for name, values in measured.items():
        fresh, shipped = values.astype(float), reference.shipped()[name].astype(float)
        assert np.abs(fresh - shipped).mean() < 0.05 * shipped.std(), f"{name}: write reference.npz again"


def test_a_method_that_the_reference_lacks_names_its_own_background(demo):
    a, b = (Story.from_text(story.text + " Night falls.") for story in demo.corpus.stories[:2])
    found = compare_stories(Space(demo.corpus, Settings(acts=4)), a, b, "tfidf,three-act")
    assert "real film plots" in found.background
    assert found.warnings[0].startswith("The percentiles of three-act are among the 2,0")
    assert found.warnings[0].endswith("in the corpus “demo”.")
