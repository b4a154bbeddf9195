import gc
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import label_ranking_average_precision_score, top_k_accuracy_score
from sklearn.model_selection import GroupShuffleSplit
from statsmodels.stats.multitest import multipletests

from narrsim_core.stats.metrics import hit_at, locate, reciprocal_rank
from narrsim_core.stats.resampling import holm, interval, sign_flip
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.study.design import Design, split_queries


def clustered(rng, families=200):
    """Hits whose rate, 0.75 on average, varies much by family; and each one's family."""
    groups = np.repeat(np.arange(families), rng.integers(1, 5, families))
    return (rng.random(len(groups)) < rng.beta(0.6, 0.2, families)[groups]).astype(float), groups


def test_a_query_is_excluded_and_ties_fall_in_corpus_order():
    scores = np.array([[9, 0.5, 0.5, 0.7], [0.2, 0.2, 9, 0.2]])
    assert locate(scores, np.array([0, 2]), np.array([1, 2, 1, 3])).tolist() == [[3, 3, 2], [1, 0, 0]]


def test_metrics_equal_scikit_learns():
    asked = np.arange(40)
    partner, scores = asked ^ 1, np.random.default_rng(0).random((40, 40))
    scores[asked, partner] += 0.3
    ranks = locate(scores, asked, asked // 2)[:, 0]
    np.fill_diagonal(scores, -1)
    for k in (1, 5):
        assert hit_at(ranks, k).mean() == pytest.approx(top_k_accuracy_score(partner, scores, k=k))
    mrr = label_ranking_average_precision_score(np.eye(40)[partner], scores)
    assert reciprocal_rank(ranks).mean() == pytest.approx(mrr)


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=12))
def test_holm_equals_statsmodels(p_values):
    gc.freeze()  # statsmodels collects garbage at every call, which would walk all that earlier tests made.
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_interval_equals_scipys_bootstrap_of_families():
    hits, groups = clustered(np.random.default_rng(0))
    theirs = stats.bootstrap(
        (np.bincount(groups, hits), np.bincount(groups)),
        lambda right, asked, axis: right.sum(axis) / asked.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    )
    assert interval(hits, groups) == pytest.approx(theirs.confidence_interval, abs=0.003)


def test_sign_flips_approach_the_exact_test_and_never_give_zero():
    totals = np.array([2, 1, 1, -1, 3, 0])
    exact = np.mean([abs(totals @ signs) >= totals.sum() for signs in product([-1, 1], repeat=6)])
    gains, groups = np.array([1, 1, 1, 1, -1, 1, 1, 1, 0]), np.array([0, 0, 1, 2, 3, 4, 4, 4, 5])
    assert sign_flip(gains, groups) == pytest.approx(exact, abs=0.005)
    assert sign_flip(np.ones(60), draws=99) == 1 / 100
    assert sign_flip(np.zeros(60)) == 1


def test_intervals_cover_about_95_percent_only_if_families_are_resampled():
    rng, covered = np.random.default_rng(0), []
    for seed in range(800):
        hits, groups = clustered(rng)
        ends = [interval(hits, unit, draws=500, seed=seed) for unit in (groups, None)]
        covered.append([low <= 0.75 <= high for low, high in ends])
    by_family, by_query = np.mean(covered, axis=0)
    assert 0.93 <= by_family <= 0.97
    assert by_query < 0.88


def test_p_values_are_not_too_small_under_the_null():
    rng, p_values = np.random.default_rng(0), []
    for seed in range(2000):
        hits, groups = clustered(rng, 60)
        p_values.append(sign_flip(hits * rng.choice([-1, 1], 60)[groups], groups, draws=500, seed=seed))
    assert 0.03 <= np.mean(np.array(p_values) <= 0.05) <= 0.06
    assert np.mean(np.array(p_values) <= 0.01) <= 0.015


@given(st.integers(0, 2**32 - 1), st.integers(5, 40))
def test_the_split_equals_scikit_learns(seed, count):
    families = np.arange(2 * count) % count * 7
    corpus = Corpus(
        "c", tuple(Story(str(n), "", "A tale.", str(family)) for n, family in enumerate(families))
    )
    dev, test = next(GroupShuffleSplit(1, test_size=0.8, random_state=seed).split(families, groups=families))
    queries = split_queries(corpus, Design(seed=seed))
    assert (queries.dev.tolist(), queries.test.tolist()) == (dev.tolist(), test.tolist())
