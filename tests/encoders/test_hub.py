"""Downloads of models, against a loopback stand-in for the Hub."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants

from narrsim_core.encoders import FLOAT32, get_encoder, hub, quantised
from narrsim_core.encoders.transformer import SentenceTransformerEncoder
from narrsim_core.errors import BackendError
from narrsim_core.settings import DEFAULT_ENCODER


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        revision = self.path.split("/")[4]
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", self.server.main if revision == "main" else revision)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", "2")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


def point_at(monkeypatch, port):
    address = f"http://127.0.0.1:{port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.status, server.main = [], 200, "a" * 40
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def new_machine(server, monkeypatch, tmp_path):
    point_at(monkeypatch, server.server_port)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    return server


def test_the_pinned_revision_is_downloaded_and_is_in_the_cache_key(new_machine, monkeypatch):
    encoder, pinned = quantised.QuantisedMiniLM(), hub.REVISIONS[quantised.REPOSITORY]
    with pytest.raises(BackendError):  # The stand-in's files are no model.
        encoder.encode(["A fox."])
    assert {path.split("/")[4] for path in new_machine.paths} == {pinned}
    assert pinned in encoder.identity
    assert hub.REVISIONS[DEFAULT_ENCODER] in SentenceTransformerEncoder(DEFAULT_ENCODER).identity


def test_any_other_model_stays_at_the_revision_that_came_first(new_machine):
    assert "a" * 40 in SentenceTransformerEncoder("owner/model").identity
    new_machine.main = "b" * 40
    assert "a" * 40 in SentenceTransformerEncoder("owner/model").identity
    assert "b" * 40 in SentenceTransformerEncoder("short-name").identity
    assert new_machine.paths[-1].startswith("/sentence-transformers/short-name/")


@pytest.mark.parametrize("name", [DEFAULT_ENCODER, DEFAULT_ENCODER + FLOAT32, "owner/model"])
def test_with_no_network_the_error_comes_without_retries(new_machine, monkeypatch, name):
    waits = []
    monkeypatch.setattr("narrsim_core.encoders._loaded", {})
    monkeypatch.setattr("time.sleep", waits.append)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        point_at(monkeypatch, closed.getsockname()[1])
        with pytest.raises(BackendError, match="could not be loaded"):
            get_encoder(name).encode(["A fox."])
    assert not waits


def test_a_model_on_this_machine_loads_without_asking_the_hub(server, monkeypatch):
    first = get_encoder(DEFAULT_ENCODER + FLOAT32).encode(["A fox."])
    point_at(monkeypatch, server.server_port)
    server.status = 404
    np.testing.assert_allclose(SentenceTransformerEncoder(DEFAULT_ENCODER).encode(["A fox."]), first)
    assert not server.paths


def test_e5_gets_its_prefix():
    from sentence_transformers import SentenceTransformer

    name, text = "intfloat/e5-small-v2", "A fox flatters a crow."
    theirs = SentenceTransformer(name, revision=hub.REVISIONS[name]).encode([f"query: {text}"])
    np.testing.assert_allclose(SentenceTransformerEncoder(name).encode([text]), theirs, atol=1e-5)


def test_telemetry_is_off_before_either_library_is_imported(python, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.delenv(name, raising=False)
    script = """
import os, sys
switches = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}
sys.addaudithook(lambda event, a: event == "import" and a[0] in switches and print(os.getenv(switches[a[0]])))
from narrsim_core.encoders.quantised import QuantisedMiniLM
QuantisedMiniLM().encode(["A fox."])
"""
    assert python(script).split() == ["1", "1"]
