import hashlib
import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import narrsim_core
from narrsim_core.errors import BackendError
from narrsim_core.progress import listening
from narrsim_core.stories import Story
from narrsim_core.text import model, parser
from narrsim_core.text.document import Document, read_all

TEXT = "Ines carries the post over the pass. She meets a shepherd, and he warns her of the snow. "


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A machine with no parser and no micromamba, and the wheel's file on a loopback server."""
    wheel = tmp_path / "served" / model.NAME / model.WHEEL
    wheel.parent.mkdir(parents=True)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(f"{model.PACKAGE}/{model.NAME}/config.cfg", "#" * 600_000)
    wheel.write_bytes(content.getvalue())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("NARRSIM_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("PATH", "")
        monkeypatch.delenv("NARRSIM_PARSER", raising=False)
        monkeypatch.setattr(model, "_installed", lambda: None)
        monkeypatch.setattr(model, "_kept", lambda: tmp_path / "kept" / model.NAME)
        monkeypatch.setattr(model, "load", model.load.__wrapped__)
        monkeypatch.setattr(model, "SHA256", hashlib.sha256(content.getvalue()).hexdigest())
        yield wheel
        server.shutdown()


def test_the_parser_is_downloaded_once_with_progress(mirror):
    with listening((steps := []).append):
        folder = model.fetch()
    assert (folder / "config.cfg").stat().st_size == 600_000
    assert 0 < steps[1].done < steps[-1].done == steps[-1].total
    mirror.unlink()
    assert model.fetch() == folder


def test_a_download_that_fails_its_checksum_is_not_kept(mirror):
    mirror.write_bytes(mirror.read_bytes()[:-1])
    with pytest.raises(BackendError, match="does not match its checksum"):
        model.fetch()
    assert model.find() is None


def test_a_damaged_parser_says_what_to_delete(mirror):
    with pytest.raises(BackendError, match=r"kept.*is damaged\. Delete that folder"):
        model.load()


def test_without_the_parser_words_are_still_compared(mirror, home, narrsim, tmp_path):
    mirror.unlink()
    (story := tmp_path / "a.txt").write_text(TEXT)
    code, _, message = narrsim("read", story)
    assert code == 2
    assert f"{model.WHEEL} to this machine and install it with pip" in " ".join(message.split())
    assert narrsim("mask", story)[1].startswith("character carries the post")
    assert narrsim("compare", story, story, "--methods", "tfidf")[0] == 0
    assert narrsim("search", story, "--method", "lemma:all")[0] == 0


def test_a_folder_that_holds_no_parser_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("NARRSIM_PARSER", str(tmp_path))
    with pytest.raises(BackendError, match="NARRSIM_PARSER names"):
        model.fetch()


@pytest.fixture
def batches(monkeypatch, home):
    """The number of tokens in each batch that is parsed."""
    sizes, run = [], parser._run
    monkeypatch.setattr(parser, "_run", lambda pieces: sizes.append(sum(map(len, pieces))) or run(pieces))
    return sizes


def test_a_study_by_words_parses_nothing(batches):
    narrsim_core.study("demo", methods="tfidf,tfidf:all,lemma:all", split="all", bootstrap=100)
    assert batches == []


@pytest.mark.parametrize(("private", "parses"), [(False, 1), (True, 2)])
def test_stories_are_parsed_together_and_kept_unless_private(batches, private, parses):
    casts = []
    for _ in range(2):
        documents = [Document.of(Story("", "", TEXT * count, private=private)) for count in (1, 2, 3)]
        read_all(documents)
        casts.append([document.cast for document in documents])
    assert len(batches) == parses
    assert casts[0] == casts[1]


def test_a_long_story_is_parsed_in_batches_with_progress(batches):
    with listening((steps := []).append):
        assert Document.of(Story.from_text(TEXT * 450)).cast[0].name == "Ines"
    assert len(batches) > 1
    assert any(0 < step.done < step.total for step in steps)


def test_reading_imports_no_torch(python):
    script = (
        "import sys, narrsim_core; print(narrsim_core.read('Ines waits.').events[0], 'torch' in sys.modules)"
    )
    assert python(script).strip() == "Ines → waits False"
