import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from narrsim_core.commands import lens
from narrsim_core.commands import triples as commands
from narrsim_core.datasets.catalog import load_triples
from narrsim_core.errors import InputError
from narrsim_core.lens.recipes import Adaptation, preset
from narrsim_core.present.wording.lens import FILTERS, filtered
from narrsim_core.settings import Settings
from narrsim_core.tasks.lens.analysis import analyse
from narrsim_core.tasks.lens.diagnostics import PUBLISHED, spectrum
from narrsim_core.tasks.triples import CHOSEN_ON_TEST, accuracy, judge_triples
from narrsim_core.training.lens.workflows import TripleSet, adapt_checkpoint, train_checkpoint

app = typer.Typer()
app.add_typer(lens.app, name="lens")
app.command()(commands.triples)
app.command()(commands.embed)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.fixture
def file(tmp_path, triples):
    rows = [
        {
            "anchor_text": t.anchor.text,
            "text_a": t.a.text,
            "text_b": t.b.text,
            "text_a_is_closer": t.a_is_closer,
        }
        for t in triples[:40]
    ]
    return write(tmp_path / "triples.jsonl", [rows[0], dict.fromkeys(rows[0]), *rows[1:]])


@pytest.fixture(scope="module")
def test_set(data):
    return load_triples(data / "semeval/test_track_a_labels.jsonl")


@pytest.fixture(scope="module")
def analysis(space, test_set):
    return analyse(space, test_set)


@pytest.mark.xfail(
    strict=True,
    reason="With its share chosen by cross-validation on training triples, the graph adds nothing on these: "
    "61.5% with it, and 62.75% without. docs/results.md reports it.",
)
def test_the_graph_does_no_harm_on_the_semeval_test_triples(analysis):
    results = analysis.report.results
    assert results["lens"].accuracy >= max(0.62, results["lens-text"].accuracy)


def test_the_default_set_up_on_the_semeval_test_triples(analysis):
    results = analysis.report.results
    assert results["lens-text"].accuracy >= 0.62
    assert results["lens"].accuracy >= 0.6
    assert analysis.diagnostics["graph_first_component"] < 0.5
    assert CHOSEN_ON_TEST in analysis.report.warnings


def test_the_test_triples_can_neither_train_nor_adapt(test_set, triples):
    disguised = TripleSet("mine", [*triples, replace(test_set[7], a=test_set[7].b, b=test_set[7].a)])
    with pytest.raises(InputError, match="1 of these triples are from the SemEval test set"):
        train_checkpoint(disguised, preset("default"), "never")
    with pytest.raises(InputError, match="evaluation only"):
        adapt_checkpoint("pseudo", disguised, None, Settings(), Adaptation(), "never")


def test_accuracy_by_hand(triples):
    labelled = [replace(triples[0], a_is_closer=label) for label in (True, True, False, False, None)]
    result = accuracy(labelled, np.array([0.2, -0.1, -0.3, 0.0, 0.5]))
    assert (result.correct, result.triples, result.accuracy) == (3, 4, 0.75)


def test_the_spectrum_by_hand():
    found = spectrum(np.array([[3.0, 5], [-3, 5], [0, 6], [0, 4]]))
    assert found.shares[:2] == pytest.approx([0.9, 0.1])
    assert abs(found.axis) == pytest.approx([1, 0])


def test_nothing_is_fitted_on_the_triples(space, triples):
    few, many = (judge_triples(space, triples[:count], "lens,tfidf,three-act:all") for count in (1, 20))
    for name, margins in few.margins.items():
        assert margins[0] == pytest.approx(many.margins[name][0], abs=1e-6)


