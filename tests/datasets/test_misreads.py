"""Tables that could be misread without a word. Each kind is tried on its case, and on other files."""

import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook

import narrsim_core as narrsim
from benchmarks import fuzz
from narrsim_core import limits
from narrsim_core.datasets.delimited import write_csv
from narrsim_core.datasets.imports import import_path, import_upload
from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import InputError

CASES = Path(__file__).parents[1] / "cases" / "tables"
TALES = import_path(CASES / "tales.csv").corpus
TEXTS = list(TALES.column("text"))
ROWS = [[story.title, story.family, story.text] for story in TALES.stories]


def read(name, content=None, **layout):
    data = (CASES / name).read_bytes() if content is None else content
    imported = import_upload(name, data.encode() if isinstance(data, str) else data, Layout(**layout))
    return imported.corpus, "\n".join(f"{entry.where}: {entry.detail}" for entry in imported.report.problems)


def texts(corpus):
    return [" ".join(text.split()) for text in corpus.column("text")]


def workbook(rows, change=lambda sheet: None, replace=(b"", b"")):
    book, saved, edited = Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(*replace))
    return edited.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        *("title-row.csv", "title-row.xlsx", "caret.csv", "parts-mixed.json", "parts-objects.json"),
        *("hidden-sheet.xlsx", "decimal-families.xlsx", "decimal-ids.xlsx", "strict.xlsx"),
    ],
)
def test_an_untidy_table_gives_the_six_tales(name):
    corpus, _ = read(name)
    assert texts(corpus) == TEXTS
    assert len(set(corpus.column("Kind" if name.startswith("title") else "family"))) == 3


@pytest.mark.parametrize(
    "above",
    [
        [["Stories"], ["Titel", "Art", "Inhalt"]],
        [["Name:", "Ines Vale", "Spring"], ["Titel", "Art", "Inhalt"]],
        [["Story", "Group", "Name"], [], ["Title", "Kind", "Retelling"]],
        [["These were told to us in the winter of 1931."], ["Title", "Family", "Text"]],
        [["About it", "", "The telling"], ["Heading", "Kind", "Wording"]],
        [["Heading", "Kind", "What happens in the story, in your own words, from beginning to end?"]],
    ],
)
def test_the_header_is_found_under_any_title(above):
    assert texts(read("a.csv", write_csv([*above, *ROWS]))[0]) == TEXTS


@pytest.mark.parametrize("stub", ["", "to come"])
def test_a_first_story_that_is_still_to_be_written_is_not_the_header(stub):
    corpus, notes = read("a.csv", write_csv([["Titel", "Art", "Inhalt"], ["Neu", "goat", stub], *ROWS]))
    assert corpus.columns == ("Titel", "Art")
    assert ("row 2: its whole story is “to come”" if stub else "row 2: no story text") in notes


def test_the_header_row_separator_and_sheet_can_be_named():
    data = write_csv([["text", "family", "id"], ["a", "b", "c"], *ROWS], "¦")
    assert read("a.csv", data, header_row=2, separator="¦")[0].columns == ("a", "b")
    assert len(read("tales.csv", header_row=0)[0]) == 7
    assert len(read("hidden-sheet.xlsx", sheet="old")[0]) == 4
    assert "Old (hidden)" in read("hidden-sheet.xlsx")[1]
    assert "sheet that you gave does not apply" in read("tales.csv", sheet="Old")[1]
    assert len(narrsim.load(CASES / "title-row.xlsx", header_row=3, family_column="Kind").families) == 3
    with pytest.raises(InputError, match=r"nothing in row 9.*from 1 to 7"):
        read("tales.csv", header_row=9)
    with pytest.raises(InputError, match="one character"):
        read("tales.csv", separator="::")


def test_titles_and_parts_are_not_taken_for_the_whole_story():
    with pytest.raises(InputError, match="“What happens” or “Story”"):
        read("long-title.csv")
    assert read("long-title.csv", text="What happens")[0].stories[0].title.startswith("The Ferry Bell, or")
    halves = [["title", "text", "text 2"], *([title, text[:80], text[80:]] for title, _, text in ROWS)]
    assert "read from “text”, not from “text 2”" in read("a.csv", write_csv(halves))[1]


