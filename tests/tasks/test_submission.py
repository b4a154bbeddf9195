"""A zip never passes for a Track B entry without the organisers' file."""

import json
import zipfile

import pytest


@pytest.fixture
def analyse(narrsim, data, tmp_path):
    """Runs `lens analyse --submission` on a few of SemEval's test triples."""
    lines = (data / "semeval/test_track_a_labels.jsonl").read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "a.jsonl").write_text("".join(lines[:4]), "utf-8")
    return lambda *more: narrsim(
        "lens", "analyse", tmp_path / "a.jsonl", "--submission", tmp_path / "s.zip", *more
    )


def texts(path, count):
    path.write_text(f"{json.dumps({'text': 'A fox flatters a crow.'})}\n" * count)
    return path


def test_without_the_file_the_zip_holds_track_a_only(analyse, tmp_path):
    code, _, messages = analyse()
    assert not code
    assert "Track A only" in messages
    assert zipfile.ZipFile(tmp_path / "s.zip").namelist() == ["track_a.jsonl"]


def test_a_file_of_another_length_is_refused(analyse, tmp_path):
    code, _, messages = analyse("--track-b", texts(tmp_path / "b.jsonl", 848))
    assert code == 2
    assert "has 848 stories" in messages
    assert not (tmp_path / "s.zip").exists()


def test_with_849_stories_it_holds_both_tracks(analyse, tmp_path):
    assert "Track B" not in analyse("--track-b", texts(tmp_path / "b.jsonl", 849))[2]
    assert zipfile.ZipFile(tmp_path / "s.zip").namelist() == ["track_a.jsonl", "track_b.npy"]
