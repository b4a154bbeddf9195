"""What is on screen belongs to the inputs on screen."""

from playwright.sync_api import expect


def box(tab, label):
    return tab.page.get_by_role("textbox", name=label)


def source(tab, name):
    tab.page.get_by_role("radio", name=name).first.click()
    return tab.settle()


def test_compare_keeps_results_downloads_and_typed_text_with_their_inputs(server, tab, demo, tmp_path):
    page, typed = tab.page, demo.corpus.story("macbeth-1").text + " Zanzibar sleeps."
    tab.open(f"{server.url}/compare?tab=Scores")
    entries = page.evaluate("history.length")
    opened = page.get_by_role("tab").last.inner_text()
    tab.click(opened, "tab")
    report = page.get_by_role("button", name="Download the report").first

    box(tab, "Story A").fill(typed)
    expect(report).to_have_css("pointer-events", "none")
    box(tab, "Story A").blur()
    assert "Out of date" in tab.settle()
    expect(report).to_be_disabled()
    assert "Out of date" not in tab.click("Compare")
    assert "Zanzibar sleeps." in tab.download("Download the report").read_text()
    assert page.get_by_role("tab", selected=True).inner_text() == opened
    link = page.url

    tab.click("Load an example")
    assert "Captain Rudge" in tab.click("Same setting, another plot") + box(tab, "Story B").input_value()
    assert "Zanzibar" not in tab.download("Download the report").read_text()
    source(tab, "Paste")
    assert box(tab, "Story A").input_value() == typed

    source(tab, "Upload")
    (file := tmp_path / "macbeth.txt").write_text(demo.corpus.story("macbeth-3").text)
    tab.upload(file)
    tab.paste("Story A", box(tab, "Story A").input_value() + " Timbuktu wakes.")
    tab.click("Compare")
    assert "Timbuktu wakes." in tab.download("Download the report").read_text()
    assert "Out of date" in tab.click("Remove the file")
    assert "is empty" in tab.click("Compare")
    assert page.evaluate("history.length") == entries

    assert "a link or a reload never holds such text" in tab.open(link)
    assert not box(tab, "Story A").input_value()


def test_a_studys_choices_survive_a_reload_and_its_chart_downloads(server, tab):
    tab.open(f"{server.url}/retrieval_study?methods=own&with=lemma")
    seen = tab.select("Methods to set beside", "(three-act:all)")
    assert "three-act:all" in seen
    assert tab.open(tab.page.url) == seen
    assert "(three-act:all)</text>" in tab.download("Chart (SVG)").read_text()
    tab.click("Data checks", "tab")
    assert "Masks miss some names" in tab.click("The published set", "radio")
    assert "Masks miss some names" in tab.open(tab.page.url)
    tab.go("Cases")
    tab.page.go_back()
    tab.page.get_by_text("Which method wins?").wait_for()
