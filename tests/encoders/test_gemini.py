"""The real google-genai client against a loopback server."""

import json
import logging
import threading
import traceback
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import gemini, get_encoder
from narrsim_core.encoders.vectors import embed
from narrsim_core.errors import BackendError
from narrsim_core.index.space import Space
from narrsim_core.settings import Settings

KEY = "not-a-real-key-1234"


def vector(text):
    return np.random.default_rng(zlib.crc32(text.encode())).integers(-9, 9, gemini.SIZE)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        requests = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["requests"]
        texts = [request["content"]["parts"][0]["text"] for request in requests]
        server.calls.append(texts)
        server.last = (self.path, self.headers["x-goog-api-key"], requests[0]["outputDimensionality"])
        act = server.script.pop(0) if server.script else server.usually
        if act == "hang":
            server.released.wait(10)
            return
        rows = [{"values": vector(text).tolist()} for text in texts]
        bodies = {
            "ok": {"embeddings": rows},
            "short": {"embeddings": rows[:-1]},
            "narrow": {"embeddings": [{"values": [1.0]} for _ in rows]},
            "empty": {},
        }
        body = json.dumps(bodies.get(act, {"error": {"code": act, "message": f"bad key {KEY}"}})).encode()
        self.send_response(200 if act in bodies else act)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def service(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.calls, server.script, server.usually, server.released = [], [], "ok", threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    monkeypatch.setattr(gemini, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(gemini, "ATTEMPTS", 3)
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


def test_texts_go_in_calls_of_100_and_come_back_as_unit_rows(service):
    texts = [f"story {number}" for number in range(130)]
    rows = get_encoder("gemini").encode(texts)
    assert [len(call) for call in service.calls] == [100, 30]
    assert service.last[0].endswith("/models/gemini-embedding-001:batchEmbedContents")
    assert service.last[1:] == (KEY, 2048)
    assert rows[129] == pytest.approx(vector(texts[129]) / np.linalg.norm(vector(texts[129])), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "most"), [("a long tale " * 2000, 6001), ("物語" * 2500, 2000)], ids=["en", "ja"]
)
def test_a_long_text_is_sent_whole_in_parts(service, text, most):
    assert get_encoder("gemini").encode([text, ""]).shape == (2, 2048)
    *parts, _ = service.calls[0]
    assert "".join(parts).strip() == text.strip()
    assert max(map(len, parts)) <= most


def test_rate_limits_and_outages_are_retried(service):
    service.script = [429, 503]
    assert get_encoder("gemini").encode(["one"]).shape == (1, 2048)
    assert service.calls == [["one"]] * 3


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (429, "rate limit"),
        (403, "Check the key"),
        (503, "Try again later"),
        ("hang", "did not answer"),
        ("short", "1 usable vectors for 2"),
        ("narrow", "0 usable vectors"),
        ("empty", "0 usable vectors"),
    ],
)
def test_a_failure_says_what_to_do_and_never_shows_the_key(service, monkeypatch, caplog, act, message):
    monkeypatch.setattr(gemini, "TIMEOUT_SECONDS", 0.2 if act == "hang" else 60)
    caplog.set_level(logging.WARNING)
    service.usually = act
    with pytest.raises(BackendError, match=message) as caught:
        get_encoder("gemini").encode(["one", "two"])
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_an_interrupted_batch_resumes_without_repeating_finished_calls(service, home):
    texts = [f"story {number:03}" for number in range(250)]
    service.script = ["ok", "empty"]
    with pytest.raises(BackendError):
        embed(get_encoder("gemini"), texts, keep=True)
    service.calls.clear()
    assert embed(get_encoder("gemini"), texts, keep=True).shape == (250, 2048)
    assert service.calls == [texts[100:200], texts[200:]]
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*.sqlite"))


def test_the_key_comes_from_the_environment_or_dotenv(service, monkeypatch, tmp_path):
    monkeypatch.delenv("GEMINI_API_KEY")
    encoder = get_encoder("gemini")
    assert not gemini.has_key()
    with pytest.raises(BackendError, match="GEMINI_API_KEY"):
        encoder.encode(["one"])
    assert not service.calls
    (tmp_path / ".env").write_text("GEMINI_API_KEY=from-the-file\n")
    assert gemini.has_key()
    encoder.encode(["one"])
    assert service.last[1] == "from-the-file"


def test_lens_sends_the_whole_story_under_the_mask_and_names_gemini(service):
    space, story = Space(demo_corpus(), Settings(encoder="gemini")), demo_corpus().story("hamlet-1")
    assert space.index("lens").method.vectors([story]).shape == (1, 2048)
    space.index("lens-text:all").method.vectors([story])
    [[plain], [masked]] = service.calls
    assert plain == story.text
    assert "Hamlet" not in masked
    assert "gemini-embedding-001" in space.index("lens").method.backends()["Text encoder"]
