"""The inputs of tests/cases/stories, and what must not change a score."""

import json
import random
import re
from pathlib import Path

import pytest

import narrsim_core
from narrsim_core import Story, data
from narrsim_core.datasets.documents import load_story
from narrsim_core.methods import known_methods
from narrsim_core.tasks.compare.run import compare_stories
from narrsim_core.text.document import Document

CASES = Path(__file__).parents[1] / "cases/stories"
METHODS = [name for name, kind in known_methods().items() if kind.general]
NAMES = (
    "So-yeon|Min-jun|d'Artagnan|al-Rashid|O'Brien|McAllister|Nguyễn|Łukasz|Zoë|Søren|Çağla|José María|"
    "van Dijk|de la Cruz|Ngũgĩ|Oluwaseun|N'Dour|Xiaoming|Li|Wu|Siddharth|Lakshmi|Ka'iulani|Иван|Ελένη|"
    "ibn Battuta|Mary Ann|Mei-ling|DeShawn|İsmail|Wiremu|Cuauhtémoc|Hope|Mark|Charles|Kim|Tae-yang|"
    "Jean-Luc|Þóra|Yusuf"
)


def case(name):
    return load_story(CASES / name)


def hidden(name):
    document = Document.of(case(name))
    return [document.text[slice(*span)] for span in document.view("all").hidden]


def scores(demo, a, b, masks):
    methods = [f"{method}:{mask}" for method in METHODS for mask in masks]
    return {name: found.score for name, found in compare_stories(demo, a, b, methods).scores.items()}


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("gutenberg-lighthouse.txt", {"Project Gutenberg wrapper"}),
        ("acts-lighthouse.txt", {"title", "heading"}),
        ("saved-page.html", {"title", "script", "menu"}),
        ("lighthouse.epub", {"title"}),
        ("running-heads.pdf", {"running head", "page number"}),
        ("footnotes.txt", {"footnote mark"}),
        ("hyphens.pdf", set()),
        ("text-box.docx", set()),
    ],
)
def test_a_story_reads_and_scores_the_same_in_its_wrapper(demo, name, kinds):
    wrapped, plain, other = case(name), case("lighthouse.txt"), demo.corpus.story("hamlet-1")
    found = narrsim_core.read(wrapped)
    assert found.text.split() == plain.text.split()
    assert {piece.kind for piece in found.skipped} == kinds
    assert [one.name for one in found.cast] == ["Tobin", "Marta", "Corvin"]
    assert len({event.sentence for event in found.events}) == len(found.sentences) == 12
    masks = ("none", "all")
    assert scores(demo, wrapped, other, masks) == pytest.approx(scores(demo, plain, other, masks), abs=1e-5)


@pytest.mark.parametrize(
    ("form", "kind"),
    [("", "unrelated"), ("gutenberg-", "unrelated"), ("acts-", "unrelated"), ("lower-", "names-only")],
)
def test_a_shared_form_is_not_a_shared_plot(demo, form, kind):
    assert (
        compare_stories(demo, case(f"{form}lighthouse.txt"), case(f"{form}bakery.txt")).reading.kind == kind
    )


def test_unnamed_characters_play_each_other(demo):
    found = compare_stories(demo, case("unnamed-miller.txt"), case("unnamed-weaver.txt")).to_dict()
    assert found["reading"]["text"].startswith("The same plot")
    assert {role["a"]: role["b"] for role in found["roles"]} == {
        "the miller": "the weaver",
        "the fox": "the cat",
        "the king": "the duke",
    }


def test_a_scanned_page_is_named(narrsim):
    assert "page 2 of 3 is an image, and was not read" in narrsim("mask", CASES / "one-scanned-page.pdf")[2]


@pytest.mark.parametrize(
    ("name", "count"),
    [("long-quotation", 9), ("stray-quote", 9), ("elisions", 7), ("box-office", 6), ("verse", 6)],
)
def test_every_sentence_has_an_event(name, count):
    found = narrsim_core.read(CASES / f"{name}.txt")
    assert len(found.sentences) == count
    assert {event.sentence for event in found.events} == set(range(count))


