from collections import Counter
from dataclasses import replace

import pytest

from narrsim_core.errors import InputError
from narrsim_core.index.space import Space
from narrsim_core.present.wording.study import difference_finding, order_findings, study_finding
from narrsim_core.settings import Settings
from narrsim_core.stats.resampling import Difference
from narrsim_core.store import cache
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.study import ranking
from narrsim_core.tasks.study.cases import cases, select
from narrsim_core.tasks.study.design import Design
from narrsim_core.tasks.study.run import run_study


def corpus(*rows):
    return Corpus("tales", tuple(Story(str(n), f"Tale {n}", *row) for n, row in enumerate(rows)))


def test_a_study_is_recomputed_only_when_a_story_or_setting_changes(demo, home, monkeypatch):
    computed, compute = [], ranking._rank
    monkeypatch.setattr(ranking, "_rank", lambda *work: computed.append(1) or compute(*work))

    def study(stories=demo.corpus.stories, acts=3, seed=1):
        computed.clear()
        found = run_study(Space(Corpus("c", stories), Settings(acts)), "three-act", Design(seed=seed))
        return bool(computed), found.to_dict()

    (cold, first), (warm, second) = study(), study()
    assert (cold, warm, first) == (True, False, second)
    head, *rest = demo.corpus.stories
    assert study((replace(head, text=head.text + " The end."), *rest))[0]
    assert study((replace(head, family="other"), *rest))[0]
    assert study(acts=4)[0]
    assert study(seed=2)[0]
    cache.clear()
    assert study() == (True, first)


@pytest.mark.parametrize(
    ("families", "message"),
    [([None, None], "no family labels"), (["x", "x"], "in one family"), (["x", "y"], "two stories")],
)
def test_a_corpus_that_cannot_be_studied_says_why(families, message):
    with pytest.raises(InputError, match=message):
        run_study(Space(corpus(*(("A fox runs.", family) for family in families))))


def test_a_story_alone_is_a_candidate_and_not_a_query():
    rows = [("A red fox runs.", "x"), ("A hen sits.", "x"), ("A red fox sleeps.", "y"), ("An owl.", None)]
    study = run_study(Space(corpus(*rows)), "tfidf", Design("all"))
    assert (study.rankings["tfidf"].top.tolist(), study.rankings["tfidf"].ranks.tolist()) == ([2, 0], [2, 1])
    assert (study.results["tfidf"].p_at_1, study.results["tfidf"].mrr) == (0.5, 0.75)


def test_odd_stories_get_a_result_with_warnings():
    rows = [("", "x"), ("?!", "x"), ("狐狸跑了。", "y"), ("A fox.", "y"), ("A fox.", "z")]
    study = run_study(Space(corpus(*rows)), "hybrid,orderless:all,fusion,lens", Design("all"))
    assert all(0 < result.mrr <= 1 for result in study.results.values())
    for warning in ("too narrow", "same text", "no words: 2", "1 Chinese"):
        assert warning in " ".join(study.warnings)


def test_the_methods_disagree_on_the_demo_and_its_cases_add_up(demo):
    study = run_study(demo)
    masked, plain = (study.results[name].correct for name in ("lemma:characters", "lemma"))
    found = cases(study, "lemma:characters", "lemma")
    counts = Counter(case.outcome for case in found)
    assert counts["fixed"] - counts["broken"] == masked - plain >= 5
    assert counts["fixed"] + counts["both right"] == masked
    assert found[0] in select(found, found[0].outcome, found[0].query.title.upper())
    assert "inconclusive" in difference_finding(study.difference("lemma", "lemma"))
    assert not study.published


def test_order_helps_on_the_remakes_only_while_the_names_are_there(remakes):
    answer, *tests = order_findings(run_study(remakes))
    assert answer == (
        "With names, the order of events helps to find a relative. "
        "With names hidden, it is inconclusive whether order helps."
    )
    assert len(tests) == 2


def test_no_method_is_called_better_unless_the_corrected_test_agrees():
    pair = Difference("a", "b", 0.05, (0.01, 0.1), 0.03, 0.23)
    assert difference_finding(pair).endswith("or 0.2300 after Holm. The verdict: inconclusive.")
    assert difference_finding(replace(pair, p_holm=0.03)).endswith("a is better.")


def test_a_tie_has_no_winner():
    rows = [("A red fox runs.", "x"), ("A red fox ran.", "x"), ("A hen sits.", "y"), ("A hen sat.", "y")]
    study = run_study(Space(corpus(*rows)), "lemma,tfidf", Design("all"))
    assert study_finding(study).startswith("lemma and tfidf tie")


@pytest.mark.parametrize(
    ("methods", "pair"),
    [
        ("tfidf,tfidf:all,lemma:all", ("lemma:all", "tfidf:all")),
        ("tfidf,lemma:all,hybrid:all", ("hybrid:all", "lemma:all")),
    ],
)
def test_two_methods_under_one_mask_are_compared(demo, methods, pair):
    assert pair in {(found.a, found.b) for found in run_study(demo, methods).comparisons}
