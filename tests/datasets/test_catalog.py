import json
import subprocess
import sys
from dataclasses import replace

import pytest

from narrsim_core.datasets import catalog, demo, remakes
from narrsim_core.datasets.imports import import_upload, preview
from narrsim_core.errors import InputError

pytestmark = pytest.mark.usefixtures("home")
TABLE = b"id,text,family\n1,A fox.,x\n2,A vixen.,x\n"


def lines(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_demo_triples_are_true_balanced_and_use_the_name_borrowers():
    triples, borrowers = demo.demo_triples(), demo.demo_borrowers()
    assert sum(triple.a_is_closer for triple in triples) * 2 == len(triples)
    for triple in triples:
        near, far = (triple.a, triple.b) if triple.a_is_closer else (triple.b, triple.a)
        assert near.family == triple.anchor.family != far.family
        assert far.id == borrowers.get(triple.anchor.id, far.id)
    assert borrowers.keys() <= demo.demo_kinds().keys() == demo.demo_corpus().positions.keys()


def test_the_remakes_load_from_folder_parent_zip_and_tsv(tmp_path, written, zipped, remake_files):
    folder = written(tmp_path / "data" / remakes.FOLDER, remake_files)
    packed = {f"{top}/{name}": content for name, content in remake_files.items() for top in ("x", "__MACOSX")}
    (tmp_path / "a.zip").write_bytes(zipped(packed))
    corpus = catalog.load_corpus(folder)
    film = corpus.story("12")
    assert (film.title, film.family, corpus.story("11").text) == ("Zoë's", "01", "Ann runs far")
    assert (corpus.queries, corpus.predictions) == (("11", "22"), {"11": "12", "22": "11"})
    assert film.annotation.read().lemmas == ['"go,"', "says", "zoë"]
    for source in (folder.parent, folder / remakes.TSV, tmp_path / "a.zip"):
        assert catalog.load_corpus(source).digest == corpus.digest
    alone = import_upload("renamed.tsv", remake_files[remakes.TSV].encode()).corpus
    assert (alone.stories, alone.queries) == (
        tuple(replace(s, annotation=None) for s in corpus.stories),
        None,
    )
    resaved = remake_files[remakes.TSV].replace('"Go," says Zoë', '"""Go,"" says Zoë"\t\t\t')
    assert import_upload(remakes.TSV, resaved.encode("utf-16")).corpus.stories == alone.stories


@pytest.mark.parametrize(
    ("file", "addition", "message"),
    [
        (remakes.TSV, "3\t31\tNo summary\n", "tsv, row 3"),
        (remakes.QUERIES, "9,99\n", "csv, row 4: the film “99”"),
        ("processedSummaries/11.processed", "0\t0\n", "11.processed, row 5"),
    ],
)
def test_damaged_remakes_name_file_and_row(tmp_path, written, remake_files, file, addition, message):
    remake_files[file] += addition
    with pytest.raises(InputError, match=message):
        catalog.load_corpus(written(tmp_path, remake_files)).stories[0].annotation.read()


def test_an_uploaded_remakes_zip_becomes_the_default_with_its_annotations(zipped, remake_files):
    assert preview("a.zip", zipped(remake_files)).kind == "remakes"
    imported = import_upload("a.zip", zipped(remake_files))
    assert catalog.save(imported) == "remakes"
    assert catalog.corpus_names() == ["remakes", "demo"]
    assert catalog.open_corpus("remakes").digest == imported.corpus.digest


def test_the_stamp_follows_a_datasets_files(home, written, remake_files):
    folder = written(home / remakes.FOLDER, remake_files)
    before = catalog.stamp("remakes")
    assert catalog.stamp("remakes") == before
    (folder / "processedSummaries/11.processed").write_text("changed")
    assert catalog.stamp("remakes") != before
    with pytest.raises(InputError, match="does not delete"):
        catalog.remove("remakes")


def test_pages_cannot_open_a_path(tmp_path):
    (tmp_path / "a.csv").write_bytes(TABLE)
    for opener in (catalog.open_corpus, catalog.open_triples):
        with pytest.raises(InputError, match="Choose one of: demo"):
            opener(str(tmp_path / "a.csv"))
    with pytest.raises(InputError, match="narrsim data fetch remakes"):
        catalog.load_corpus("remakes")


def test_saving_shadows_no_built_in_and_suggests_free_names():
    imported = import_upload("Demo.csv", TABLE)
    for name in ("demo", "Remakes", "remakes", "semeval-test"):
        with pytest.raises(InputError, match="built-in"):
            catalog.save(imported, name)
    assert [catalog.save(imported), catalog.save(imported)] == ["Demo-2", "Demo-3"]
    catalog.remove("Demo-2")
    assert (catalog.corpus_names(), catalog.triple_set_names()) == (["demo", "Demo-3"], ["demo"])


def test_triples_keep_their_order_and_show_skipped_rows(tmp_path, caplog):
    row = {"anchor_text": "x", "text_a": "a", "text_b": "b"}
    path = lines(
        tmp_path / "t.jsonl", row | {"text_a_is_closer": False}, dict.fromkeys(row), row | {"text_a": "c"}
    )
    first, skipped, last = catalog.load_triple_rows(path)
    assert (first.a_is_closer, skipped, last.a.text, last.a_is_closer) == (False, None, "c", None)
    assert "t.jsonl, line 2: skipped" in caplog.text
    assert catalog.load_triples(path) == (first, last)
    assert not first.anchor.private
    with pytest.raises(InputError, match="holds triples"):
        catalog.load_corpus(path)
    with pytest.raises(InputError, match="line 1: text_a_is_closer is “maybe”"):
        catalog.load_triples(lines(path, row | {"text_a_is_closer": "maybe"}))
    with pytest.raises(InputError, match="has no text_b"):
        catalog.load_triples(lines(path, {"anchor_text": "x", "text_a": "a"}))


def test_contrastive_triples_put_the_similar_story_on_each_side(tmp_path):
    row = {"anchor_story": "x", "similar_story": "near", "dissimilar_story": "far"}
    triples = catalog.load_triples(lines(tmp_path / "t.jsonl", row, row))
    assert [(triple.a.text, triple.a_is_closer) for triple in triples] == [("near", True), ("far", False)]


def test_track_b_keeps_every_row(tmp_path):
    path = lines(tmp_path / "b.jsonl", *({"text": text} for text in ("b", "a", None, "b")))
    assert [story.text for story in catalog.load_texts(path)] == ["b", "a", "", "b"]


def test_tell_me_again_gives_english_families_and_triples_across_languages(home, written, tell_me_again_zip):
    written(home, {"tell_me_again_v1.zip": tell_me_again_zip})
    corpus = catalog.open_corpus("tell-me-again")
    assert corpus.families == {f"Q{number}": 2 for number in range(100, 104)}
    assert [story.text for story in corpus.stories[:2]] == ["translated 100", "en 100"]
    triples = catalog.load_triples(home / "tell_me_again_v1.zip")
    assert triples == catalog.open_triples("tell-me-again-languages")
    assert {triple.anchor.text[:2] for triple in triples} == {"de", "en", "es", "fr", "it"}
    assert sum(triple.a_is_closer for triple in triples) * 2 == len(triples) == 4 * 5 * 4
    for triple in triples:
        near, far = (triple.a, triple.b) if triple.a_is_closer else (triple.b, triple.a)
        assert near.family == triple.anchor.family != far.family
        assert near.text[:2] == far.text[:2] != triple.anchor.text[:2]


def test_the_public_data(data, monkeypatch):
    monkeypatch.setenv("NARRSIM_DATA", str(data))
    assert catalog.corpus_names() == ["remakes", "demo", "tell-me-again"]
    corpus = catalog.open_corpus("remakes")
    assert (len(corpus), len(corpus.families), len(corpus.queries), corpus.annotated) == (577, 266, 466, True)
    assert [len(catalog.open_triples(name)) for name in ("semeval-test", "semeval-sample")] == [400, 39]


def test_listing_datasets_imports_no_heavy_library():
    code = "import sys, narrsim_core.datasets.catalog as c; c.corpus_names(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "openpyxl", "pypdf", "docx", "pooch", "charset_normalizer"} & set(modules.split())
