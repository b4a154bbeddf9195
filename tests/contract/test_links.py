"""A link that the release put in the address bar opens the same page on the same things."""

import socket
import time
from itertools import chain
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"
DESIGN = "split=all&study_acts=4&seed=7"
LINKS = {
    "/": "",
    "/data": "fables",
    "/compare?corpus=fables&mask=characters&a=race-2&b=mercy-3": "",
    "/search?corpus=fables&a=mercy-3&method=lemma&names=ignore": "Mercy 1",
    f"/retrieval_study?corpus=fables&methods=pilot&metric=mrr&{DESIGN}": "12",
    f"/name_mask?corpus=fables&mask=characters&{DESIGN}": "",
    f"/cases?corpus=fables&method_a=lemma:all&method_b=tfidf&outcome=all&case=race-3&{DESIGN}": "swift deer",
    "/lens_graph?corpus=fables&view=story&a=race-2": "",
    "/lens_graph?corpus=fables&view=pair&a=race-2&b=mercy-3": "Mercy 3",
    "/lens_evaluation?corpus=fables&triples=gaps&section=Triples&who=All&triple=3": "A hare mocks",
}
BEHIND_A_TAB = [
    "/retrieval_study?corpus=fables&methods=pilot&first=orderless&second=three-act",
    "/name_mask?corpus=fables&flips=tfidf",
]


@pytest.fixture(autouse=True)
def no_ollama(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{closed.getsockname()[1]}")
        yield


def settled(app):
    """The page once its jobs have ended."""
    for _ in range(600):
        if not app.run().get("progress"):
            assert not app.exception
            return app
        time.sleep(0.2)
    raise AssertionError("The page never finished its work.")


def follow(link, state=()):
    address, app = urlsplit(link), AppTest.from_file(str(APP), default_timeout=300)
    if address.path != "/":
        app.switch_page(f"pages{address.path}.py")
    app.query_params.update(asked := dict(parse_qsl(address.query)))
    for key, value in dict(state).items():
        app.session_state[key] = value
    return settled(app), asked


def chosen(app):
    """The value of every control on the page."""
    kinds = ("selectbox", "radio", "button_group", "number_input", "text_input")
    return {str(control.value) for kind in kinds for control in app.get(kind)}


def words(app):
    return " ".join(str(element.proto) for element in app.main if hasattr(element, "proto"))


@pytest.mark.parametrize(("link", "shown"), LINKS.items(), ids=[link.partition("?")[0] for link in LINKS])
def test_a_link_sets_the_pages_controls(link, shown):
    app, asked = follow(link)
    assert app.title
    assert set(asked.values()) <= chosen(app)
    assert shown in words(app)


@pytest.mark.parametrize("link", BEHIND_A_TAB, ids=lambda link: link.partition("?")[0])
def test_a_link_sets_the_controls_behind_a_tab(link):
    app, asked = follow(link)
    tabs = [tab.label for tab in app.tabs]
    keys = [key for key, value in app.session_state.items() if isinstance(value, str) and value in tabs]
    views = (follow(link, {key: tab})[0] for key in keys for tab in reversed(tabs))
    assert any(set(asked.values()) <= chosen(view) for view in chain([app], views))
