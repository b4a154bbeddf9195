"""The real client against a scripted loopback server, and against a real Ollama with a small model."""

import os
import select
import shutil
import socket
import subprocess
import time

import pytest

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import get_encoder, remote
from narrsim_core.errors import BackendError
from narrsim_core.lens import ollama, ollama_server
from narrsim_core.lens.extraction import get_extractor
from narrsim_core.lens.services import destinations
from narrsim_core.progress import Cancelled, listening
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.tasks.lens.story import inspect_story

TALE = "A thief steals a crown. The guards catch him. He is sent to jail."
MODELFILE = '''FROM {folder}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


def graphs(*stories, name="ollama", mask="none"):
    return get_extractor(name, get_encoder(), mask).graphs(stories)


def test_a_bad_reply_is_retried_once_and_nodes_point_to_sentences(scripted):
    scripted.script = ["bare"]
    [graph] = graphs(Story.from_text(TALE))
    first, second = scripted.chats
    assert (first["model"], first["think"], first["options"]["temperature"]) == ("gpt-oss:20b", "low", 0)
    assert "actions" in first["format"]["required"]
    assert first["messages"] != second["messages"]
    assert [graph.nodes[p].sentences for p in graph.places("action") + graph.places("outcome")] == [
        (0,),
        (1,),
        (2,),
    ]


@pytest.mark.parametrize(
    ("script", "message"),
    [(["length", "length"], "cut off"), (["bare", "bare"], "schema"), (["hang"], "did not answer")],
)
def test_a_failure_is_a_message(scripted, monkeypatch, script, message):
    monkeypatch.setattr(ollama, "TIMEOUT_SECONDS", 0.3 if script == ["hang"] else 60)
    scripted.script = list(script)
    with pytest.raises(BackendError, match=message):
        graphs(Story.from_text(TALE))
    assert len(scripted.chats) == len(script)


def test_a_long_story_goes_whole_in_parts_and_resumes(scripted):
    story = Story("long", "Long", " ".join([demo_corpus().story("hamlet-1").text, TALE] * 3))
    scripted.script = ["ok", "bare", "bare"]
    with pytest.raises(BackendError):
        graphs(story)
    [graph] = graphs(story)
    first, _, _, *rest, overview = (chat["messages"][1]["content"] for chat in scripted.chats)
    assert " ".join([first, *rest]) == story.text
    assert overview == " ".join(["A theft"] * (1 + len(rest)))
    assert all(chat["options"]["num_ctx"] <= 2048 for chat in scripted.chats)
    assert len(graph.places("action")) == 2 * (1 + len(rest))
    assert f"{1 + len(rest)} parts" in graph.note


def test_finished_stories_are_not_asked_for_again_until_the_model_changes(scripted):
    stories = [Story(str(n), "", f"{TALE} He serves {n} years.") for n in range(3)]
    graphs(*stories[:2])
    graphs(*stories)
    assert len(scripted.chats) == 3
    scripted.digest += "new"
    graphs(stories[0])
    assert len(scripted.chats) == 4


def test_a_pasted_story_is_masked_on_request_and_stays_off_the_disk(scripted, home):
    story = Story.from_text("The thief Odo steals a crown.")
    assert graphs(story, mask="all") == graphs(story, mask="all")
    assert [chat["messages"][1]["content"] for chat in scripted.chats] == [
        "The thief character steals a crown."
    ]
    assert not list(home.rglob("*.sqlite"))


def test_a_stopped_server_is_a_message(scripted):
    assert ollama.status() == ["gpt-oss:20b"]
    scripted.shutdown()
    scripted.server_close()
    assert ollama.status() is None
    with pytest.raises(BackendError, match="ollama serve"):
        graphs(Story.from_text(TALE))


def test_every_call_has_one_context_size_and_forbids_cutting(scripted):
    scripted.context = 131_072
    graphs(Story.from_text(TALE), Story.from_text(" ".join([TALE] * 300)))
    sent = [(chat["options"]["num_ctx"], chat["truncate"], chat["shift"]) for chat in scripted.chats]
    assert sent == [(16_384, False, False)] * 2


def test_a_models_name_may_have_any_case(scripted):
    graphs(Story.from_text(TALE), name="ollama:GPT-OSS:20B")
    assert scripted.chats[0]["think"] == "low"
    scripted.entry = {"model": "Small:latest"}
    assert graphs(Story.from_text(TALE), name="ollama:small")


@pytest.mark.parametrize(
    ("name", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5"), ("ALL_PROXY", "socks")]
)
def test_a_proxy_gets_no_local_traffic_and_breaks_nothing(scripted, python, name, scheme):
    script = "from narrsim_core.lens.ollama import status; print(status())"
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"{scheme}://127.0.0.1:{proxy.getsockname()[1]}"
        found = python(script, **{name: address, name.lower(): address}, NO_PROXY="", no_proxy="")
        assert not select.select([proxy], [], [], 0)[0]
    assert found == "['gpt-oss:20b']\n"


@pytest.mark.parametrize(
    ("entry", "place"),
    [
        ({"model": "big:120b-cloud"}, "ollama.com"),
        ({"model": "big:Cloud"}, "ollama.com"),
        ({"model": "mine:latest", "remote_host": "https://models.example:443"}, "models.example"),
        ({"model": "word-cloud:latest"}, None),
    ],
)
def test_a_cloud_model_is_an_outside_service(scripted, caplog, entry, place):
    remote._warn.cache_clear()
    scripted.entry, name = entry, f"ollama:{entry['model']}"
    [found] = destinations(Settings(extractor=name))
    assert not scripted.chats
    assert found.outside == bool(place)
    assert found.notice(848).startswith(f"848 texts go to {place or 'the Ollama server on this machine'}")
    graphs(Story.from_text(TALE), name=name)
    assert (found.notice() in caplog.text) == bool(place)


@pytest.mark.parametrize(
    ("host", "url", "outside"),
    [
        ("", "http://127.0.0.1:11434", False),
        (":80", "http://127.0.0.1:80", False),
        ("0.0.0.0", "http://0.0.0.0:11434", False),
        ("LocalHost/", "http://localhost:11434", False),
        ("[::1]:5", "http://[::1]:5", False),
        ("gpu.example", "http://gpu.example:11434", True),
        ("https://me:secret@gpu.example/llm/", "https://me:secret@gpu.example/llm", True),
    ],
)
def test_the_host_is_read_as_ollama_reads_it(monkeypatch, host, url, outside):
    monkeypatch.setenv("OLLAMA_HOST", host)
    found = ollama_server.destination("small", installed=[])  # With the list given, nothing is contacted.
    assert (ollama_server.address(), found.outside) == (url, outside)
    assert found.place.endswith("at gpu.example" if outside else "on this machine")


def test_cancel_hangs_up_on_the_server_and_keeps_the_progress_shown(scripted):
    scripted.script, steps = ["ok", "hang"], []

    def cancel_in_the_second_call(step):
        steps.append(step)
        if len(scripted.chats) == 2:
            raise Cancelled

    with listening(cancel_in_the_second_call), pytest.raises(Cancelled):
        graphs(*(Story.from_text(f"{TALE} He serves {n} years.") for n in range(3)))
    assert scripted.hung_up.wait(5)
    assert len(scripted.chats) == 2
    assert (steps[-1].label, steps[-1].done, steps[-1].total) == ("Extracting graphs", 1, 3)


@pytest.fixture
def real(missing, monkeypatch, tmp_path):
    from huggingface_hub import snapshot_download

    if not (program := shutil.which("ollama")):
        missing("Ollama is needed: put it on PATH")
    folder = tmp_path / "model"
    patterns = ["*.safetensors", "config.json", "tokenizer*.json", "special_tokens_map.json"]
    shutil.copytree(snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=patterns), folder)
    (tmp_path / "Modelfile").write_text(MODELFILE.format(folder=folder))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{probe.getsockname()[1]}")
    env = os.environ | {
        "HOME": str(tmp_path),
        "OLLAMA_MODELS": str(tmp_path / "store"),
        "OLLAMA_NO_CLOUD": "1",
    }
    with subprocess.Popen([program, "serve"], env=env) as server:
        try:
            for _ in range(600):
                if ollama.status() is not None:
                    break
                time.sleep(0.1)
            subprocess.run(
                [program, "create", "small"], cwd=tmp_path, env=env, check=True, capture_output=True
            )
            yield
        finally:
            server.terminate()
    shutil.rmtree(tmp_path)


def test_extraction_on_a_real_server(real):
    assert ollama.status() == ["small:latest"]
    seen = inspect_story(Story.from_text(TALE), Settings(extractor="ollama:small"))
    assert {node.kind for node in seen.graph.nodes} == {"narrative", "theme", "action", "outcome"}
    assert all(source in TALE for source in seen.sources)
    assert seen.backends["Extractor"] == "ollama:small"
    assert "local extractor" in seen.warnings[0]
    assert graphs(Story.from_text(TALE), name="ollama:SMALL")
    with pytest.raises(BackendError, match="ollama pull gpt-oss:20b"):
        graphs(Story.from_text(TALE))
