import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics.cluster import pair_confusion_matrix

from narrsim_core import Corpus, NarrsimError, Story, data, load, variants
from narrsim_core.datasets import edits
from narrsim_core.encoders.quantised import QuantisedMiniLM
from narrsim_core.tasks.variants.agreement import agreement
from narrsim_core.tasks.variants.graph import cluster
from narrsim_core.tasks.variants.review import Review
from narrsim_core.tasks.variants.run import Group
from narrsim_core.text.document import Document


def members(found):
    return {frozenset(group.members) for group in found.groups}


def numbered(families):
    return Corpus("made", tuple(Story(str(n), f"Tale {n}", f"Tale {n}.", f) for n, f in enumerate(families)))


def test_the_demo_falls_into_its_families_whatever_its_labels_say(demo):
    found = variants(demo.corpus)
    assert found.agreement.f1 >= 0.9
    assert all(group.episodes or group.doubtful for group in found.groups)
    blind = [Story(f"x{s.id}", "Untitled", s.text, "one") for s in reversed(demo.corpus.stories)]
    assert members(variants(Corpus("blind", tuple(blind)))) == {
        frozenset(f"x{one}" for one in group) for group in members(found)
    }
    assert sorted(found.to_frame()["id"]) == sorted(demo.corpus.positions)


def test_stories_with_no_relative_are_left_alone(demo):
    assert len(variants(demo.corpus.subset(range(0, 78, 3))).groups) <= 1


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_tiny_corpus_of_one_family_is_one_group(demo, size):
    ids = ["macbeth-1", "macbeth-3", "macbeth-2"][:size]
    found = variants(demo.corpus, where={"id": ids})
    assert members(found) == ({frozenset(ids)} if size > 1 else set())


def test_one_stray_link_joins_nothing():
    links = np.zeros((7, 7))
    for a, b in [*combinations((0, 1, 2), 2), (3, 4)]:
        links[a, b] = 0.9
    links[2, 3] = links[4, 5] = 0.89
    assert cluster(csr_array(links + links.T)).tolist() == [0, 0, 0, 3, 3, 5, 6]


def test_copies_are_listed_apart_and_count_as_one_story(demo):
    hamlet, others = demo.corpus.story("hamlet-1"), demo.corpus.stories[::3][:8]
    texts = {
        "first": hamlet.text,
        "shouted": hamlet.text.replace(",", "").replace(". ", ".\n\n"),
        "renamed": others[0].text.replace("Morgiana", "Zelda").replace("poor", "needy"),
        "short": "A fox runs.",
        "short again": "a fox runs",
    }
    found = variants(Corpus("copies", (*others, *(Story(name, name, text) for name, text in texts.items()))))
    assert {(one.kind, *sorted(one.members)) for one in found.copies} == {
        ("exact", "first", "shouted"),
        ("near", others[0].id, "renamed"),
        ("exact", "short", "short again"),
    }
    assert members(found) == {frozenset(one.members) for one in found.copies}
    assert found.unread == ["short", "short again"]
    assert "“short”" in found.warnings[0]


@pytest.mark.parametrize(
    "sizes", [[3] * 10 + [1] * 60, [40, 2, 2] + [1] * 160, [1] * 300, [2] * 20 + [1] * 600]
)
def test_own_vectors_need_no_threshold(sizes):
    random, families = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    vectors = random.normal(size=(len(sizes), 128))[families] + 0.6 * random.normal(size=(len(families), 128))
    found = variants(numbered([None] * len(families)), method=dict(enumerate(vectors + 1)))
    expected = {
        frozenset(map(str, np.flatnonzero(families == n))) for n, size in enumerate(sizes) if size > 1
    }
    assert expected <= members(found)
    assert len(members(found) - expected) <= len(families) // 100


@pytest.mark.parametrize("sizes", [[3, 3], [10, 10, 10], [20, 20], [30, 1, 1, 1, 1], [100, 50, 2]])
def test_a_few_large_families_that_stand_clearly_apart_are_found(sizes):
    random, families = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    vectors = random.normal(size=(len(sizes), 128))[families] + 0.3 * random.normal(size=(len(families), 128))
    found = variants(numbered(map(str, families)), method=dict(enumerate(vectors)))
    assert found.agreement.f1 == 1


