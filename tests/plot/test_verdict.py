import numpy as np
import pytest

from narrsim_core.plot.profile import profiles
from narrsim_core.plot.verdict import judge, judge_all
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.matches import called

ROWS = sources.rows(sources.WRITTEN / "dev.jsonl")


def read(*texts):
    return profiles([*map(sources.read, texts)])


@pytest.fixture(scope="module")
def moved():
    """The verdicts on each development story with its retelling, and with its decoy."""
    a, b, decoys = (read(*(row[key] for row in ROWS)) for key in ("a", "b", "decoy"))
    return [judge_all(list(zip(a, side, strict=True))) for side in (b, decoys)]


def test_a_moved_plot_is_the_same_and_a_decoy_is_not(moved):
    retold, decoys = moved
    assert np.mean([x.plot.score > y.plot.score for x, y in zip(retold, decoys, strict=True)]) >= 0.9
    assert np.mean([found.plot.verdict == "same" for found in retold]) >= 0.7
    assert np.mean([found.plot.verdict == "same" for found in decoys]) <= 0.08


def test_the_setting_is_judged_apart(moved):
    retold, decoys = ([found.setting.verdict == "same" for found in side] for side in moved)
    assert np.mean(retold) <= 0.15
    assert np.mean(decoys) >= 0.85


def test_the_roles_are_those_of_the_labels(moved):
    right = [
        (called(found.a.document, x), called(found.b.document, y)) in [(r.a, r.b) for r in found.roles]
        for row, found in zip(ROWS, moved[0], strict=True)
        for x, y in row["roles"]
    ]
    assert np.mean(right) >= 0.7


def test_different_plots_have_no_episodes_or_roles(moved):
    different = [found for found in moved[1] if found.plot.verdict == "different"]
    assert len(different) > len(ROWS) / 2
    assert not any(found.episodes or found.roles or found.links for found in different)


def test_every_sentence_is_in_one_episode(moved):
    for found in (found for found in moved[0] if found.related):
        for side, profile in (("a", found.a), ("b", found.b)):
            told = [place for episode in found.episodes for place in getattr(episode, side) or ()]
            assert sorted(told) == list(range(len(profile)))


def test_a_pair_gets_one_answer_in_either_order_alone_or_among_others(moved):
    for found in moved[0][::8] + moved[1][::8]:
        other = judge(found.b, found.a)
        assert other.plot.score == pytest.approx(found.plot.score, abs=1e-5)
        assert other.setting.score == pytest.approx(found.setting.score, abs=1e-5)
        assert other.order == found.order
        assert {(link.b, link.a) for link in other.links} == {(link.a, link.b) for link in found.links}
        assert [(role.b, role.a) for role in other.roles] == [(role.a, role.b) for role in found.roles]


def test_a_summary_is_matched_with_the_parts_of_its_whole_story(data):
    whole = sources.rows(data / "squality/sources.jsonl")[:2]
    summary = next(
        r for r in sources.rows(data / "squality/plots.jsonl") if r["family"] == whole[0]["family"]
    )
    short, source, other = read(summary["text"], *(row["text"] for row in whole))
    found = judge(short, source)
    assert (found.plot.verdict, judge(short, other).plot.verdict) == ("same", "different")
    assert np.corrcoef([(link.a.start, link.b.start) for link in found.links], rowvar=False)[0, 1] > 0.8


def test_a_few_words_get_no_verdict():
    found = judge(*read("A fox flatters a crow.", ROWS[0]["a"]))
    assert found.plot.verdict == "unknown"
    assert "too short" in found.plot.reason