def test_an_analysis_covers_each_diagnostic_and_edge_type(space, triples):
    analysis = analyse(space, triples[:40])
    assert analysis.diagnostics.keys() == PUBLISHED.keys()
    assert analysis.diagnostics["r_squared"] == pytest.approx(1)
    turns = {ablation.edge: ablation.turn for ablation in analysis.ablations}
    assert len(turns) == 8
    assert max(turns, key=turns.get) == "action_in_story"
    gain = next(pair for pair in analysis.report.comparisons if (pair.a, pair.b) == ("lens", "lens-text"))
    assert str(gain) in analysis.finding
    assert ("adds nothing measurable" in analysis.finding) == (not gain.conclusive)
    assert 1 < analysis.untrained.turn < turns["action_in_story"]
    assert ("adds nothing measurable" in analysis.training_finding) == (
        not analysis.untrained.change.conclusive
    )
    outcomes = [place for name in list(FILTERS)[1:5] for place in filtered(analysis.report, name)]
    assert sorted(outcomes) == list(range(40))


def test_unlabelled_triples_get_answers_and_no_accuracy(space, triples):
    analysis = analyse(space, [replace(triples[0], a_is_closer=None)])
    assert analysis.report.results["lens"].accuracy is None
    assert "no labels" in analysis.finding
    json.dumps(analysis.to_dict(), allow_nan=False)


def test_the_triples_command_keeps_input_order(file, tmp_path, triples):
    results = json.loads(run("triples", file, "--json", "--output", tmp_path / "a.jsonl"))["results"]
    assert list(results) == ["lens", "lens-graph", "lens-text", "tfidf"]
    assert set(results["lens"]) == {"correct", "triples", "accuracy", "accuracy_ci"}
    answers = [
        json.loads(line)["text_a_is_closer"] for line in (tmp_path / "a.jsonl").read_text().splitlines()
    ]
    assert answers.pop(1) is None
    assert (
        sum(a == t.a_is_closer for a, t in zip(answers, triples[:40], strict=True))
        == results["lens"]["correct"]
    )


def test_embed_and_the_submission_agree(file, tmp_path, triples):
    texts = write(
        tmp_path / "b.jsonl", [{"text": s.text} for s in (triples[0].a, triples[0].b, triples[0].a)]
    )
    run("embed", texts, "--output", tmp_path / "b.npy")
    assert "Published" in run("lens", "analyse", file, "--submission", tmp_path / "s.zip", "--track-b", texts)
    vectors = np.load(tmp_path / "b.npy")
    assert vectors.shape == (3, 2048)
    assert vectors[0] == pytest.approx(vectors[2], abs=1e-6)
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        assert np.array_equal(np.load(io.BytesIO(archive.read("track_b.npy"))), vectors)
        assert len(archive.read("track_a.jsonl").splitlines()) == 41
    with pytest.raises(InputError, match="no dense vector"):
        run("embed", texts, "--output", tmp_path / "b.npy", "--method", "three-act")


def test_train_adapt_and_tune_from_the_command_line(file, tmp_path):
    first, second = tmp_path / "first.safetensors", tmp_path / "second.safetensors"
    trained = json.loads(
        run("lens", "train", file, "--output", first, "--epochs", 1, "--set", "width=8", "--json")
    )
    assert (trained["card"]["recipe"]["width"], trained["card"]["data"]) == (8, "triples.jsonl")
    adapt = ["lens", "adapt", file, "--checkpoint", first, "--output", second]
    assert "covariance gap" in run(*adapt, "--method", "coral", "--source", file, "--set", "coral_epochs=1")
    assert (
        "no test of it" in json.loads(run("triples", file, "--checkpoint", second, "--json"))["warnings"][-1]
    )
    tuned = run("lens", "tune", file, "--output", second, "--grid", "width=4,8", "--epochs", 1, "--json")
    assert [row["width"] for row in json.loads(tuned)["curve"]] == [4, 8]
    for arguments, message in [
        (["--node-encoder", "some/other"], "reads nodes"),
        (["--set", "rate=1"], "rate"),
    ]:
        with pytest.raises(InputError, match=message):
            run(*adapt, *arguments)


def test_extract_prints_a_story(tmp_path):
    (tmp_path / "tale.txt").write_text("A girl finds a wolf in a trap. She frees it.")
    assert "action    the girl → finds → the wolf in a trap" in run("lens", "extract", tmp_path / "tale.txt")
    (tmp_path / "tale.txt").write_text("...")
    with pytest.raises(InputError, match="no words"):
        run("lens", "extract", tmp_path / "tale.txt")
