import hashlib
import json
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from narrsim_core import progress
from narrsim_core.datasets import catalog, fetch, remakes
from narrsim_core.errors import BackendError


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, home, monkeypatch, written, remake_files, tell_me_again_zip):
    """A folder of all three datasets, served on loopback."""
    served = tmp_path / "served"
    written(served / remakes.FOLDER, remake_files)
    written(served, {"tell-me-again/tell_me_again_v1.zip": tell_me_again_zip})
    triple = json.dumps({"anchor_text": "x", "text_a": "a", "text_b": "b", "text_a_is_closer": True})
    written(served / "semeval", {remote.file: triple for remote in fetch.DOWNLOADS["semeval"].remotes()})
    sums = {name: hashlib.sha256((served / remakes.FOLDER / name).read_bytes()) for name in remake_files}
    (tmp_path / "sums").write_text("".join(f"{sha.hexdigest()}  {name}\n" for name, sha in sums.items()))
    monkeypatch.setattr(fetch, "CHECKSUMS", tmp_path / "sums")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("NARRSIM_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        server.shutdown()


def test_each_download_can_be_fetched_used_and_removed(mirror):
    steps = []
    with progress.listening(steps.append):
        for name in fetch.DOWNLOADS:
            fetch.fetch(name)
    assert any(0 < step.done < step.total for step in steps if "Remake" in step.label)
    assert catalog.open_corpus("remakes").annotated
    assert [len(catalog.open_triples(name)) for name in catalog.triple_set_names()[1:]] == [1, 1, 1, 80, 80]
    for name in ("remakes", "semeval-test", "tell-me-again"):
        catalog.remove(name)
    assert [dataset.name for dataset in catalog.datasets()] == ["demo"]


@pytest.mark.parametrize(
    ("name", "file", "content", "message"),
    [
        ("remakes", f"{remakes.FOLDER}/{remakes.QUERIES}", "changed", "does not match its checksum"),
        ("remakes", f"{remakes.FOLDER}/{remakes.QUERIES}", None, "404"),
        ("semeval", "semeval/sample_track_a.jsonl", "<html>Sign in</html>", "not the dataset"),
        ("tell-me-again", "tell-me-again/tell_me_again_v1.zip", "PK", "not the dataset"),
    ],
)
def test_a_bad_download_leaves_nothing(mirror, home, name, file, content, message):
    (mirror / file).unlink()
    if content:
        (mirror / file).write_text(content)
    with pytest.raises(BackendError, match=message):
        fetch.fetch(name)
    assert not list((home / "datasets").iterdir())


@pytest.mark.parametrize("name", ["remakes", "tell-me-again"])
def test_cancelling_leaves_nothing(mirror, home, name):
    def cancel(step):
        if step.done:
            raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        fetch.fetch(name)
    assert not list((home / "datasets").iterdir())


def test_offline_the_message_says_how_to_supply_the_files(mirror, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NARRSIM_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(BackendError, match=r"could not be reached.*NARRSIM_DATA"):
            fetch.fetch("remakes")


def test_the_shipped_checksums_are_those_of_the_real_files(data):
    folder = data / remakes.FOLDER
    remotes = fetch.DOWNLOADS["remakes"].remotes()
    assert len(remotes) == 577 + 4
    for remote in remotes:
        assert hashlib.sha256((folder / remote.file).read_bytes()).hexdigest() == remote.sha256
