"""What is on screen belongs to the inputs on screen."""

from playwright.sync_api import expect


def box(tab, label):
    return tab.page.get_by_role("textbox", name=label)


def source(tab, name):
    tab.page.get_by_role("radio", name=name).first.click()
    return tab.settle()


def report(tab):
    return tab.download("Download the report").read_text()


def test_a_report_is_never_that_of_the_pair_before(server, tab, demo):
    tab.open(f"{server.url}/compare")
    button = tab.page.get_by_role("button", name="Download the report").first
    box(tab, "Story A").fill(demo.corpus.story("macbeth-1").text + " Zanzibar sleeps.")
    expect(button).to_have_css("pointer-events", "none")
    box(tab, "Story A").blur()
    assert "Out of date" in tab.settle()
    expect(button).to_be_disabled()
    assert "Out of date" not in tab.click("Compare")
    assert "Zanzibar sleeps." in report(tab)


def test_typed_text_outlasts_an_example_and_an_upload_is_edited_and_removed(server, tab, demo, tmp_path):
    typed = demo.corpus.story("macbeth-1").text + " Zanzibar sleeps."
    tab.open(f"{server.url}/compare")
    tab.paste("Story A", typed)
    tab.click("Load an example")
    assert "Captain Rudge" in tab.click("Same setting, another plot") + box(tab, "Story B").input_value()
    assert "Zanzibar" not in report(tab)
    source(tab, "Paste")
    assert box(tab, "Story A").input_value() == typed

    source(tab, "Upload")
    (file := tmp_path / "macbeth.txt").write_text(demo.corpus.story("macbeth-3").text)
    tab.upload(file)
    tab.paste("Story A", box(tab, "Story A").input_value() + " Timbuktu wakes.")
    tab.click("Compare")
    assert "Timbuktu wakes." in report(tab)
    assert "Out of date" in tab.click("Remove the file")
    assert "is empty" in tab.click("Compare")


def test_an_edit_keeps_the_tab_and_the_history_and_its_link_explains_itself(server, tab, demo):
    page = tab.page
    tab.open(f"{server.url}/compare?tab=Scores")
    entries = page.evaluate("history.length")
    opened = page.get_by_role("tab").last.inner_text()
    tab.click(opened, "tab")
    tab.paste("Story A", demo.corpus.story("macbeth-1").text + " Zanzibar sleeps.")
    tab.click("Compare")
    assert page.get_by_role("tab", selected=True).inner_text() == opened
    assert page.evaluate("history.length") == entries
    assert "a link or a reload never holds such text" in tab.open(page.url)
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
