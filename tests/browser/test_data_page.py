from narrsim_core import data, load

TABLE = """Village tales,Autumn,Draft 2
Title,Family,Retelling,Region
Fox,Crow tale,A fox flatters a crow until it sings and drops its cheese.,Côte
Vixen,crow Tale,A vixen praises a raven until it croaks and drops its meat.,Jura
Hare,Crow tale,A hare naps during a race and a tortoise passes it.,Jura
"""


def test_a_corpus_is_imported_edited_from_two_places_added_to_and_exported(
    start_server, tab, warm_home, tmp_path
):
    (file := tmp_path / "fables.csv").write_text(TABLE, "utf-8")
    (more := tmp_path / "more-fables.csv").write_text(
        "Title,Retelling\nAnt,An ant stores grain all summer.\n"
    )
    tab.open(f"{start_server(NARRSIM_HOME=warm_home).url}/data")
    assert "header in row 2" in tab.upload(file)
    assert "Spelt almost alike: “Crow tale” (2), “crow Tale” (1)" in tab.click("Save")
    assert "3 stories in 1 family." in tab.click("Merge")
    assert "3 stories in 2 families" in tab.click("Undo")

    title = tab.page.get_by_role("textbox", name="Title")
    title.fill("Renard")
    data.set("fables", "1", title="Reynard", region="Alps")
    assert "was changed to “Reynard” elsewhere" in tab.click("Keep the changes")
    assert (title.input_value(), load("fables").story("1").title) == ("Renard", "Reynard")
    tab.click("Keep mine instead")

    tab.upload(more)
    tab.page.get_by_text("Add to the sidebar's corpus").click()
    assert "1 new, 0 changed" in tab.settle()
    assert "4 stories" in tab.click("Add these")
    tab.click("Export")
    exported = load(tab.download("Excel").rename(tmp_path / "out.xlsx"))
    assert exported.column("title") == ("Renard", "Vixen", "Hare", "Ant")
    assert exported.column("region") == ("Alps", "Jura", "Jura", "")