def test_each_speaker_stays_with_the_speech():
    sentences = Document.of(case("play.txt")).originals
    assert sum(bool(re.match(r"[A-Z]+\. \w", sentence)) for sentence in sentences) == 10
    assert len(sentences) == 11


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("long-quotation.txt", {"Tobin": 1}),
        ("verse.txt", {"Corvin": 2}),
        ("opening-names.txt", {"Hope": 3, "Hunter": 3, "Reed": 2}),
        ("function-words.txt", {"Marta": 3, "Tobin": 2}),
        ("compound-names.txt", {"So-yeon": 3, "d'Artagnan": 2, "al-Rashid": 3}),
    ],
)
def test_only_names_are_hidden(name, names):
    assert {word: hidden(name).count(word) for word in hidden(name)} == names


def test_a_family_with_one_surname_is_three_people():
    assert {one.names for one in narrsim_core.read(CASES / "one-surname.txt").cast} == {
        ("Ellen Harrow", "Mrs. Harrow", "Ellen"),
        ("Mr. Harrow",),
        ("Miss Harrow",),
    }


@pytest.mark.parametrize("seed", range(12))
def test_names_of_any_culture_leave_every_masked_score_unchanged(demo, seed):
    chance = random.Random(seed)
    story, other = (Story.from_text(one.text) for one in chance.sample(demo.corpus.stories, 2))
    if not (old := [one.name for one in Document.of(story).cast if one.names == (one.name.split()[0],)]):
        story, old = case("lighthouse.txt"), ["Marta", "Tobin", "Corvin"]
    new = dict(zip(old, chance.sample(NAMES.split("|"), len(old)), strict=True))
    renamed = Story.from_text(re.sub(rf"\b(?:{'|'.join(old)})\b", lambda name: new[name[0]], story.text))
    masks = ("all", "characters")
    assert scores(demo, renamed, other, masks) == pytest.approx(scores(demo, story, other, masks), abs=1e-5)


def test_scores_follow_the_cast_but_not_what_it_is_called(demo):
    story = other = case("one-surname.txt")
    before = scores(demo, story, other, ["characters"])

    def changed(*edit):
        after = scores(demo, story.edited(*edit), other, ["characters"])
        return {name.partition(":")[0] for name in after if abs(after[name] - before[name]) > 1e-5}

    assert changed("merge", "Miss Harrow", "Mr. Harrow") >= {"roles", "fusion"}
    assert changed("split", "Ellen Harrow", "Mrs. Harrow") >= {"roles", "fusion"}
    assert changed("remove", "Mr. Harrow") >= {"roles", "fusion", "tfidf", "passages"}
    assert changed("rename", "Mr. Harrow", "the gambler") == set()


def test_the_command_gives_spans_of_its_text_and_puts_text_back(narrsim):
    found = json.loads(narrsim("read", CASES / "acts-lighthouse.txt", "--json", "--restore", "title")[1])
    assert found["skipped"] == [{"kind": "heading", "text": f"Act {n}"} for n in ("I", "II", "III")]
    assert found["text"][slice(*found["sentences"][0])] == "The Dark Lamp"
    assert found["text"][slice(*found["cast"][0]["mentions"][0])] == found["cast"][0]["name"] == "Tobin"
    assert {"sentence": 3, "agent": "Marta", "verb": "nurse", "patient": "Corvin"} in [
        {key: event[key] for key in ("sentence", "agent", "verb", "patient")} for event in found["events"]
    ]
    assert "What was: title, heading" in narrsim("read", CASES / "acts-bakery.txt", "--restore", "menu")[2]


def test_corrections_are_saved_with_a_story_and_exported(home, narrsim, tmp_path):
    data.add(CASES, "cases")
    correct = ("data", "correct", "cases", "acts-lighthouse.txt")
    assert (
        narrsim(*correct, "--merge", "Corvin=Tobin", "--rename", "Marta=the keeper", "--restore", "title")[0]
        == 0
    )
    assert "Choose from: Tobin, the keeper" in narrsim(*correct, "--remove", "Marta")[2]
    data.export("cases", tmp_path / "cases.csv")
    for source in ("cases", tmp_path / "cases.csv"):
        found = narrsim_core.read(narrsim_core.load(source).story("acts-lighthouse.txt"))
        assert [one.name for one in found.cast][:2] == ["Tobin", "the keeper"]
        assert found.text.startswith("The Dark Lamp")
