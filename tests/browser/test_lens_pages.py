import zipfile

MARKUP = "<a href=x onmouseover=alert(1)>the map</a> ![](http://127.0.0.1:1/x.png) $x$"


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
    tab.paste(
        "Story", f"A sailor finds {MARKUP} at sea. Anna betrays the sailor. The sailor comes home rich."
    )
    assert "Anna → betrays → the sailor" in graph_frame(tab).locator("#map").get_attribute("aria-label")
    first = tab.page.locator(".lens details:has(.row)").first
    first.locator("summary").press("Enter")
    assert MARKUP in first.locator(".more").inner_text()
    assert not tab.page.locator(".lens a, .lens img").count()
    assert MARKUP in saved(tab, "JSON").read_text()
    assert not tab.outside


def test_a_finger_on_the_graph_scrolls_the_page(server, chromium, tab):
    with chromium.new_context(
        viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True
    ) as phone:
        tab = type(tab)(phone.new_page())
        tab.open(f"{server.url}/lens_graph")
        canvas, main = graph_frame(tab).locator("canvas"), tab.page.locator("[data-testid=stMain]")
        tab.page.locator("iframe").first.evaluate("frame => frame.scrollIntoView({block: 'center'})")
        box, before = canvas.bounding_box(), main.evaluate("main => main.scrollTop")
        x, y, screen = 195, box["y"] + box["height"] - 40, phone.new_cdp_session(tab.page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - 25 * step}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        tab.page.wait_for_timeout(300)
        assert main.evaluate("main => main.scrollTop") > before + 100
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_pair_shows_the_split_and_both_graphs(server, tab):
    assert "the graph adds" in tab.open(f"{server.url}/lens_graph?a=hamlet-1&b=hamlet-2")
    assert tab.page.locator("iframe").count() == 2
    assert not tab.outside


def test_evaluation_runs_on_the_demo_triples(server, tab):
    assert "LENS is right on" in tab.open(f"{server.url}/lens_evaluation")
    assert "Node encoder" in section(tab, "Diagnostics")
    assert "“All events” matters most" in section(tab, "Which links matter")
    assert "labelled closer" in section(tab, "Each question")
    assert "Track A only" in section(tab, "SemEval files")
    assert zipfile.ZipFile(saved(tab, "Track A zip")).namelist() == ["track_a.jsonl"]
    assert not tab.outside
