import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from narrsim_core.errors import StorageError
from narrsim_core.store import paths

CASES = Path(__file__).parents[1] / "cases" / "tables"
STUDY = ("--split", "all", "--bootstrap", "100", "--randomizations", "100", "--output-dir", "out")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASES, tmp_path / "work"))
    return Path.cwd()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("compare a.txt b.txt --methods tfidf --report", "a.txt"),
        ("compare a.txt b.txt --corpus tales.csv --methods tfidf --report", "tales.csv"),
        ("triples triples.jsonl --methods tfidf --output", "triples.jsonl"),
        ("embed tales.csv --output", "tales.csv"),
        ("lens extract tales.csv --output", "tales.csv"),
        ("lens analyse triples.jsonl --submission", "triples.jsonl"),
        ("data export tales.csv --replace", "tales.csv"),
    ],
)
def test_an_output_never_replaces_an_input_by_any_name(narrsim, here, command, victim):
    (here / "link.csv").symlink_to(victim)
    before = contents(here)
    for output in (victim, f"../work/{victim}", "link.csv"):
        code, _, message = narrsim(*command.split(), output)
        assert (code, "is also an input" in message) == (2, True)
    assert contents(here) == before


def test_a_studys_folder_holds_one_study_and_the_users_own_files(narrsim, here):
    (here / "out").mkdir()
    for name in (
        "pilot_comparisons.tex",
        "pilot_differences.png",
        "pilot_differences.svg",
        "pilot_notes.txt",
    ):
        (here / "out" / name).write_text("earlier")
    assert narrsim("study", "accents.csv", "--methods", "tfidf", *STUDY)[0] == 0
    files = contents(here / "out")
    assert [name for name in files if files[name] == b"earlier"] == ["pilot_notes.txt"]
    assert files["pilot_cases.csv"].startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(("call", "successes"), [("fsync", 1), ("replace", 1), ("replace", 3)])
def test_a_folder_that_cannot_be_written_whole_stays_as_it_was(tmp_path, monkeypatch, call, successes):
    paths.write_folder(tmp_path, {"a": b"old", "b": b"old"})
    real, calls = getattr(os, call), []

    def fail_once(*arguments):
        calls.append(arguments)
        if len(calls) == successes + 1:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, call, fail_once)
    for folder in (tmp_path, tmp_path / "new" / "folder"):
        calls.clear()
        with pytest.raises(StorageError, match="No space left"):
            paths.write_folder(folder, dict.fromkeys("acde", b"new"), ["b"])
        assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_piped_output_is_utf8_whatever_the_code_page(here, home):
    command = [sys.executable, "-m", "narrsim_core.cli", "mask", "polish.txt"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(paths.PACKAGE.parent)}
    assert "rzekę" in subprocess.run(command, env=env, capture_output=True, check=True).stdout.decode()
