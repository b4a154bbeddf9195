import html
import re
import time
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from narrsim_core.datasets import catalog
from narrsim_core.index.space import Space
from narrsim_core.lens.checkpoint import open_checkpoint, save_checkpoint
from narrsim_core.progress import pulse
from narrsim_core.settings import Settings
from narrsim_core.store import library, paths
from narrsim_core.store.jobs import running
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.scores import score_all
from narrsim_core.tasks.study.cases import case_acts
from narrsim_core.text.document import Document
from narrsim_core.training.lens.workflows import Saved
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
    assert "names no character" in said(release.set_value(release.options).run())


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
        texts = {
            page: said(visit(page, corpus=name, **{"tab": "Scores"} if page == "Compare" else {}))
            for page in PAGES
        }
    finally:
        library.remove(name)
    assert not [page for page, text in texts.items() if "The terminal has the details" in text]
    assert "demo corpus is the background" in texts["Compare"]
    assert "no family labels" in texts["Retrieval study"]


def test_a_link_to_a_missing_corpus_says_so_and_shows_no_other_pair(visit):
    text = said(visit("Compare", corpus="remakes", a="123", b="456"))
    assert "needs the corpus “remakes”" in text
    assert "same plot" not in text


@pytest.fixture
def tales(demo):
    """Eight families, the first five from Brittany, spelt in two ways."""
    regions = ["Brétagne", "bretagne", "Brétagne"] * 5 + ["Wales"] * 9
    stories = (replace(s, meta={"region": r}) for s, r in zip(demo.corpus.stories, regions, strict=False))
    library.save("tales", corpus := Corpus("tales", tuple(stories)), ())
    yield corpus
    if "tales" in catalog.corpus_names():
        library.remove("tales")


LEXICAL = {"corpus": "tales", "methods": "own", "with": "lemma", "split": "all"}


def test_a_study_is_filtered_and_sliced_by_a_column(visit, tales):
    app = visit("Retrieval study", **LEXICAL, tab="By a column")
    [slices] = app.dataframe
    assert list(slices.value["Queries"]) == [15, 9]
    assert app.multiselect(key="where").options[:2] == ["region: Brétagne", "region: Wales"]
    app = visit("Retrieval study", **LEXICAL, where="REGION=bretagne", tab="For a paper")
    assert "Filtered to 15 of 24 stories" in said(app)
    assert "of 15 queries" in said(app)
    assert "--where REGION=bretagne" in app.code[0].value
    assert "left out: “region=Mars”" in said(visit("Retrieval study", **LEXICAL, where="region=Mars"))


def test_uploaded_vectors_join_the_study_and_its_downloads(visit, tales):
    def upload(stories):
        rows = [[s.id, *(str(int(s.family == family)) for family in tales.families)] for s in stories]
        data = "\n".join(map(",".join, [["id", *"abcdefgh"], *rows])).encode()
        return app.file_uploader[0].set_value(("oracle.csv", data, "text/csv")).run()

    app = visit("Retrieval study", **LEXICAL, tab="Each query")
    assert "no row for the corpus's ids “ali-baba-1”" in html.unescape(said(upload(tales.stories[1:])))
    assert set(upload(tales.stories).dataframe[0].value["oracle"]) == {1}
    press(press(app, "Make the TREC files"), "Score all pairs")
    assert {"TREC runs (zip)", "All pairs (CSV)"} <= {button.label for button in app.download_button}


def test_a_removed_corpus_is_not_swapped_silently(visit, tales):
    app = visit("Cases", corpus="tales")
    library.remove("tales")
    app.run()
    assert "“tales” (corpus) is no longer on this machine. “demo” is shown" in said(app.run())
    assert "no longer" not in said(press(app, "Dismiss"))


def test_a_changed_setting_stops_the_study_that_it_replaces(visit, monkeypatch):
    def endless(*_):
        while True:
            pulse()
            time.sleep(0.01)

    monkeypatch.setattr(jobs, "_PATIENCE", 0)
    monkeypatch.setattr(studies, "run_study", endless)
    app = visit("Cases", seed="1234")
    [first] = running()
    app.selectbox(key="study_acts").select("5").run()
    assert first.wait(60)
    [second] = running()
    app.switch_page(PAGES["Data"][0]).run()
    assert app.get("progress")[0].proto.text.startswith("Running the study")
    press(app, "Cancel")
    assert second.wait(60)


