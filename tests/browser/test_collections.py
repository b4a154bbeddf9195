import pandas as pd

from narrsim_core import data, load

FAMILIES = "ali-baba", "cinderella", "macbeth", "othello"
LONERS = "beowulf-1", "jane-eyre-1", "moby-dick-1"


def test_an_unlabelled_spreadsheet_is_grouped_corrected_studied_exported_and_kept(
    start_server, tab, demo, warm_home, tmp_path
):
    stories = [story for story in demo.corpus.stories if story.family in FAMILIES or story.id in LONERS]
    rows = [{"Title": story.id, "Tale": story.text, "Region": "Jura"} for story in stories]
    pd.DataFrame(rows).to_excel(file := tmp_path / "village.xlsx", index=False)
    server, page = start_server(NARRSIM_HOME=warm_home), tab.page
    tab.open(f"{server.url}/data")
    tab.upload(file)
    assert "no families yet" in tab.click("Save")
    assert "12 of the 15 stories fall into 4 groups" in tab.go("Variants")

    def card(title):
        return page.locator("[class*=st-key-group-]", has_text=title)

    card("othello-1").get_by_role("button", name="Reject").click()
    assert "Last change: Rejected the group of “othello-" in tab.settle()
    row = card("macbeth-1").locator("[data-testid=stHorizontalBlock]", has_text="macbeth-2").last
    row.locator("[data-testid=stCheckbox] label").click()
    tab.settle()
    card("macbeth-1").get_by_role("textbox").fill("The usurper")
    card("macbeth-1").get_by_role("button", name="Accept").click()
    assert "Split" in tab.settle()
    tab.click("Accept the 2 groups")
    labels = {story.title: story.family for story in load("village").stories}
    assert [labels[f"macbeth-{n}"] for n in "123"] == ["The usurper", None, "The usurper"]
    assert sorted(load("village").families.values()) == [2, 3, 3]

    card("cinderella-1").get_by_role("link", name="Line up the versions").click()
    page.get_by_text("in all 3 versions").wait_for()
    assert "cinderella-2" in tab.download("Table (CSV)").read_text("utf-8-sig")
    assert "ranks a relative first" in tab.go("Retrieval study")
    tab.go("Data")
    tab.click("Export")
    exported = load(tab.download("Excel").rename(tmp_path / "out.xlsx"))
    assert exported.stories == load("village").stories

    server.stop()
    server.start()
    shown = tab.open(f"{server.url}/variants?corpus=village")
    assert [shown.splitlines().count(status) for status in ("Accepted", "Split", "Rejected")] == [2, 1, 1]
    assert data.show("village").corpus.stories == exported.stories
    assert not tab.outside


def test_pasted_versions_outlast_a_change_of_page(server, tab, demo):
    tab.open(f"{server.url}/compare?view=several&from=paste")
    for number in "123":
        shown = tab.paste(f"Version {number}: text", demo.corpus.story(f"othello-{number}").text)
    assert "in all 3 versions" in shown
    tab.go("Search")
    assert "in all 3 versions" in tab.go("Compare")
    assert "Story A" in tab.click("Two stories", "radio")
    assert "in all 3 versions" in tab.click("Several versions", "radio")


def test_uploaded_vectors_and_scores_are_studied_and_a_wrong_id_is_named(
    start_server, tab, demo, warm_home, tmp_path
):
    stories = demo.corpus.stories[:12]
    data.add(pd.DataFrame({"text": story.text, "family": story.family} for story in stories), "tales")
    vectors = pd.get_dummies([story.family for story in stories], dtype=float).to_numpy()
    ids = range(1, 13)
    tab.open(
        f"{start_server(NARRSIM_HOME=warm_home).url}/retrieval_study?corpus=tales&methods=own&with=lemma"
    )
    tab.click("Your own method")

    def upload(name, frame):
        frame.to_csv(file := tmp_path / f"{name}.csv")
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.page.get_by_text(f"{name}.csv: ").wait_for()
        return tab.settle()

    assert "(oracle)\t100.0" in upload("oracle", pd.DataFrame(vectors, ids))
    tab.page.get_by_text("A score for each pair").click()
    tab.settle()
    assert "(contrary)\t0.0" in upload("contrary", pd.DataFrame(-vectors @ vectors.T, ids, ids))
    shifted = range(2, 14)
    assert "no row for the corpus's ids “1”" in upload("off", pd.DataFrame(0.5, shifted, shifted))
