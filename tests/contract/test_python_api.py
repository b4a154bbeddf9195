"""A program written against the release's `narrsim_core`."""

import json
from pathlib import Path

import pytest

import narrsim_core as narrsim
from narrsim_core import Corpus, NarrsimError, Story

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LEXICAL = ["tfidf", "lemma", "three-act", "orderless"]


def test_load_takes_a_name_or_a_path_and_columns():
    assert narrsim.load().name == narrsim.load(source="demo").name == "demo"
    corpus = narrsim.load(
        Path("fables.csv"), text_column="text", family_column="family", title_column="id", id_column="title"
    )
    assert isinstance(corpus, Corpus)
    assert (corpus.name, len(corpus), len(corpus.stories)) == ("fables", 12, 12)
    assert dict(corpus.families) == {"flattery": 3, "race": 3, "alarm": 3, "mercy": 3}
    story = corpus.story("Race 1")
    assert (story.id, story.title, story.family, story.private) == ("Race 1", "race-1", "race", False)
    assert story.text.startswith("A hare mocks")


def test_compare_takes_a_text_a_path_or_a_story(recorded):
    then, text = recorded["compare lexical"]["output"], Path("b.txt").read_text()
    for b in (text, Path("b.txt"), Story("b", "B", text, None, True)):
        found = narrsim.compare(a=Path("a.txt"), b=b, corpus="demo", methods=LEXICAL, acts=2, encoder=ENCODER)
        for method in LEXICAL:
            assert found.scores[method].score == pytest.approx(then["scores"][method]["score"], abs=1e-6)
            assert 0.9 < found.scores[method].percentile <= 1
    assert isinstance(found.background, str)
    assert (type(found.backends), type(found.warnings)) == (dict, list)
    assert found.to_dict().keys() >= then.keys() - {"lens"}


def test_the_manuals_comparison():
    corpus = narrsim.load("demo")
    found = narrsim.compare(corpus.story("hamlet-1"), corpus.story("hamlet-2"), corpus)
    assert found.scores["fusion:all"].percentile > 0.99
    assert found.reading.kind in {
        "same-names",
        "new-names",
        "reordered",
        "names-only",
        "unrelated",
        "undecided",
    }
    as_json = json.loads(json.dumps(found.to_dict()))
    assert as_json["reading"].items() >= {"kind": found.reading.kind, "text": str(found.reading)}.items()
    assert {"shares", "order_p", "roles"} <= as_json.keys()


def test_search_gives_the_commands_hits(recorded):
    then = recorded["search lexical"]["output"]
    found = narrsim.search(
        story=Path("a.txt"), corpus=Path("fables.csv"), method="tfidf", top=3, acts=2, encoder=ENCODER
    )
    for hit, old in zip(found.hits, then["hits"], strict=True):
        assert {field: getattr(hit, field) for field in old} == pytest.approx(old, abs=1e-6)
    assert found.chance is None
    assert (type(found.backends), type(found.warnings)) == (dict, list)
    assert found.to_dict().keys() >= then.keys()
    usual = narrsim.search(Path("a.txt"))
    assert len(usual.hits) == 10
    assert 0 <= usual.chance <= 1


def test_study_gives_the_commands_figures(recorded):
    then = recorded["study lexical"]["output"]
    found = narrsim.study(
        corpus="fables.csv",
        methods=",".join(then["results"]),
        split="pilot",
        seed=7,
        bootstrap=200,
        randomizations=200,
        acts=4,
        encoder=ENCODER,
    )
    for method, old in then["results"].items():
        for field, value in old.items():
            assert getattr(found.results[method], field) == pytest.approx(value), (method, field)
    assert all(hasattr(found.comparisons[0], field) for field in then["comparisons"][0])
    gap = found.difference("orderless", "lemma")
    assert gap.difference == pytest.approx(found.results["orderless"].p_at_1 - found.results["lemma"].p_at_1)
    assert gap.ci[0] <= gap.difference <= gap.ci[1]
    assert (type(found.backends), type(found.warnings)) == (dict, list)
    assert found.to_dict().keys() >= then.keys() - {"manifest"}


def test_a_private_story_from_memory_is_searched_and_stays_off_the_disk(home):
    plots = {"fox": "A fox flatters a crow and gets its cheese.", "hare": "A hare naps and loses a race."}
    stories = (
        Story(id=name, title=name, text=text, family=name, private=True) for name, text in plots.items()
    )
    fables = Corpus("fables", tuple(stories))
    assert narrsim.search("The crow loses the cheese.", fables, method="lemma").hits[0].id == "fox"
    assert not [file for file in home.rglob("*") if file.is_file()]


@pytest.mark.parametrize(
    "call",
    [
        lambda: narrsim.load("absent.csv"),
        lambda: narrsim.load("demo").story("absent"),
        lambda: narrsim.search("A fox runs.", method="absent"),
    ],
)
def test_bad_input_raises_the_public_error(call):
    with pytest.raises(NarrsimError, match="absent"):
        call()


def test_importing_loads_no_numerical_library(python):
    assert python("import sys, narrsim_core; print({'numpy', 'torch'} & set(sys.modules))") == "set()\n"
