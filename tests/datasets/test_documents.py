import io
from dataclasses import replace

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from narrsim_core import data, load
from narrsim_core.datasets.documents import read_story
from narrsim_core.errors import InputError
from narrsim_core.text.body import body
from narrsim_core.text.cautions import check_story

PARTS = ["Inés carries the post.", "A slide buries the road.", "The mayor flees.", "The bells ring."]
PAGE = """<!DOCTYPE html><html><head><title>The Post</title><script>var a = "<p>no</p>";</script></head><body>
<div class="navbar"><a href="/">Home</a></div><h1>The Post</h1>
<p>In&eacute;s carries <b>the</b>
post.<sup class="reference"><a href="#1">[1]</a></sup></p><!-- A comment. --><p>A slide buries the road.</p>
<ul><li><a href="/next">Next tale</a></li></ul><footer>All rights reserved.</footer></body></html>"""


def pdf(pages):
    """A page is its lines, or None for a picture."""
    with rc_context({"pdf.fonttype": 42}), PdfPages(out := io.BytesIO()) as book:
        for lines in pages:
            figure = Figure()
            if lines is None:
                figure.figimage([[0, 1], [1, 0]])
            for row, line in enumerate(lines or ()):
                figure.text(0.1, 0.9 - row / 10, line)
            book.savefig(figure)
    return out.getvalue()


def epub(zipped, **more):
    items = '<item id="b" href="a%20b.xhtml"/><item id="a" href="../z.xhtml"/>'
    items += '<item id="n" href="nav.xhtml" properties="nav"/>'
    spine = "".join(f'<itemref idref="{name}"/>' for name in "nab")
    page = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
            "book/p.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            "book/a b.xhtml": page.format(f"<h2>Two</h2><p>{PARTS[1]}</p>"),
            "z.xhtml": page.format(f"<h2>One</h2><p>{PARTS[0]}</p>"),
            "book/nav.xhtml": page.format("<p>Start here.</p>"),
        }
        | more
    )


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_a_saved_page_gives_its_paragraphs_and_names_the_rest(name):
    story = read_story(name, PAGE.encode())
    assert story.text == "\n\n".join(PARTS[:2])
    assert {piece.kind for piece in story.skipped} == {"title", "script", "menu", "heading", "footnote mark"}
    assert body(replace(story, restored=("heading",))).text == f"The Post\n\n{story.text}"


def test_an_epub_is_read_in_the_order_of_its_spine(zipped):
    story = read_story("a.epub", epub(zipped))
    assert story.text == "\n\n".join(PARTS[:2])
    assert [piece.text for piece in story.skipped] == ["Start here.", "One", "Two"]


def test_a_locked_epub_says_so(zipped):
    with pytest.raises(InputError, match="locked by its seller"):
        read_story("a.epub", epub(zipped, **{"META-INF/encryption.xml": '<a URI="z.xhtml"/>'}))


def test_a_pdf_loses_heads_that_alternate_and_page_numbers():
    heads = ["ADA LORNE", "The Post"] * 2
    pages = [[heads[n], part, f"Page {n + 1} of 4"] for n, part in enumerate(PARTS)]
    story = read_story("a.pdf", pdf(pages))
    assert story.text == "\n".join(PARTS)
    assert [piece.kind for piece in story.skipped] == ["running head", "page number"] * 4


def test_each_scanned_page_is_named_and_a_blank_one_is_not():
    story = read_story("a.pdf", pdf([PARTS[:1], None, [], None, PARTS[1:]]))
    assert "page 2 of 5, page 4 of 5 are images, and were not read" in " ".join(check_story(story))


def test_what_was_set_aside_is_kept_with_an_import_until_its_text_changes(home, tmp_path, written):
    data.add(written(tmp_path / "tales", {"a.html": PAGE, "b.txt": PARTS[2]}), "tales")
    assert load("tales").story("a.html").skipped == read_story("a.html", PAGE.encode()).skipped
    data.set("tales", "a.html", text=PARTS[3])
    assert load("tales").story("a.html").skipped == ()
