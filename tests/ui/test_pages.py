from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from narrsim_core.store import library
from narrsim_core.stories import Corpus, Story
from narrsim_core.ui import jobs, studies
from narrsim_core.ui.frame import PAGES

APP = str(Path(__file__).parents[2] / "app.py")


@pytest.fixture
def visit(monkeypatch):
    """Opens a page, waiting for each of its jobs. Nothing asks for an Ollama server."""
    monkeypatch.setattr(jobs, "_PATIENCE", 240)
    monkeypatch.setattr("narrsim_core.lens.ollama.status", lambda: None)

    def open_page(page, **query):
        app = AppTest.from_file(APP, default_timeout=300).switch_page(PAGES[page][0])
        app.query_params.update(query)
        return app.run()

    return open_page


def press(app, label):
    return next(button for button in app.button if button.label.startswith(label)).click().run()


def released(app):
    app.session_state["reading"] = True
    return next(box for box in app.run().multiselect if box.label == "Do not hide")


def said(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("?! …", "has no words"),
        ("A fox runs.", "is short"),
        ("狐狸跑了。", "looks Chinese"),
    ],
)
def test_an_odd_story_gets_a_caution_or_a_message(visit, text, message):
    app = visit("Compare")
    app.text_area(key="text:b").set_value(text)
    assert message in said(press(app, "Compare"))


def test_correcting_the_mask_changes_the_reading(visit):
    app = visit("Compare", a="macbeth-1", b="macbeth-3")
    assert "with the same names" in said(app)
    release = released(app)
    assert "name is shared" in said(release.set_value(release.options).run())


def test_corrections_outlast_an_edit_but_not_another_story(visit, demo):
    app = visit("Compare")
    released(app).set_value(["Ophelia"]).run()
    box = app.text_area(key="text:a")
    box.set_value(f"{box.value} Night falls.").run()
    assert released(app).value == ["Ophelia"]
    app.text_area(key="text:a").set_value(demo.corpus.story("beowulf-1").text).run()
    assert released(app).value == []


def test_a_filter_does_not_run_the_study_again(visit, monkeypatch):
    app = visit("Cases", method_a="lemma:all", method_b="lemma")
    assert "(lemma) prefers" in said(app)
    monkeypatch.setattr(studies, "run_study", None)
    assert "No query fits" in said(app.text_input(key="title filter").set_value("no such title").run())


def test_a_link_to_something_that_is_not_here_says_so(visit):
    assert "asks for “/etc” (mask for names)" in said(visit("Cases", mask="/etc"))
    assert "needs the corpus “/etc”" in said(visit("Cases", corpus="/etc"))


@pytest.mark.parametrize("count", [1, 3])
def test_every_page_copes_with_a_tiny_unlabelled_corpus(visit, count):
    name = f"tiny{count}"
    library.save(
        name, Corpus(name, tuple(Story(str(n), f"Tale {n}", f"A fox eats {n}.") for n in range(count))), ()
    )
    try:
        texts = {page: said(visit(page, corpus=name)) for page in PAGES}
    finally:
        library.remove(name)
    assert not [page for page, text in texts.items() if "The terminal has the details" in text]
    assert "demo corpus is the background" in texts["Compare"]
    assert "no family labels" in texts["Retrieval study"]


def test_a_link_to_a_missing_corpus_says_so_and_shows_no_other_pair(visit):
    text = said(visit("Compare", corpus="remakes", a="123", b="456"))
    assert "needs the corpus “remakes”" in text
    assert "same plot" not in text
