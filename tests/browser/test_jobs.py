"""A job is seen on every page, and nothing goes to a service unasked."""

import queue
import threading
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.stand_ins import Ollama


class SlowOllama(Ollama):
    """Never finishes a chat, and notes when one begins and when its caller hangs up."""

    def do_GET(self):
        self.reply({"models": [{"model": "gpt-oss:20b", "digest": "slow"}]})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/show":
            return self.reply({"model_info": {"x.context_length": 8192}})
        self.server.events.put("chat")
        self.rfile.read(1)
        return self.server.events.put("hung up")


@pytest.fixture
def ollama(server):
    port = int(server.env["OLLAMA_HOST"].partition(":")[2])
    with ThreadingHTTPServer(("127.0.0.1", port), SlowOllama) as slow:
        slow.events = queue.Queue()
        threading.Thread(target=slow.serve_forever, args=(0.02,), daemon=True).start()
        yield slow.events
        slow.shutdown()


def press(tab, name, role="button"):
    """A click that does not wait for the jobs to end."""
    tab.page.get_by_role(role, name=name).first.click()


def test_stories_go_to_ollama_only_between_a_click_and_a_change_of_mind(server, tab, ollama):
    assert "A link cannot choose that" in tab.open(f"{server.url}/lens_evaluation?extractor=ollama")
    tab.page.get_by_text("Story graphs (LENS)").click()
    asked = tab.select("Graphs are made by", "ollama")
    assert "At most 78 texts go to the Ollama server on this machine" in asked
    assert ollama.empty()

    press(tab, "Send up to 78 texts to Ollama")
    assert ollama.get(timeout=60) == "chat"
    press(tab, "Cancel")
    assert ollama.get(timeout=60) == "hung up"
    assert "waits for you" in tab.click("Start again")
    assert ollama.empty()

    press(tab, "Send up to 78 texts to Ollama")
    assert ollama.get(timeout=60) == "chat"
    press(tab, "Data", "link")
    expect(tab.page.locator(".st-key-jobs")).to_contain_text("LENS evaluation", timeout=60_000)
    tab.page.get_by_text("Story graphs (LENS)").click()
    tab.select("Graphs are made by", "local")
    assert ollama.get(timeout=60) == "hung up"
    assert ollama.empty()


def test_training_is_found_again_from_another_page_and_restarts_as_it_began(server, tab):
    page = tab.page
    tab.open(f"{server.url}/lens_evaluation?section=Training")
    tab.select("Preset", "(published)")
    press(tab, "Start")
    page.get_by_text("held-out loss").first.wait_for()
    page.goto(f"{server.url}/data")
    expect(page.locator(".st-key-jobs")).to_contain_text("Training “my-lens-1”", timeout=60_000)
    press(tab, "Show", "link")
    page.get_by_text("held-out loss").first.wait_for()
    assert "No checkpoint was saved" in tab.click("Cancel")

    tab.page.get_by_text("Adapt to its own answers").click()
    tab.settle()
    press(tab, "Start again")
    page.get_by_text("held-out loss").first.wait_for()
    press(tab, "Data", "link")
    page.locator(".st-key-jobs").get_by_role("button", name="Cancel").click()
    tab.settle()
    assert "cancelled" in tab.go("LENS evaluation")
