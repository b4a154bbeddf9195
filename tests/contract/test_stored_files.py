"""A library and checkpoints that the release wrote open whole, and score as they did."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import narrsim_core as narrsim

RELEASED = Path(__file__).with_name("released")


def test_an_imported_corpus_opens_whole():
    with Path("fables.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    stories = narrsim.load("fables").stories
    assert [{field: getattr(story, field) for field in rows[0]} for story in stories] == rows


def test_imported_triples_keep_their_skipped_and_unlabelled_rows(run):
    found = run("triples gaps --methods lemma --corpus fables --output gaps.jsonl --json")
    answers = [json.loads(line)["text_a_is_closer"] for line in Path("gaps.jsonl").read_text().splitlines()]
    assert [answer is None for answer in answers] == [False, True, False, False]
    assert found["results"]["lemma"]["triples"] == 2


def test_an_annotated_corpus_keeps_its_tags_and_predictions(run):
    results = run("study tagged --methods lemma:entities,story-kernel --json")["results"]
    assert (results["lemma:entities"]["correct"], results["story-kernel"]["correct"]) == (4, 3)


@pytest.mark.parametrize("name", ["started", "plain"])
def test_a_checkpoint_scores_as_it_did(run, recorded, name):
    """Integer kernels differ between processors. The limits hold even for the float32 encoder."""
    now, then = (
        {hit["id"]: hit["score"] for hit in found["hits"]}
        for found in (run(recorded[name]["command"]), recorded[name]["output"])
    )
    gaps = [abs(now[story] - score) for story, score in then.items()]
    assert np.median(gaps) < 0.06
    assert max(gaps) < 0.15


def test_a_checkpoint_remembers_its_training_triples(run):
    found = run("triples triples.jsonl --methods lens --checkpoint home/checkpoints/plain.safetensors --json")
    assert any("trained" in warning and "12" in warning for warning in found["warnings"])


def test_clearing_the_cache_keeps_the_users_files(run, home):
    shutil.copytree(RELEASED / "home", home)
    run("study fables --methods tfidf --split all")
    assert run("cache info --json")["bytes"] > 0
    run("cache clear")
    assert run("cache info --json")["bytes"] == 0
    assert len(narrsim.load("fables")) == 12
    for file in (RELEASED / "home" / "checkpoints").iterdir():
        assert (home / "checkpoints" / file.name).read_bytes() == file.read_bytes()