def test_a_run_that_keeps_epoch_0_is_no_success_and_a_reused_name_shows_the_new_run(visit, monkeypatch):
    def train(data, recipe, name, extractor):
        base = open_checkpoint("default")
        card = base.card.changed(scores={"epoch": recipe.epochs - 1})
        return Saved(save_checkpoint(name, card, base.weights), card, ({"epoch": 0, "held-out loss": 1},))

    def start(epochs):
        app.number_input[0].set_value(epochs)
        app.text_input(key="new name").set_value("twice")
        return said(press(app, "Start"))

    analyses, file = [], paths.home() / "checkpoints" / "twice.safetensors"
    monkeypatch.setattr("narrsim_core.ui.lens_training.train_checkpoint", train)
    monkeypatch.setattr("narrsim_core.tasks.lens.analysis.analyse", lambda *_: analyses.append(1))
    jobs.shared_jobs.clear()
    app = visit("LENS evaluation", section="Training")
    try:
        assert "Training did not help" in start(1)
        assert "Saved the checkpoint" not in said(app)
        assert "already a checkpoint" in start(2)
        assert "Training did not help" not in said(app)
        app.selectbox(key="checkpoint").select("twice").run()
        assert visit("LENS evaluation", **app.query_params).selectbox(key="checkpoint").value == "twice"
        file.unlink()
        assert "Saved the checkpoint" in start(2)
        before = len(analyses)
        app.run().selectbox(key="checkpoint").select("twice").run()
        assert len(analyses) == before + 1
    finally:
        file.unlink()
        jobs.shared_jobs.clear()


def test_text_is_put_back_and_the_cast_corrected_and_kept_with_a_story(visit, home):
    text = "The Post\n\nInes hides Pau. Pau thanks Ines. Roig arrests Ines."
    library.save("tales", Corpus("tales", (Story("1", "The Post", text),)), ())
    app = visit("Data", corpus="tales")

    def reopened():
        app.session_state["stored-reading"] = True
        return app.run()

    next(box for box in reopened().multiselect if box.label == "Put back").select("title")
    next(box for box in reopened().selectbox if box.label == "Is the same person as").select("Roig")
    for label in ("Merge", "Keep these corrections"):
        next(button for button in reopened().button if button.label.startswith(label)).click()
    reopened()
    saved = catalog.open_corpus("tales").story("1")
    assert saved.restored == ("title",)
    assert [one.name for one in Document.of(saved).cast][:2] == ["Roig", "Pau"]


def test_a_cases_acts_are_those_that_the_study_scored(tales):
    study = studies.run_study(Space(tales, Settings(acts=4)), ["three-act:all", "tfidf"])
    a, b = tales.stories[:2]
    grid = case_acts(study, "three-act:all", a, b)
    assert grid.matching == pytest.approx(score_all(study.space, "three-act:all").scores[0, 1])
    assert (len(grid.a), " ".join(grid.a)) == (4, a.text)
    assert case_acts(study, "tfidf", a, b) is None


def test_gemini_is_asked_for_only_by_methods_that_need_it(visit, home, tales, monkeypatch):
    sent = []
    monkeypatch.setenv("GEMINI_API_KEY", "made-up")
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", "http://127.0.0.1:1")
    monkeypatch.setattr(
        "narrsim_core.encoders.gemini._send",
        lambda texts, key: sent.extend(texts) or [[len(text), 1, text.count("e")] for text in texts],
    )
    app = visit("Cases", corpus="tales").selectbox(key="encoder").select("gemini").run()
    assert "waits for you" not in said(app)
    assert "At most 24 texts go to" in said(app.selectbox(key="method_a").select("embedding").run())
    assert not sent
    assert "(embedding) gets" in said(press(app, "Send up to 24 texts to Gemini"))
    assert sent


def test_a_term_leads_to_its_meaning_in_the_glossary(visit):
    [(term, meaning), *_] = re.findall(r'\]\(glossary\?term=(\w+) "(.*?)"\)', visit("Cases").caption[0].value)
    assert term == "relative"
    assert meaning in (Path(APP).parent / "docs/glossary.md").read_text("utf-8")
    assert meaning in html.unescape(said(visit("Glossary", term=term)))


def test_a_family_that_is_only_a_number_is_shown_with_a_title(visit, demo, home):
    stories = (replace(story, family=str(n // 3)) for n, story in enumerate(demo.corpus.stories[:6]))
    library.save("tales", Corpus("tales", tuple(stories)), ())
    app = visit("Search", corpus="tales", a="beowulf-2", method="tfidf")
    assert "Filed under “Beowulf (family 1)”" in said(app)
    assert "family: Beowulf (family 1)" in app.multiselect(key="where").options
