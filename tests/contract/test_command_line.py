"""Every released command, flag, JSON key and output file."""

import csv
import json
import re
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import openpyxl
import pytest

RELEASED = Path(__file__).with_name("released")
FLAGS = json.loads((RELEASED / "flags.json").read_text(encoding="utf-8"))
RECORDED = json.loads((RELEASED / "outputs.json").read_text(encoding="utf-8"))
KINDS = {"same-names", "new-names", "reordered", "names-only", "unrelated", "undecided"}
PROSE = {"backends": dict, "warnings": list, "kinds": dict, "versions": dict}  # Their entries may change.
COLUMNS = "--sheet Tales --text-column Third --family-column Second --title-column Fourth --id-column First"


def assert_same_shape(now, then, path="output"):
    """Every key of `then` is in `now`, with a value of the same type. What was null may now be known."""
    name = path.rpartition(".")[2]
    if name in PROSE:
        assert isinstance(now, PROSE[name]), path
    elif isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{path} has lost {key}"
            assert_same_shape(now[key], value, f"{path}.{key}")
    elif isinstance(then, list):
        assert isinstance(now, list), path
        assert now or not then, f"{path} is empty"
        for new, old in zip(now, then, strict=False):
            assert_same_shape(new, old, f"{path}[]")
    elif then is not None:
        assert type(now) in ((int, float) if type(then) is float else (type(then),)), path


def assert_same_values(now, then):
    if isinstance(then, dict):
        for key, value in then.items():
            assert_same_values(now[key], value)
    else:
        assert now == pytest.approx(then, abs=1e-6)


def rows(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as handle:
        return list(csv.DictReader(handle))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def workbook():
    """The fables on a second sheet, under headers that cannot be guessed."""
    book = openpyxl.Workbook()
    book.active.append(["id", "title", "family", "text"])
    book.active.append(["1", "Decoy", "decoy", "This sheet is not the one."])
    sheet = book.create_sheet("Tales")
    sheet.append(["First", "Second", "Third", "Fourth"])
    for row in rows("fables.csv"):
        sheet.append([row["id"], row["family"], row["text"], row["title"]])
    book.save("book.xlsx")
    return f"book.xlsx {COLUMNS}"


@pytest.mark.parametrize("command", FLAGS)
def test_help_lists_every_released_flag(run, monkeypatch, command):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 200)
    shown = re.sub(r"\x1b\[[\d;]*m", "", run(f"{command} --help"))
    assert {"--help", *FLAGS[command]} <= set(re.findall(r"--[\w-]+", shown))


@pytest.mark.parametrize("name", RECORDED)
def test_json_keeps_its_keys_and_types(run, name):
    assert_same_shape(run(RECORDED[name]["command"]), RECORDED[name]["output"])


def test_lexical_comparisons_keep_their_scores(run):
    now, then = run(RECORDED["compare lexical"]["command"]), RECORDED["compare lexical"]["output"]
    assert_same_values(now["scores"], {name: {"score": s["score"]} for name, s in then["scores"].items()})
    assert now["lens"] is None


@pytest.mark.parametrize("name", ["search lexical", "search demo"])
def test_lexical_searches_keep_their_hits(run, name):
    now, then = run(RECORDED[name]["command"]), RECORDED[name]["output"]
    for new, old in zip(now["hits"], then["hits"], strict=True):
        assert_same_values(new, {key: value for key, value in old.items() if key != "percentile"})


@pytest.mark.parametrize("name", ["study lexical", "study tagged", "triples lexical"])
def test_lexical_studies_keep_their_figures(run, name):
    now, then = run(RECORDED[name]["command"]), RECORDED[name]["output"]
    pinned = then.keys() & {"corpus", "queries", "results", "hybrid_weights", "checks"}
    assert_same_values(now, {key: then[key] for key in pinned})
    pairs = {(pair["a"], pair["b"]): pair for pair in now["comparisons"]}
    for old in then["comparisons"]:
        new = pairs[old["a"], old["b"]]
        assert_same_values(new, {key: old[key] for key in ("difference", "ci", "p")})
        assert new["p"] <= new["p_holm"] <= 1


