import csv
import json
import shlex

import pytest

from narrsim_core.tasks.study.published import RESULTS


@pytest.fixture
def files(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, story in (("a.txt", "hamlet-1"), ("b.txt", "hamlet-2")):
        (tmp_path / name).write_text(demo.corpus.story(story).text)
    (tmp_path / "dots.txt").write_text("... ?!")
    (tmp_path / "empty.txt").write_text("")
    with (tmp_path / "tales.csv").open("w", newline="") as file:
        rows = [
            [f"={story.title}", story.family, story.text, story.text[::-1]] for story in demo.corpus.stories
        ]
        csv.writer(file).writerows([["Name", "Kin", "Told", "Notes"], *rows])
    return tmp_path


@pytest.fixture
def as_json(narrsim):
    def run(*arguments):
        code, out, err = narrsim(*arguments, "--json")
        assert code == 0, err
        return json.loads(out)

    return run


def test_the_pilot_study_is_reproduced(as_json, data):
    found = as_json("study", data / "MovieRemakeDataset_NAACL2018")
    assert found["queries"] == {"dev": 95, "test": 371}
    assert (found["corpus"]["stories"], found["corpus"]["families"]) == (577, 266)
    correct = {name: result["correct"] for name, result in found["results"].items()}
    assert (correct["tfidf"], correct["story-kernel"]) == (309, 242)
    assert correct == pytest.approx({name: row.correct for name, row in RESULTS.items()}, abs=4)
    order, *others = found["comparisons"]
    assert (order["a"], order["b"], len(others)) == ("three-act", "orderless", 3)
    assert order["ci"][0] > 0
    assert order["p"] <= order["p_holm"] < 0.05
    assert list(found["checks"].values())[-5:] == [111, 101, 93, 8, 16]


def test_a_study_writes_its_files_and_a_command_that_repeats_it(as_json, files):
    mapping = ["--text-column", "Told", "--family-column", "Kin"]
    found = as_json("study", "tales.csv", *mapping, "--seed", 5, "--acts", 4, "--output-dir", "out")
    assert found["results"]["tfidf"].keys() >= {
        "correct",
        "queries",
        "p_at_1",
        "p_at_1_ci",
        "mrr",
        "hit_at_5",
    }
    assert found["comparisons"][0].keys() == {"a", "b", "difference", "ci", "p", "p_holm"}
    written = {file.name.removeprefix("pilot_"): file.read_bytes() for file in (files / "out").iterdir()}
    assert written.keys() >= {"results.csv", "results.tex", "comparisons.csv", "summary.json", "accuracy.svg"}
    assert written["accuracy.png"].startswith(b"\x89PNG")
    assert b",'=" in written["cases.csv"]
    assert b",=" not in written["cases.csv"]
    assert b"to mourn" not in written["cases.csv"]
    assert as_json(*shlex.split(json.loads(written["manifest.json"])["command"])[1:]) == found


def test_compare(as_json, narrsim, files):
    found = as_json("compare", "a.txt", "b.txt", "--report", "report.html")
    assert found["scores"]["fusion:all"]["percentile"] == 1
    lens = found["lens"]
    assert lens["graph"] + lens["text"] + lens["cross"] == pytest.approx(lens["total"], abs=1e-6)
    assert lens["cosine"] == pytest.approx(found["scores"]["lens"]["score"], abs=1e-5)
    assert "Who plays whom" in (files / "report.html").read_text()
    assert list(as_json("compare", "a.txt", "b.txt", "--methods", "lemma:all")["scores"]) == ["lemma:all"]
    assert narrsim("compare", "a.txt", "b.txt")[1].startswith(
        "The same plot, in a new setting, with new names."
    )


def test_search_and_mask(as_json, narrsim, files):
    hits = as_json("search", "b.txt", "--method", "fusion:all", "--top", 3)["hits"]
    assert [hit["id"] for hit in hits] == ["hamlet-2", "hamlet-1", "hamlet-3"]
    assert "The Varga Line" in narrsim("search", "b.txt", "--method", "tfidf")[1]
    assert narrsim("mask", "a.txt")[1].startswith("character returns to the castle of character to mourn")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare a.txt gone.txt", "gone.txt"),
        ("compare a.txt empty.txt", "empty"),
        ("compare a.txt dots.txt", "no words"),
        ("compare a.txt b.txt --methods story-kernel", "released predictions"),
        ("compare a.txt b.txt --methods tfidf:nobody", "no mask “nobody”"),
        ("search a.txt --top 0", "at least one hit"),
        ("mask a.txt --mask entities", "annotations"),
        ("study --methods best", "no method “best”"),
        ("study --acts 9", "2 to 8"),
        ("study --bootstrap 0", "bootstrap must be"),
        ("study nowhere", "no corpus named “nowhere”"),
        ("study tales.csv --text-column Told", "no family labels"),
        ("study --output-dir a.txt", "a.txt is a file"),
    ],
)
def test_bad_input_exits_2_with_its_cause(narrsim, files, command, message):
    code, out, err = narrsim(*command.split())
    assert (code, out) == (2, "")
    assert message in err


def test_cache_info_and_clear(as_json, narrsim, home):
    as_json("study", "--methods", "tfidf")
    assert as_json("cache", "info")["bytes"] > 0
    narrsim("cache", "clear")
    assert as_json("cache", "info")["bytes"] == 0
