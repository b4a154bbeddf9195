import csv
import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrsim_core import NarrsimError, Story, versions
from narrsim_core.present.wording.versions import move_note, versions_finding
from narrsim_core.tasks.versions.collation import collate, moved
from narrsim_core.text.document import Document


def singly(sizes):
    return [[range(unit, unit + 1) for unit in range(size)] for size in sizes]


def collated(*told):
    """Versions as strings, in which equal letters match."""
    tables = {
        (v, w): 0.9 * np.equal.outer(list(told[v]), list(told[w]))
        for v, w in combinations(range(len(told)), 2)
    }
    rows = collate(tables, [np.full(len(one), 10) for one in told], singly(map(len, told)))
    away = [moved(rows, v) for v in range(len(told))]
    return [
        " ".join(
            one[row[v].start : row[v].stop] + "*" * (place in away[v]) if v in row else "-"
            for v, one in enumerate(told)
        )
        for place, row in enumerate(rows)
    ]


def test_gaps_splits_and_moves_stand_where_a_reader_would_put_them():
    assert collated("abd", "abbcd", "acxyd") == ["a a a", "b bb -", "- c c", "- - xy", "d d d"]
    assert collated("dabc", "abcd", "abcd") == ["a a a", "b b b", "c c c", "d* d d"]


@given(st.lists(st.integers(1, 40), min_size=2, max_size=5), st.integers(0, 99))
def test_every_unit_stands_in_exactly_one_cell(sizes, seed):
    random = np.random.default_rng(seed)
    tables = {
        (v, w): random.random((sizes[v], sizes[w])) ** 30 for v, w in combinations(range(len(sizes)), 2)
    }
    rows = collate(tables, [random.integers(1, 30, size) for size in sizes], singly(sizes))
    for v, size in enumerate(sizes):
        assert sorted(unit for row in rows for unit in row.get(v, ())) == list(range(size))


def test_a_dropped_an_added_and_a_moved_episode_are_seen(demo):
    told = Document.of(demo.corpus.story("macbeth-1")).originals
    extra = "Far away, a beekeeper sells his hives and opens a bicycle shop by the harbour."
    texts = told, [*told[:2], *told[3:], extra], [told[-1], *told[:-1]]
    found = versions(" ".join(text) for text in texts)
    by_text = {next(filter(None, episode.texts)): episode for episode in found.episodes}
    assert by_text[told[2]].texts == [told[2], None, told[2]]
    assert by_text[extra].texts == [None, extra, None]
    assert [move_note(found, by_text[told[-1]], v) for v in range(3)] == ["", "", "Moved: told first"]
    assert ["Macbeth"] * 3 in found.cast
    assert "“Version 1” and “Version 3” are closest" in versions_finding(found)
    assert found.to_frame().shape == (len(found.episodes), 3)


def test_a_moved_plot_lines_up_whole_and_a_stray_is_named(demo):
    stories = [
        demo.corpus.story(name) for name in ("cinderella-1", "cinderella-2", "cinderella-3", "moby-dick-1")
    ]
    found = versions(*stories)
    for v, story in enumerate(stories):
        cells = sorted((e.sentences[v], e.texts[v]) for e in found.episodes if e.texts[v])
        assert " ".join(text for _, text in cells) == " ".join(Document.of(story).originals)
    assert sum(all(episode.texts[:3]) for episode in found.episodes) >= 4
    assert [warning.partition("”")[0] for warning in found.warnings] == [f"“{stories[3].title}"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["A fox."], "not 1"), (["A fox."] * 13, "not 13"), (["A fox.", "", "A."], "is empty")],
)
def test_what_cannot_be_lined_up_is_refused(texts, message):
    with pytest.raises(NarrsimError, match=message):
        versions(texts)


def test_the_command_writes_tables_in_which_text_stays_text(demo, narrsim, tmp_path):
    files = [tmp_path / folder / "Episode.txt" for folder in "abc"]
    for file, number in zip(files, "123", strict=True):
        file.parent.mkdir()
        file.write_text(f"=1+1 <b>said</b> the clerk. {demo.corpus.story(f'othello-{number}').text}", "utf-8")
    table, report = tmp_path / "table.csv", tmp_path / "table.html"
    code, out, _ = narrsim("versions", *files, "--json", "--output", table, "--report", report)
    found = json.loads(out)
    assert (code, found["versions"]) == (0, ["Episode [1]", "Episode [2]", "Episode [3]"])
    rows = list(csv.reader(table.read_text("utf-8-sig").splitlines()))
    assert len(rows) == 1 + len(found["episodes"])
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    assert "<b>" not in report.read_text("utf-8")
    assert "Who plays whom" in narrsim("versions", "--where", "family=othello")[1]


def test_a_single_sentence_and_another_language_are_kept_whole():
    texts = [
        "A fox flatters a crow.",
        "Un renard flatte un corbeau qui lâche son fromage dans la forêt.",
        "狐狸跑了。",
    ]
    found = versions(map(Story.from_text, texts))
    assert sorted(text for episode in found.episodes for text in episode.texts if text) == sorted(texts)
    assert found.warnings