def test_a_comparison_means_what_it_did(run):
    import narrsim_core

    Path("hamlet.txt").write_text(narrsim_core.load("demo").story("hamlet-1").text, encoding="utf-8")
    found = run("compare hamlet.txt hamlet.txt --report report.html --json")
    assert found["reading"]["kind"] in KINDS
    assert found["scores"]["tfidf"] == pytest.approx({"score": 1, "percentile": 1}, abs=1e-6)
    assert all(0 <= score["percentile"] <= 1 for score in found["scores"].values())
    assert 0 < found["order_p"] < 0.05
    assert ("Hamlet", "Hamlet") in {(r["a"].split()[-1], r["b"].split()[-1]) for r in found["roles"]}
    assert all(0 <= role["percentile"] <= 1 for role in found["roles"])
    lens = found["lens"]
    assert lens["graph"] + lens["text"] + lens["cross"] == pytest.approx(lens["total"])
    assert lens["cosine"] == pytest.approx(1, abs=1e-5)
    assert any("all-MiniLM-L6-v2" in model for model in found["backends"].values())
    assert "Elsinore" in Path("report.html").read_text(encoding="utf-8")


def test_mask_hides_people_or_all_names(run):
    Path("named.txt").write_text("Alice met Robert in Paris. Then Alice told Robert the truth.")
    assert not re.search("Alice|Robert|Paris", run("mask named.txt --mask all"))
    people = run("mask named.txt --mask characters")
    assert "in Paris" in people
    assert not re.search("Alice|Robert", people)


def test_the_column_flags_choose_what_is_read(run, workbook):
    assert run(f"study {workbook} --methods tfidf --split all --json")["corpus"]["families"] == 4
    [hit] = run(f"search a.txt --corpus {workbook} --method tfidf --top 1 --json")["hits"]
    assert (hit["id"], hit["title"], hit["family"]) == ("flattery-1", "Flattery 1", "flattery")
    assert run(f"compare a.txt b.txt --corpus {workbook} --methods tfidf --json")["scores"]["tfidf"]["score"]
    assert run(f"data add {workbook} --name book --json")["stories"] == 12
    assert run('data add fables.csv --name book --replace --family-column "" --json')["families"] == 0
    run("data remove book")
    assert "book" not in [dataset["name"] for dataset in run("data list --json")["datasets"]]


def test_a_study_writes_its_files(run):
    run("study fables.csv --split all --methods tfidf,three-act,orderless --bootstrap 50 --output-dir out")
    tables = [f"{name}.{kind}" for name in ("results", "comparisons") for kind in ("csv", "tex")]
    plots = [f"{name}.{kind}" for name in ("accuracy", "differences") for kind in ("png", "svg")]
    assert all(Path(f"out/pilot_{name}").stat().st_size for name in tables + plots)
    metrics = [m + end for m in ("p_at_1", "mrr", "hit_at_5") for end in ("", "_ci_low", "_ci_high")]
    keys = {
        "results.csv": ["method", "correct", "queries", *metrics],
        "comparisons.csv": ["a", "b", "difference", "ci_low", "ci_high", "p", "p_holm"],
        "cases.csv": ["query_id", "query", "family", "tfidf rank", "tfidf top hit"],
        "manifest.json": ["command", "data", "methods", "settings", "backends", "versions"],
        "summary.json": ["settings", "corpus", "queries", "results", "comparisons", "checks", "limits"],
    }
    for name, wanted in keys.items():
        file = Path(f"out/pilot_{name}")
        found = rows(file)[0] if file.suffix == ".csv" else json.loads(file.read_bytes())
        assert set(wanted) <= found.keys(), name


