import zipfile

MARKUP = "<a href=x onmouseover=alert(1)>the map</a> ![](http://127.0.0.1:1/x.png) $x$"
NODE = """(kind) => {
    const node = nodes.get().find((each) => each.kind === kind);
    return network.canvasToDOM(network.getPosition(node.id));
}"""


def graph_frame(tab):
    frame = tab.page.locator("iframe").first.element_handle().content_frame()
    frame.locator("canvas").wait_for()
    return frame


def saved(tab, label):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=label).first.click()
    return download.value.path()


def section(tab, name):
    tab.page.locator("[data-testid=stButtonGroup]").get_by_text(name, exact=True).click()
    return tab.settle()


def test_the_graph_draws_offline_and_shows_markup_as_text(server, tab):
    assert "Leading themes" in tab.open(f"{server.url}/lens_graph")
    box = tab.page.locator("textarea")
    box.fill(f"A sailor finds {MARKUP} at sea. He sails to the island. He comes home rich.")
    box.press("Control+Enter")
    tab.settle()
    frame = graph_frame(tab)
    places = {kind: frame.evaluate(NODE, kind) for kind in ("theme", "action", "outcome")}
    assert places["theme"]["y"] < places["action"]["y"] <= places["outcome"]["y"]
    assert places["action"]["x"] < places["outcome"]["x"]
    frame.locator("canvas").hover(position=places["action"])
    frame.locator(".vis-tooltip").wait_for()
    assert MARKUP in frame.locator(".vis-tooltip").inner_text()
    assert not frame.locator("a, img").count()
    assert MARKUP in saved(tab, "JSON").read_text()
    assert not tab.outside


def test_a_pair_shows_the_split_and_both_graphs(server, tab):
    assert "the graph adds" in tab.open(f"{server.url}/lens_graph?a=hamlet-1&b=hamlet-2")
    assert tab.page.locator("iframe").count() == 2
    assert not tab.outside


def test_evaluation_runs_on_the_demo_triples(server, tab):
    assert "LENS is right on" in tab.open(f"{server.url}/lens_evaluation")
    assert "Node encoder" in section(tab, "Diagnostics")
    assert "action_in_story" in section(tab, "Ablations")
    assert "labelled closer" in section(tab, "Triples")
    assert "Track A only" in section(tab, "Submission")
    assert zipfile.ZipFile(saved(tab, "Track A zip")).namelist() == ["track_a.jsonl"]
    assert not tab.outside


def test_training_draws_a_live_curve_outlives_a_reload_and_can_be_cancelled(server, tab):
    tab.open(f"{server.url}/lens_evaluation?section=Training")
    tab.select("Preset", "published")
    tab.page.get_by_role("button", name="Start").click()
    tab.page.get_by_text("held-out loss").first.wait_for()
    tab.page.reload()
    tab.page.get_by_role("button", name="Cancel").click()
    assert "cancelled" in tab.settle()
