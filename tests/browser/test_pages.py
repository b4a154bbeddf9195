import csv
import zipfile
from pathlib import Path

import pytest

from narrsim_core.ui.frame import PAGES

HOSTILE = (
    '<img src=http://127.0.0.2:9/a onerror="top.hacked=1"><b>b</b> ![](http://127.0.0.2:9/b) $x_1$ **c**'
)


def write_rows(file, rows, encoding="utf-8", **dialect):
    with file.open("w", newline="", encoding=encoding) as out:
        csv.writer(out, **dialect).writerows(rows)
    return file


def test_two_pasted_stories_are_read_kept_and_shown_to_nobody_else(server, tab, demo, chromium):
    a, b = (demo.corpus.story(name).text + " Zanzibar sleeps." for name in ("macbeth-1", "macbeth-3"))
    tab.open(f"{server.url}/compare")
    tab.paste("Story A", a)
    tab.paste("Story B", b)
    shown = tab.click("Compare")
    assert "The same plot, with the same names." in shown
    assert "Macbeth and Macbeth" in shown
    left, right = tab.page.locator(".kept").first.locator(".episode").all()
    assert left.locator("[dir]").inner_text() in a
    assert right.locator("[dir]").inner_text() in b
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    unlit = right.evaluate("box => getComputedStyle(box).backgroundColor")
    left.focus()
    assert right.evaluate("box => getComputedStyle(box).backgroundColor") != unlit
    assert "Zanzibar sleeps." in tab.download("Download the report").read_text()
    assert "The nearest story is “Macbeth”" in tab.go("Search")
    tab.go("Compare")
    assert tab.page.get_by_role("textbox", name="Story B").input_value() == b
    with chromium.new_context() as visitor:
        other = type(tab)(visitor.new_page())
        assert "never holds such text" in other.open(tab.page.url)
        assert "Zanzibar" not in other.page.content()


def test_a_link_restores_a_case_and_leads_to_compare(server, tab):
    tab.open(f"{server.url}/cases?method_a=lemma:all&method_b=lemma&outcome=both+right")
    seen = tab.select("Query", "The Varga Line")
    assert tab.open(tab.page.url) == seen
    tab.page.get_by_role("link", name="Compare with the query").first.click()
    tab.page.get_by_text("Are these the same story?").wait_for()
    tab.settle()
    assert "A: The Varga Line" in tab.page.locator(".episodes .head").first.inner_text()


def test_a_messy_csv_is_mapped_studied_and_still_there_after_a_restart(
    start_server, tab, demo, warm_home, tmp_path
):
    rows = [["My tales"], [], ["NAME", "Kin", "Told"]]
    for story in demo.corpus.stories[:12]:
        rows += [[f"“{story.title}”", story.family, story.text], []]
    file = write_rows(tmp_path / "tales.csv", [*rows, ["NA", "lost", ""]], "cp1252", delimiter=";")
    own = start_server(NARRSIM_HOME=warm_home)
    tab.open(f"{own.url}/data")
    assert "12 stories and no families yet" in tab.upload(file)
    assert "12 stories in 4 families" in tab.select("Family column", "Kin")
    assert "Saved “tales”" in tab.click("Save")
    assert "of 12 queries" in tab.go("Retrieval study")
    tab.click("For a paper", "tab")
    assert "pilot_results.tex" in zipfile.ZipFile(tab.download("Everything")).namelist()
    case = tab.go("Cases")
    assert "Its relative" in case
    link = tab.page.url
    own.stop()
    own.start()
    assert tab.open(link) == case


def test_markup_in_titles_and_stories_stays_text_on_every_page(start_server, tab, demo, warm_home, tmp_path):
    rows = [
        [f"{HOSTILE} {n}", f"{HOSTILE} {story.family}", f"He reads {HOSTILE} aloud. {story.text}"]
        for n, story in enumerate(demo.corpus.stories[:9])
    ]
    file = write_rows(tmp_path / "odd $x$ <b>.csv", [["title", "family", "text"], *rows])
    own = start_server(NARRSIM_HOME=warm_home)

    def texts():
        for frame in tab.page.frames:
            assert not frame.locator(
                "img[src*='127.0.0.2'], .katex, :is(b, strong):text-matches('^[bc]$')"
            ).count()
        return "\n".join(frame.locator("body").inner_text() for frame in tab.page.frames)

    tab.open(f"{own.url}/data")
    tab.upload(file)
    texts()
    tab.click("Save")
    tab.open(f"{own.url}/compare?{tab.page.url.partition('?')[2]}&a=1&b=2&tab=Scores")
    report = tab.download("Download the report")
    seen = {}
    for page in PAGES:
        tab.go(page)
        seen[page] = texts()
        for name in tab.page.get_by_role("tab").all_inner_texts()[1:]:
            tab.click(name, "tab")
            seen[page] += texts()
    assert {page for page, text in seen.items() if HOSTILE in text} >= {
        "Compare",
        "Search",
        "Variants",
        "Name mask",
        "Cases",
    }
    tab.go("LENS graph")
    tab.page.get_by_text("The whole graph as a table").click()
    tab.settle()
    assert HOSTILE in texts()
    tab.go("Search")
    tab.page.locator(".scatterlayer .point").nth(4).hover(force=True)
    assert "<img src=" in tab.page.locator(".hovertext").text_content()
    assert not tab.page.evaluate("top.hacked")
    tab.page.goto(Path(report).rename(tmp_path / "report.html").as_uri())
    assert HOSTILE in texts()
    assert not tab.outside


@pytest.mark.parametrize("path", ["compare", "search", "retrieval_study"])
def test_with_no_network_and_no_encoder_the_lexical_results_are_shown(offline, tab, path):
    text = tab.open(f"{offline.url}/{path}")
    assert "could not be loaded" in text
    expected = {
        "compare": "Shared words (tfidf)",
        "search": "The nearest story",
        "retrieval_study": "first most often",
    }
    assert expected[path] in text
