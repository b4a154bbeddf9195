import csv
import io
import json

import pytest
from openpyxl import Workbook

from narrsim_core import limits
from narrsim_core.datasets.imports import import_upload, preview
from narrsim_core.datasets.tables import NO_COLUMN, Layout
from narrsim_core.datasets.workbooks import sheet_names
from narrsim_core.errors import InputError

HEADER = ["id", "title", "family", "text"]
ROWS = [
    ["007", "NA", "1", 'Zoë loses a shoe, and the prince says "find her".\nHe does; they marry.'],
    ["2", "None", "1", "A maid’s slipper falls off at midnight, so the king’s son searches the land."],
    ["3", "Red, Again", "NA", "Señora Díaz sends her daughter through the forest, where a beast waits."],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows, separator=",", end="\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=end).writerows(rows)
    return buffer.getvalue()


def workbook(change=None, **sheets):
    book, buffer = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(buffer)
    return buffer.getvalue()


def merge_and_pad(sheet):
    sheet.merge_cells("C2:C3")
    sheet["C2"], sheet["A2"], sheet["A3"] = 1.0, 7, 2
    sheet["A2"].number_format = "000"


def read(name, content, **layout):
    return import_upload(name, content if isinstance(content, bytes) else content.encode(), Layout(**layout))


def cells(imported):
    return [[story.id, story.title, story.family, story.text] for story in imported.corpus.stories]


CLEAN = delimited([HEADER, *ROWS])
SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": delimited([HEADER, *ROWS], ";"),
    "sep-line.csv": "sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "tabs.tsv": delimited([HEADER, *ROWS], "\t"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.encode("cp1252"),
    "unicode-text.txt": delimited([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "crlf.CSV": CLEAN.replace("\n", "\r\n"),
    "blank-rows.csv": delimited([[], HEADER, ROWS[0], [""] * 4, [], *ROWS[1:], [" "]]),
    "titled.csv": delimited([["Stories", "", "", ""], ["Collected 2020"], [], HEADER, *ROWS]),
    "repeated-header.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "other-names.csv": delimited([["Story ID", " TITLE ", "cluster_id", "Plot Summary (en)"], *ROWS]),
    "list.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"version": 2, "stories": RECORDS}),
    "by-column.json": json.dumps({name: [record[name] for record in RECORDS] for name in HEADER}),
    "by-id.json": json.dumps({row[0]: dict(zip(HEADER[1:], row[1:], strict=True)) for row in ROWS}),
    "numbers.jsonl": "\n\n".join(map(json.dumps, RECORDS)).replace('"1"', "1.0").replace('"2"', "2"),
    "second-sheet.xlsx": workbook(Notes=[["Draft"]], Tales=[["My tales"], [], HEADER, *ROWS]),
    "merged.xlsx": workbook(merge_and_pad, Tales=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(name):
    assert cells(read(name, SAVED[name])) == ROWS


def test_every_other_column_is_kept():
    first, second = read("a.csv", "Year,text,Region\n0950,A b.,Côte\n,C d.,NA\n").corpus.stories
    assert (first.meta, second.meta) == ({"Year": "0950", "Region": "Côte"}, {"Region": "NA"})


def test_a_very_long_cell_and_an_unquoted_tsv_are_read_whole():
    assert read("a.csv", "text\n" + "word " * 40_000).corpus.stories[0].words == 40_000
    assert cells(read("a.tsv", 'text\tgroup\n"Go," he said.\tx\n'))[0][2:] == ["x", '"Go," he said.']


def test_the_report_tells_each_rows_fate():
    imported = read("a.csv", "id,text,family\n1,A b.,x\n\n1,A  b.,x\n2,,x\n3,A b.,X\n4,C d.,\n")
    assert [story.id for story in imported.corpus.stories] == ["1", "3", "4"]
    assert [(entry.where, entry.action) for entry in imported.report.problems] == [
        ("row 4", "merged"),
        ("row 5", "skipped"),
        ("row 6", "flagged"),
        ("row 6", "flagged"),
        ("row 7", "flagged"),
    ]
    assert imported.report.summary == "3 read, 1 skipped, 1 merged, 3 flagged."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,A b.\n1,C d.\n", "a.csv, row 3: the id “1” is also on row 2"),
        ("a.csv", "plot,summary\nOne tale.,Another.\n", "“plot” or “summary”.*--text-column"),
        ("a.csv", "text,group,label\nA b.,x,y\n", "“group” or “label”.*--family-column"),
        ("a.csv", "year,gross\n1990,3\n", "no column of stories"),
        ("a.csv", "id,text\n1,Fine.\n2,She ran, and fell.\n", "row 3: it has 3 cells"),
        ("a.csv", 'id,text\n1,"Open\n2,Lost.\n', "row 2: a cell opens with a double quote"),
        ("a.csv", b"\x89PNG\0\0", "not text"),
        ("a.csv", "", "is empty"),
        ("a.jsonl", '{"text": "A"}\n{"text": }\n', "a.jsonl, line 2"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", "id,text", "cannot be read as an Excel workbook"),
        ("a.txt", "Once, long ago, there was a king.", "one story, not a corpus"),
        ("a.csv", "text\n" + "a " * (limits.STORY_WORDS + 1), "row 2: .*200,000 words"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_or_ambiguous_file_gets_its_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize("rows", [4, 2000])
def test_too_many_stories_are_refused(monkeypatch, rows):
    monkeypatch.setattr(limits, "CORPUS_STORIES", 3)
    with pytest.raises(InputError, match="the limit is 3 "):
        read("a.csv", "text\n" + "A b.\n" * rows)


def test_the_guess_is_previewed_and_can_be_changed():
    data = delimited([["Nr", "story", "Sippe", "Inhalt"], *ROWS]).encode()
    assert preview("a.csv", CLEAN.encode()).layout == Layout("text", "family", "title", "id", None, 1, ",")
    assert preview("a.csv", data).layout.family == NO_COLUMN
    assert cells(read("a.csv", data, text="inhalt", family="Sippe", title="story", id="Nr")) == ROWS
    assert not read("a.csv", CLEAN, family=NO_COLUMN).corpus.families
    assert "“plot” or “summary”" in preview("a.csv", b"plot,summary\nA b.,C d.").doubts[0]
    with pytest.raises(InputError, match="no column “body”"):
        read("a.csv", CLEAN, text="body")


def test_a_table_with_no_header_keeps_its_first_story():
    assert [row[3] for row in cells(read("a.csv", delimited(ROWS)))] == [row[3] for row in ROWS]


def test_a_sheet_can_be_chosen_and_the_others_are_mentioned():
    data = workbook(One=[HEADER, ROWS[0]], Two=[HEADER, *ROWS[1:]])
    assert sheet_names("a.xlsx", data) == {"Sheet": False, "One": False, "Two": False}
    assert "Two" in read("a.xlsx", data).report.problems[0].detail
    assert cells(read("a.xlsx", data, sheet="Two")) == ROWS[1:]
