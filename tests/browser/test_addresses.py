"""This file sorts first, so that it meets a server that has never shown Home."""

from narrsim_core.ui.frame import PAGES

OPENINGS = {
    "": "demo: 78 stories in 26 families",
    "compare": "The same plot, in a new setting, with new names.",
    "search": "Map of the corpus",
    "variants": "Shared episodes",
    "retrieval_study": "ranks a relative first",
    "name_mask": "(fusion) ",
    "cases": "The acts behind it",
    "lens_graph": "Leading themes",
    "lens_evaluation": "LENS is right on",
    "data": "Derived results take",
    "glossary": "Testing a method",
}


def test_each_page_opens_by_its_url(server, tab):
    assert len(OPENINGS) == len(PAGES)
    for path, expected in reversed(OPENINGS.items()):
        assert expected in tab.open(f"{server.url}/{path}")
    assert not tab.outside


def test_the_keyboard_leads_from_a_term_to_its_meaning(server, tab):
    tab.open(f"{server.url}/search")
    tab.page.get_by_role("link", name="Skip to main content").focus()
    for key in ("Enter", "Tab"):
        tab.page.keyboard.press(key)
    with tab.page.context.expect_page() as opened:
        tab.page.keyboard.press("Enter")
    with opened.value as page:
        assert "A collection of stories" in page.locator(".finding").inner_text()
