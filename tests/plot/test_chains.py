from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrsim_core.plot.chains import centred, chains, regrets

tables = st.builds(
    lambda rows, columns, seed: np.random.default_rng(seed).normal(size=(rows, columns)),
    st.integers(1, 5),
    st.integers(1, 5),
    st.integers(0, 999),
)


def paths(table):
    rows, columns = map(range, table.shape)
    for size in range(min(table.shape) + 1):
        for some in combinations(rows, size):
            yield from (list(zip(some, others, strict=True)) for others in combinations(columns, size))


def test_a_chain_keeps_the_order_of_both_stories():
    crossing = np.array([[0, 0.9, 0], [0.8, 0, 0], [0, 0, 0.5]])
    assert chains(crossing) == pytest.approx(1.4)


@given(tables)
def test_the_chain_is_the_best_of_all_paths_either_way_round_and_padded(table):
    best = max(sum(table[cell] for cell in path) for path in paths(table))
    assert [chains(table), chains(table.T), chains(np.pad(table, (0, 2)))] == pytest.approx([best] * 3)


@given(tables)
def test_regret_is_the_loss_of_the_best_path_through_a_cell(table):
    through = np.full(table.shape, -np.inf)
    for path in paths(table):
        for cell in path:
            through[cell] = max(through[cell], sum(table[other] for other in path))
    assert regrets(table) == pytest.approx(through.max() - through)


@given(tables)
def test_centring_removes_what_a_sentence_shares_with_every_other(table):
    shared = np.arange(len(table))[:, None] + 3 * np.arange(table.shape[1])
    assert centred(table + shared) == pytest.approx(centred(table))
