import io
import json
from contextlib import suppress

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from narrsim_core import limits
from narrsim_core.datasets import documents, imports, remakes
from narrsim_core.datasets.documents import load_story, read_story
from narrsim_core.datasets.imports import import_path, import_upload
from narrsim_core.errors import InputError, NarrsimError

TALES = {"fox/a.txt": "A fox.", "fox/b.md": "# A *vixen*.", "wolf/a.txt": "A wolf.", "lone.txt": "Alone."}
LITTER = {"README.txt": "Hi", "fox/.DS_Store": b"\0", "__MACOSX/fox/a.txt": b"\0", "wolf/x.pdf": "no"}


def word_file():
    document, buffer = docx.Document(), io.BytesIO()
    document.add_paragraph("ZOË\nWho is there?")
    document.add_table(1, 1).cell(0, 0).text = "In a table."
    document.save(buffer)
    return buffer.getvalue()


def pdf_file(content):
    def names(**entries):
        values = {
            key: NameObject(value) if isinstance(value, str) else value for key, value in entries.items()
        }
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, stream, buffer = PdfWriter(), DecodedStreamObject(), io.BytesIO()
    page = writer.add_blank_page(300, 300)
    page[NameObject("/Resources")] = names(Font=names(F=names(Subtype="/Type1", BaseFont="/Courier")))
    stream.set_data(content)
    page.replace_contents(stream)
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["ZOË\n“It’s €5.”", "£5 €6", "!!! ???", "é"])
def test_a_story_is_the_same_in_each_encoding(text, encoding):
    story = read_story("My tale.txt", text.replace("\n", "\r\n").encode(encoding))
    assert (story.title, story.text, story.private) == ("My tale", text, True)


def test_word_pdf_and_markdown_give_their_words_and_line_breaks():
    assert read_story("a.docx", word_file()).text == "ZOË\nWho is there?\n\nIn a table."
    assert (
        read_story("a.pdf", pdf_file(b"BT /F 12 Tf 9 99 Td (ANN) Tj 0 -14 Td (Go.) Tj ET")).text == "ANN\nGo."
    )
    assert (
        read_story("a.md", b"## One\n\n**Ann** met [Bo](x.html), a_b_c.").text == "One\n\nAnn met Bo, a_b_c."
    )


def test_markdown_is_read_as_it_is_rendered():
    marked = "One\n===\n\n***Ann* met** [Bo][b] &amp; 2 \\* 3\ndogs.\n\n- `Run`\n\n---\n\n[b]: x.html"
    assert read_story("a.md", marked.encode()).text == "One\n\nAnn met Bo & 2 * 3\ndogs.\n\nRun"


def test_a_story_that_cannot_be_read_says_why(tmp_path):
    with pytest.raises(InputError, match="may be a scan"):
        read_story("a.pdf", pdf_file(b""))
    with pytest.raises(InputError, match=r"Save it as \.docx"):
        read_story("a.rtf", rb"{\rtf1 Hi}")
    with pytest.raises(InputError, match=r"gone\.txt"):
        load_story(tmp_path / "gone.txt")


def test_a_folder_and_its_zip_have_subfolders_as_families(tmp_path, written, zipped):
    files = TALES | LITTER
    wrapped = zipped({f"tales/{name}": content for name, content in files.items()})
    for imported in (import_path(written(tmp_path, files)), import_upload("tales.zip", wrapped)):
        assert [(story.id, story.family, story.text) for story in imported.corpus.stories] == [
            ("fox/a.txt", "fox", "A fox."),
            ("fox/b.md", "fox", "A vixen."),
            ("lone.txt", None, "Alone."),
            ("wolf/a.txt", "wolf", "A wolf."),
        ]
        assert imported.report.counts["skipped"] == 2


@pytest.mark.parametrize(
    ("reader", "name"), [(import_upload, "a.zip"), (import_upload, "a.xlsx"), (read_story, "a.docx")]
)
class TestZipBounds:
    @pytest.mark.parametrize("entry", ["../a.txt", "/a.txt", "x\\..\\..\\a.txt", "C:/a.txt"])
    def test_no_entry_points_outside(self, zipped, reader, name, entry):
        with pytest.raises(InputError, match="points outside"):
            reader(name, zipped({entry: "A fox."}))

    @pytest.mark.parametrize(
        ("limit", "value", "message"),
        [
            ("ZIP_ENTRIES", 1, "too many files"),
            ("ZIP_UNPACKED_BYTES", 15_000, "unpacks to more"),
            ("UPLOAD_BYTES", 5000, "a.(txt|xml) is too large"),
            ("UPLOAD_BYTES", 50, "is too large"),
        ],
    )
    def test_limits(self, zipped, monkeypatch, reader, name, limit, value, message):
        monkeypatch.setattr(limits, limit, value)
        with pytest.raises(InputError, match=message):
            kind = "txt" if name == "a.zip" else "xml"
            reader(name, zipped({f"a.{kind}": "a" * 10_000, f"b.{kind}": "b" * 10_000}))


PIECES = st.sampled_from(
    [
        *',;\t"\n\r{}[]: 1é',
        "id",
        "text",
        "family",
        '"text"',
        '"text_a"',
        '"text_b"',
        '"anchor_text"',
        "null",
        "\\ud800",
    ]
)
CONTENT = (
    st.binary() | st.text().map(str.encode) | st.lists(PIECES, max_size=30).map(lambda p: "".join(p).encode())
)
KEYS = st.sampled_from(
    ["id", "text", "family", "anchor_text", "text_a", "text_b", "summaries", "en", "", "x"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
).map(lambda value: json.dumps(value).encode())


@pytest.mark.parametrize(
    "name", ["a.csv", "a.tsv", "a.txt", "a.json", "a.jsonl", "a.xlsx", "a.zip", remakes.TSV]
)
@given(content=CONTENT | JSON)
def test_any_upload_gives_a_result_or_a_message(name, content):
    with suppress(NarrsimError):
        imports.preview(name, content)
        imported = import_upload(name, content)
        assert imported.triples or all(story.text for story in imported.corpus.stories)


@pytest.mark.parametrize("kind", documents.SUFFIXES)
@given(content=CONTENT)
def test_any_document_gives_a_story_or_a_message(kind, content):
    with suppress(NarrsimError):
        assert read_story(f"a{kind}", content).digest


@pytest.mark.parametrize(
    "entry", ["summaries/10/100.json", remakes.QUERIES, "processedSummaries/1.processed"]
)
@given(content=CONTENT | JSON)
def test_any_part_of_a_dataset_gives_a_result_or_a_message(zipped, entry, content):
    files = {entry: content} | ({} if entry.endswith(".json") else {remakes.TSV: "1\t1\tA\tB c."})
    with suppress(NarrsimError):
        for story in import_upload("a.zip", zipped(files)).corpus.stories:
            assert not story.annotation or story.annotation.read().starts


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.zip"])
def test_a_damaged_file_gives_a_result_or_a_message(zipped, name):
    whole = {"a.docx": word_file(), "a.pdf": pdf_file(b"BT /F 9 Tf (A) Tj ET"), "a.zip": zipped(TALES)}[name]

    @given(st.integers(0, len(whole)), st.binary(min_size=1, max_size=4))
    def damage(at, noise):
        with suppress(NarrsimError):
            (import_upload if name == "a.zip" else read_story)(
                name, whole[:at] + noise + whole[at + len(noise) :]
            )

    damage()
