import numpy as np

from narrsim_core.plot.episodes import find_blocks, unmatched


def blocks(*cells):
    chances = np.zeros((6, 6))
    for row, column, chance in cells:
        chances[row, column] = chance
    return [(list(block.span(0)), list(block.span(1)), block.moved) for block in find_blocks(chances)]


def test_one_sentence_may_match_several_that_are_adjacent():
    assert blocks((0, 0, 0.9), (0, 1, 0.8), (0, 4, 0.7), (1, 2, 0.9), (2, 3, 0.05)) == [
        ([0], [0, 1], False),
        ([1], [2], False),
    ]


def test_the_episode_that_breaks_the_order_of_the_rest_is_the_one_that_moved():
    found = blocks((0, 3, 0.99), (1, 0, 0.8), (2, 1, 0.8), (3, 2, 0.8))
    assert [moved for *_, moved in found] == [True, False, False, False]


def test_what_matches_nothing_is_gathered_into_runs():
    assert unmatched([range(2, 4), range(5, 6)], 8) == [range(2), range(4, 5), range(6, 8)]