def test_an_outlier_does_not_make_one_family_of_the_rest():
    vectors = np.random.default_rng(0).normal(size=(40, 128)) + 3
    vectors[:2] = 0
    assert len(variants(numbered([None] * 40), method=dict(enumerate(vectors))).alone) >= 36


def test_a_function_and_a_matrix_on_any_scale_give_the_same_groups(narrsim, tmp_path):
    corpus = numbered([None] * 30)

    def alike(a, b):
        a, b = (int(text.strip("Tale .")) for text in (a, b))
        return (a < 9 and a // 3 == b // 3) + (a * b + 2 * a) % 7 / 70

    expected = {frozenset(map(str, range(n, n + 3))) for n in (0, 3, 6)}
    assert members(variants(corpus, method=alike)) == expected
    ids, texts = corpus.column("id"), corpus.column("text")
    table = pd.DataFrame([[1000 * alike(a, b) - 5000 for b in texts] for a in texts], ids, ids)
    table.rename_axis("id").to_csv(tmp_path / "mine.csv")
    data.export(corpus, tmp_path / "made.csv")
    _, out, _ = narrsim("variants", tmp_path / "made.csv", "--scores", tmp_path / "mine.csv", "--json")
    assert {frozenset(group["members"]) for group in json.loads(out)["groups"]} == expected
    with pytest.raises(NarrsimError, match="“29”"):
        variants(corpus, method=table.iloc[:-1, :-1])


def test_agreement_equals_scikit_learns_and_names_the_misfiled_story():
    families, numbers = list("aaabbbcc"), [0, 0, 0, 0, 1, 1, 2, 3]
    found = agreement(numbered([*families, None]), [["0", "1", "2", "3"], ["4", "5", "8"]])
    (_, wrong), (missed, right) = pair_confusion_matrix(families, numbers)
    assert (found.precision, found.recall) == (right / (right + wrong), right / (right + missed))
    assert [(one.id, one.family, one.suggested) for one in found.suspects] == [
        ("3", "b", "a"),
        ("8", None, "b"),
    ]


def test_a_group_is_split_rejected_and_reopened_in_the_corpus(home):
    data.copy(numbered([None] * 6), "mine")
    group = Group(list("01234"), 0.9, [0.9] * 5, [], [], [], [])

    def review():
        return Review(load("mine"))

    edits.set_cells("mine", review().accept(["0", "1"], ["2", "3", "4"], "Fox"))
    assert (review().undecided(group), review().sure([group])) == (["2", "3", "4"], [])
    edits.set_cells("mine", review().reject(["2", "3", "4"]))
    assert (review().status(group), load("mine").families) == ("split", {"Fox": 2})
    edits.set_cells("mine", review().reopen(group.members))
    assert [(story.family, story.meta) for story in load("mine").stories] == [(None, {})] * 6
    edits.set_families("mine", {"5": "tale 0"})
    edits.set_cells("mine", review().accept_sure([group]))
    assert (review().status(group), load("mine").families) == ("accepted", {"Tale 0 (2)": 5, "tale 0": 1})


def test_appending_five_stories_to_a_thousand_encodes_only_those(home, monkeypatch):
    encoded = []

    def encode(self, texts):
        encoded.extend(texts)
        return np.array([np.random.default_rng(list(text.encode())).normal(size=384) for text in texts])

    monkeypatch.setattr(QuantisedMiniLM, "encode", encode)
    tales = [Story(str(n), "", f"A fox steals {n} hens.") for n in range(1005)]
    data.copy(Corpus("tales", tuple(replace(tale, title=tale.id) for tale in tales[:1000])), "tales")
    variants("tales")
    assert len(set(encoded)) == 1000
    encoded.clear()
    data.append("tales", pd.DataFrame([{"id": tale.id, "text": tale.text} for tale in tales[1000:]]))
    variants("tales")
    assert set(encoded) == {text for tale in tales[1000:] for text in Document.of(tale).view("all").passages}
