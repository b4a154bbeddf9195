import resource
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from narrsim_core.datasets import catalog
from narrsim_core.encoders.base import Encoder
from narrsim_core.encoders.vectors import embed
from narrsim_core.errors import StorageError
from narrsim_core.index.space import Space
from narrsim_core.lens.checkpoint import open_checkpoint, save_checkpoint
from narrsim_core.progress import Cancelled, listening
from narrsim_core.store import cache, library
from narrsim_core.store.cache import Cache
from narrsim_core.tasks.study.run import run_study

pytestmark = pytest.mark.usefixtures("home")

# Each script stops inside a write, says so, and waits to be killed.
STALLED = """
import os, sys, pathlib
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.lens.checkpoint import open_checkpoint, save_checkpoint
from narrsim_core.store import library
from narrsim_core.store.cache import Cache
from narrsim_core.stories import Corpus

def stall(*_):
    print("writing", flush=True)
    sys.stdin.read()

def half(db):
    db.execute("UPDATE entries SET value = zeroblob(5000000)")
    stall()

os.fsync = pathlib.Path.replace = stall
default = open_checkpoint("default")
"""
WRITES = [
    "Cache('rankings')._use(half)",
    "library.save('mine', Corpus('mine', demo_corpus().stories[:2]), (), replace=True)",
    "save_checkpoint('mine', default.card.changed(data='other'), default.weights)",
]


def study(corpus):
    return run_study(Space(corpus), "hybrid").to_dict()


@pytest.mark.parametrize("write", WRITES)
def test_a_kill_in_mid_write_loses_nothing(demo, write):
    default, expected = open_checkpoint("default"), study(demo.corpus)
    library.save("mine", demo.corpus, ())
    save_checkpoint("mine", default.card, default.weights)
    command = [sys.executable, "-c", STALLED + write]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
        assert writer.stdout.readline() == "writing\n"
        writer.kill()
    assert study(demo.corpus) == expected
    assert catalog.corpus_names() == ["demo", "mine"]
    assert catalog.open_corpus("mine").stories == demo.corpus.stories
    assert open_checkpoint("mine").card == default.card


def test_two_processes_fill_one_cache_at_once(python):
    script = """
import sys, narrsim_core as narrsim
from narrsim_core.store.cache import Cache
for n in range(100):
    Cache("shared").put_many({f"{sys.argv[1]}{n}": bytes([n]) * 20000})
print(narrsim.study().to_dict())"""
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(python, [script] * 2, "ab")
    assert first == second == python(script, "c")
    expected = {f"{writer}{n}": bytes([n]) * 20000 for writer in "ab" for n in range(100)}
    assert Cache("shared").get_many(list(expected)) == expected


@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.97])
def test_cache_files_that_were_cut_short_are_rebuilt(demo, home, kept):
    expected = study(demo.corpus)
    for file in (home / "derived").iterdir():
        file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert study(demo.corpus) == expected


def test_a_value_that_changed_on_disk_is_a_miss():
    store = Cache("kind")
    assert store.json("answer", lambda: 42) == store.json("answer", lambda: 0) == 42
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE entries SET value = CAST('41' AS BLOB)")
    assert store.json("answer", lambda: 43) == 43


def test_a_full_disk_gets_a_message_and_harms_nothing():
    store, limits = Cache("kind"), resource.getrlimit(resource.RLIMIT_FSIZE)
    store.put_many({"old": b"kept"})
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(StorageError, match="Nothing stored was harmed"):
            store.put_many({"old": b"lost", "new": bytes(200_000)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert store.get_many(["old", "new"]) == {"old": b"kept"}


def test_a_read_only_cache_is_read_and_a_write_gets_a_message(monkeypatch):
    store, connect = Cache("kind"), sqlite3.connect
    store.put_many({"old": b"kept"})
    monkeypatch.setattr(sqlite3, "connect", lambda path, **_: connect(f"{path.as_uri()}?mode=ro", uri=True))
    with pytest.raises(StorageError, match=r"readonly.*NARRSIM_HOME"):
        store.put_many({"new": b"lost"})
    assert store.get_many(["old", "new"]) == {"old": b"kept"}


def test_clearing_frees_what_is_reported():
    Cache("kind").put_many({"name": bytes(50_000)})
    assert sum(cache.sizes().values()) == cache.clear() > 50_000
    assert cache.sizes() == {}


def test_encoding_resumes_without_repeating_finished_batches():
    class Counting(Encoder):
        name = backend = identity = "counting"
        batch = 2

        def encode(self, texts):
            seen.extend(texts)
            return np.array([[len(text)] for text in texts])

    def stop(step):
        if len(seen) == 4:
            raise Cancelled

    seen, texts = [], ["a" * size for size in range(1, 8)]
    with listening(stop), pytest.raises(Cancelled):
        embed(Counting(), texts, keep=True)
    assert embed(Counting(), texts, keep=True).ravel().tolist() == list(range(1, 8))
    assert seen == texts