def test_every_part_of_a_json_story_is_read_or_named():
    corpus, notes = read("parts-nested.json")
    assert corpus.stories[0].text.endswith("boat.\nShe saves the village.")
    assert "joined: “opening”, “ending”" in notes
    parts = [{"n": 1, "text": "She rows.", "after": "Then it rains hard."}, ["She", [3]]]
    corpus, notes = read("a.json", json.dumps({"title": "One", "text": parts}))
    assert texts(corpus) == ["She rows. Then it rains hard. She 3"]
    assert "left out: “n”" in notes
    both = json.dumps([{"text": {"en": "A fox.", "de": "Ein Fuchs."}}])
    assert texts(read("a.json", both, text="text.de")[0]) == ["Ein Fuchs."]


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table", "index"])
def test_json_as_pandas_writes_it(orient):
    frame = pd.DataFrame(ROWS, columns=["title", "family", "text"])
    corpus, _ = read("a.json", frame.to_json(orient=orient))
    assert (texts(corpus), corpus.families) == (TEXTS, TALES.families)


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
def test_rows_inside_an_unclosed_quote_are_flagged_and_paragraphs_are_not(separator):
    lines = ["title|family|text", 'A|x|"She rows.', "B|x|He sails.", 'C|y|They swim."', "D|y|It sinks."]
    assert "row 2: a double quote opens" in read("a.csv", "\n".join(lines).replace("|", separator))[1]
    story = "First, she rows, and rows.\nThen, at last, she sails."
    assert not read("a.csv", write_csv([["title", "family", "text"], ["A", "x", story]], separator[0]))[1]


def test_formulas_without_values_are_named():
    with pytest.raises(InputError, match=r"formulas have no saved value \(B3, B5, B7, C7\).*save it again"):
        read("formulas.xlsx")
    rows = [["text", "family"], ["A fox.", '="x"']]
    with pytest.raises(InputError, match=r"\(B2\)"):
        read("a.xlsx", workbook(rows, replace=(b"<v></v>", b"<v>0</v>")))
    assert read("a.xlsx", workbook(rows, replace=(b"<v></v>", b"<v>7</v>")))[0].families == {"7": 1}
    assert "no saved value (B2)" in read("a.xlsx", workbook([["text", "length"], ["A fox.", "=LEN(A2)"]]))[1]
    assert "B2 holds the error #REF!" in read("a.xlsx", workbook([rows[0], ["A fox.", "#REF!"]]))[1]


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (3.1, "0.00", "3.10"),
        (3.1, "#,##0.000_);(#,##0.000)", "3.100"),
        (3.125, "0.0", "3.125"),
        (0.1 + 0.2, "General", "0.3"),
        (51, '"ATU "000', "ATU 051"),
        (0.25, "0%", "25%"),
        (1e20, "General", "100000000000000000000"),
    ],
)
def test_a_number_keeps_the_zeros_that_the_sheet_shows(value, form, shown):
    data = workbook(
        [["text", "family"], ["A b.", value]], lambda sheet: setattr(sheet["B2"], "number_format", form)
    )
    assert read("a.xlsx", data)[0].families == {shown: 1}


def test_marks_for_no_family_make_none():
    corpus, notes = read("placeholder-families.csv")
    assert corpus.families == {"ferry": 2}
    assert all(f"“{mark}” was read as no family" in notes for mark in ("N/A", "-", "?"))
    corpus, notes = read("a.csv", "text,family\nA.,n.a.\nB.,—\nC.,#N/A\nD.,Unknown\nE.,Unknown\n")
    assert corpus.families == {"Unknown": 2}
    assert "“Unknown” was read as a family of 2" in notes


def test_a_picture_in_a_workbook_does_not_count_against_the_limit(monkeypatch):
    buffer = io.BytesIO((CASES / "strict.xlsx").read_bytes())
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/image1.bmp", bytes(200_000))
    for limit in ("UPLOAD_BYTES", "ZIP_UNPACKED_BYTES"):
        monkeypatch.setattr(limits, limit, 100_000)
    assert texts(read("a.xlsx", buffer.getvalue())[0]) == TEXTS


def test_a_dataframe_and_its_parquet_file_give_text_cells(tmp_path):
    frame = pd.DataFrame(
        {
            "plot": ["A fox.", "A crow."],
            "family": [7, None],
            "told": pd.to_datetime(["1931-02-01", None]),
            "motifs": [["K334", "J953"], []],
            "region": pd.Categorical(["NA", "Côte"]),
        },
        index=pd.Index(["007", "b"], name="id"),
    )
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, tmp_path / "a.parquet"):
        assert [(story.id, story.family, story.meta) for story in narrsim.load(source).stories] == [
            ("007", "7", {"told": "1931-02-01", "motifs": "K334\nJ953", "region": "NA"}),
            ("b", None, {"region": "Côte"}),
        ]
    with pytest.raises(InputError, match="path or a pandas DataFrame"):
        narrsim.load(["A fox."])


@pytest.mark.parametrize(("kind", "inputs"), [("tables", 200), ("json", 500), ("documents", 60)])
def test_fuzzed_files_end_in_a_result_or_a_refusal(kind, inputs):
    assert {fuzz.attempt(kind, 0, number) for number in range(inputs)} == {"read", "refused"}