def test_the_two_tracks_write_a_line_or_a_row_for_each_input(run):
    found = run("triples triples.jsonl --methods tfidf --output track_a.jsonl --json")
    answers, truth = (lines(Path(file).read_text()) for file in ("track_a.jsonl", "triples.jsonl"))
    right = [a == {"text_a_is_closer": t["text_a_is_closer"]} for a, t in zip(answers, truth, strict=True)]
    assert sum(right) == found["results"]["tfidf"]["correct"]
    run("embed fables.csv --output track_b.npy")
    vectors = np.load("track_b.npy")
    assert (vectors.shape, vectors.dtype) == ((12, 2048), np.float32)


def test_a_submission_holds_both_tracks(run):
    texts = [row["text"] for row in rows("fables.csv")]
    Path("b.jsonl").write_text("".join(json.dumps({"text": texts[n % 12]}) + "\n" for n in range(849)))
    run("lens analyse triples.jsonl --track-b b.jsonl --submission submission.zip --checkpoint plain")
    with zipfile.ZipFile("submission.zip") as archive:
        assert len(lines(archive.read("track_a.jsonl"))) == 12
        assert np.load(archive.open("track_b.npy")).shape == (849, 384)


def test_lens_writes_graphs_a_centre_and_a_checkpoint_at_a_path(run):
    run("lens extract fables --output graphs.jsonl")
    graphs = lines(Path("graphs.jsonl").read_text(encoding="utf-8"))
    assert [graph["id"] for graph in graphs] == [row["id"] for row in rows("fables.csv")]
    assert {"narrative", "theme", "action", "outcome"} <= {node["kind"] for node in graphs[0]["nodes"]}
    run("lens centre fables centre.npy")
    assert np.load("centre.npy").shape == (384,)
    for preset in ("default", "every-action"):
        file = f"{preset}.safetensors"
        run(f"lens train triples.jsonl --preset {preset} --epochs 0 --set width=2 --output {file}")
        assert run(f"triples triples.jsonl --methods lens --checkpoint {file} --json")["results"]


def test_fetch_reads_a_mirror(run, home, tmp_path, monkeypatch):
    folder, triples = tmp_path / "mirror" / "semeval", Path("triples.jsonl").read_text()
    folder.mkdir(parents=True)
    for name in ("test_track_a_labels", "sample_track_a", "synthetic_data_for_contrastive_learning"):
        (folder / f"{name}.jsonl").write_text(triples)
    for name in ("sample_track_b", "test_track_b"):
        (folder / f"{name}.jsonl").write_text('{"text": "A fox flatters a crow."}\n')
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("NARRSIM_MIRROR", f"http://127.0.0.1:{server.server_port}")
        fetched = run("data fetch semeval --json")
        server.shutdown()
    assert (fetched["name"], fetched["downloaded"]) == ("semeval", True)
    assert Path(fetched["folder"]) == home / "datasets" / "semeval"
    assert run("triples semeval-sample --methods tfidf --json")["results"]["tfidf"]["triples"] == 12


def test_a_folder_of_datasets_is_read(run, tmp_path, monkeypatch):
    (tmp_path / "semeval").mkdir()
    (tmp_path / "semeval" / "sample_track_a.jsonl").write_text(Path("triples.jsonl").read_text())
    monkeypatch.setenv("NARRSIM_DATA", str(tmp_path))
    assert run("triples semeval-sample --methods tfidf --json")["results"]["tfidf"]["triples"] == 12


def test_app_passes_on_its_port_and_opens_no_browser(run, monkeypatch):
    started = {}
    monkeypatch.setattr(
        "streamlit.web.cli._main_run",
        lambda script, *_, flag_options, **__: started.update(flag_options, script=script) or sys.exit(0),
    )
    monkeypatch.setattr("streamlit.web.bootstrap.load_config_options", lambda *_, **__: None)
    run("app --port 8765 --headless")
    assert (Path(started["script"]).name, started["server_port"]) == ("app.py", 8765)
    assert started["server_headless"]


def test_version(run):
    assert re.fullmatch(r"narrsim \d+\.\d+\.\d+\S*\n", run("--version"))


def test_bad_input_exits_2_and_names_the_file(narrsim):
    code, output, message = narrsim("compare", "a.txt", "absent.txt", "--json")
    assert (code, output) == (2, "")
    assert "absent.txt" in message
