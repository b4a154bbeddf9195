"""Scripted loopback servers: `scripted` stands in for Ollama, and `service` for Gemini."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from narrsim_core.encoders import gemini

GOOD = {"summary": "A theft", "plot_type": "crime", "themes": ["greed"], "outcomes": ["He is jailed"]}
KEY = "not-a-real-key-1234"
REFUSALS = {
    "bad key": (400, {"status": "INVALID_ARGUMENT", "details": [{"reason": "API_KEY_INVALID"}]}),
    "bad request": (400, {"status": "INVALID_ARGUMENT"}),
    "region": (400, {"status": "FAILED_PRECONDITION"}),
    "daily": (429, {"details": [{"violations": [{"quotaId": "EmbedContentRequestsPerDay-FreeTier"}]}]}),
}


def vector(text):
    return np.random.default_rng(zlib.crc32(text.encode())).integers(-9, 9, gemini.SIZE)


class Gemini(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        requests = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["requests"]
        texts = [request["content"]["parts"][0]["text"] for request in requests]
        server.calls.append(texts)
        server.last = (self.path, self.headers["x-goog-api-key"], requests[0]["outputDimensionality"])
        act = server.script.pop(0) if server.script else server.usually
        act = act(texts) if callable(act) else act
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
        code, facts = (200, {}) if act in bodies else REFUSALS.get(act, (act, {}))
        body = json.dumps(
            bodies.get(act, {"error": {"code": code, "message": f"bad key {KEY}", **facts}})
        ).encode()
        self.send_response(code)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Gemini)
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


class Ollama(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply({"models": [{"model": "gpt-oss:20b", "digest": self.server.digest, **self.server.entry}]})

    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            return self.reply(
                {"model_info": {"x.context_length": server.context}, "capabilities": ["thinking"]}
            )
        server.chats.append(request)
        act = server.script.pop(0) if server.script else "ok"
        if act == "hang":
            self.connection.settimeout(10)
            return self.rfile.read(1) or server.hung_up.set()
        actions = ["A thief steals", f"The guards catch him in call {len(server.chats)}"]
        content = {
            "ok": json.dumps(GOOD | {"actions": actions}),
            "length": '{"summ',
            "bare": json.dumps(GOOD),
        }
        return self.reply({"message": {"role": "assistant", "content": content[act]}, "done_reason": act})

    def reply(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Ollama)
    server.chats, server.script, server.hung_up, server.digest = [], [], threading.Event(), str(tmp_path)
    server.entry, server.context = {}, 2048
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
    yield server
    server.shutdown()
    server.server_close()
