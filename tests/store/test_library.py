import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from narrsim_core.errors import InputError, StorageError
from narrsim_core.store import cache, library
from narrsim_core.stories import Annotation, Corpus, Story, Tokens, Triple

pytestmark = pytest.mark.usefixtures("home")
TOKENS = Tokens([0], [3], ["0"], ["zoë"], ["NNP"], ["PERSON"], [""])
ZOE = Story("007", "NA", "Zoë", "1", annotation=Annotation("abc", lambda: TOKENS))
FOX = Story("2", "Fox", "A fox.")
CORPUS = Corpus("tales", (ZOE, FOX), ("007",), {"007": "2"}, "Mine.")
TRIPLES = (None, Triple(FOX, FOX, FOX, False))
OTHER = Corpus("other", (FOX,))

# What format 1 put on users' disks. Later formats must go on reading it.
FOX_1 = '{"id": "2", "title": "Fox", "family": null, "text": "A fox."}'
FORMAT_1 = {
    "about.json": '{"format": 1, "triples": 1, "stories": 2, "families": 1, "note": "Mine."}',
    "corpus.json": '{"stories": [{"id": "007", "title": "NA", "family": "1", "text": "Zo\\u00eb", '
    f'"annotation": "abc"}}, {FOX_1}], "queries": ["007"], "predictions": {{"007": "2"}}}}',
    "tokens/0.json": '{"starts": [0], "ends": [3], "sentences": ["0"], "lemmas": ["zo\\u00eb"], '
    '"tags": ["NNP"], "entities": ["PERSON"], "animacy": [""]}',
    "triples.json": f'[null, {{"anchor": {FOX_1}, "a": {FOX_1}, "b": {FOX_1}, "a_is_closer": false}}]',
}


def put(members):
    library.folder().mkdir(parents=True)
    with zipfile.ZipFile(library.folder() / "tales.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("store", [lambda: library.save("tales", CORPUS, TRIPLES), lambda: put(FORMAT_1)])
def test_a_dataset_comes_back_whole_after_the_cache_is_cleared(store):
    store()
    cache.clear()
    corpus = library.load_corpus("tales")
    assert (corpus.digest, corpus.note) == (CORPUS.digest, "Mine.")
    assert corpus.stories[0].annotation.read() == TOKENS
    assert library.load_triples("tales") == TRIPLES
    assert library.saved() == [library.Saved("tales", 2, 1, 1, "Mine.")]


@pytest.mark.parametrize(
    ("members", "message"), [({"about.json": '{"format": 3}'}, "newer narrsim"), ({"x": ""}, "damaged")]
)
def test_a_newer_or_damaged_dataset_is_refused_and_can_be_removed(members, message):
    put(members)
    with pytest.raises(StorageError, match=message):
        library.load_corpus("tales")
    assert message in library.saved()[0].problem
    library.remove("tales")
    assert not library.saved()


def test_only_one_of_several_writers_gets_a_name():
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(library.save, name, CORPUS) for name in ("tales", "tales", "Tales", "TALES")]
    assert sum(isinstance(job.exception(), InputError) for job in jobs) == 3
    (saved,) = library.saved()
    library.save(saved.name, OTHER, replace=True)
    assert library.saved()[0].stories == 1


def test_a_full_disk_harms_nothing_stored(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    library.save("tales", CORPUS)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        library.save("tales", OTHER, replace=True)
    assert library.load_corpus("tales").digest == CORPUS.digest


@pytest.mark.parametrize("name", ["", "..", "../x", "a/b", "a\\b", "/x", ".x", "x\n", "con", "x" * 61])
def test_a_name_cannot_leave_the_folder(name):
    for action in (lambda: library.save(name, CORPUS), lambda: library.remove(name)):
        with pytest.raises(InputError):
            action()


def test_format_1_becomes_format_2_at_its_first_change_and_loses_nothing():
    def add_fox(corpus):
        return replace(corpus, stories=(replace(FOX, id="3", names=("Fox",)), *corpus.stories)), "Added"

    put(FORMAT_1)
    library.change("tales", add_fox)
    with zipfile.ZipFile(library.file("tales")) as archive:
        assert json.loads(archive.read("about.json"))["format"] == 2
    corpus = library.load_corpus("tales")
    assert (corpus.stories[0].names, corpus.stories[1:]) == (("Fox",), CORPUS.stories)
    assert (corpus.queries, corpus.predictions, corpus.note) == (("007",), {"007": "2"}, "Mine.")
    assert corpus.story("007").annotation.read() == TOKENS
    assert library.load_triples("tales") == TRIPLES
    library.undo("tales")
    assert library.load_corpus("tales").digest == CORPUS.digest
    assert library.load_corpus("tales").story("007").annotation.read() == TOKENS
