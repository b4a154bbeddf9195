"""A corpus that is kept: `narrsim.data`, and the edits and exports under it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest
from openpyxl import load_workbook

from narrsim_core import Corpus, Story, data, load
from narrsim_core.datasets import additions, catalog, edits, exports
from narrsim_core.errors import InputError
from narrsim_core.store import library

TABLE = """Nr,Name,Sippe,Inhalt,Région,Year,Notes
1,Fox,Crow tale,A fox flatters a crow.,Côte d’Azur,1890.0,
2,Vixen,crow  Tale,A vixen praises a raven.,cote d'azur,1901,
3,Hare,Crow tale,A hare naps in a race.,Łódź,,
"""
COLUMNS = {"id_column": "Nr", "family_column": "Sippe", "text_column": "Inhalt"}


@pytest.fixture
def file(tmp_path):
    def write(content, name="more.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture(autouse=True)
def tales(home, file):
    data.add(file(TABLE, "tales.csv"), **COLUMNS)
    return load("tales")


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("REGION=cote d'AZUR", ("1", "2")),
        (["region=lodz", "Région=Côte d'Azur"], ("1", "2", "3")),
        (["sippe=crow tale", "year="], ("3",)),
        ({"year": [1890, 1901], "title": "fox"}, ("1",)),
    ],
)
def test_a_filter_ignores_case_and_accents(tales, where, ids):
    assert tales.where(where).column("id") == ids


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("land=x", "no column “land”.*Région, Year, Notes"),
        ("year=2", "1890.0, 1901"),
        ("year", "COLUMN=VALUE"),
    ],
)
def test_a_filter_that_cannot_match_says_what_would(tales, where, message):
    with pytest.raises(InputError, match=message):
        tales.where(where)


def test_append_tells_new_changed_and_repeated_rows_apart(file):
    more = file(
        "Nr,Name,Sippe,Inhalt,region,Teller\n"
        "1,Fox,,A fox flatters a crow.,,\n"
        "2,Vixen,,A vixen praises a rook.,Jura,\n"
        "7,Ant,Ant tale,An ant stores grain.,,Ines\n"
        "8,Copy,,A hare naps  in a race.,,\n"
        ",Wolf,,A wolf wears a fleece.,,\n"
    )
    planned = data.append("tales", more, dry_run=True)
    assert len(load("tales")) == 3
    assert data.append("tales", more).rows == planned.rows
    assert [(row.action, row.id) for row in planned.rows] == [
        *[("repeated", "1"), ("changed", "2"), ("new", "7"), ("repeated", "3"), ("new", "4")]
    ]
    corpus = load("tales")
    assert planned.rows[1].detail == "Région, text"
    assert corpus.story("2") == Story(
        "2", "Vixen", "A vixen praises a rook.", "crow Tale", meta={"Région": "Jura", "Year": "1901"}
    )
    assert corpus.columns == ("Région", "Year", "Notes", "Teller")
    assert data.append("tales", more).summary == "0 new, 0 changed, 5 repeated, 0 skipped."


def test_two_tables_numbered_from_one_do_not_overwrite_each_other(file, tales):
    more = file("id,title,text\n1,Ant,An ant stores grain all summer.\n")
    with pytest.raises(InputError, match="already that of “Fox”"):
        data.append("tales", more)
    assert data.append("tales", more, id_column="", dry_run=True).rows[0].id == "4"
    assert data.append("tales", file("Lions rest.", "Lion.txt")).rows[0].title == "Lion"
    assert data.append("tales", pd.DataFrame({"text": ["Mice hide."]})).rows[0].id == "5"
    assert data.append("tales", more, overwrite=True).counts["changed"] == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda: data.set("tales", "1", title="Renard", family=None, text="New.", teller="Ines"),
        lambda: data.delete("tales", ["1", "3"]),
        lambda: data.merge("tales"),
        lambda: data.correct("tales", replace(load("tales").story("1"), names=("Fox",))),
        lambda: data.append("tales", pd.DataFrame({"text": ["Mice hide."]})),
        lambda: data.add(pd.DataFrame({"text": ["Mice hide."]}), "tales", replace=True),
        lambda: data.rename("tales", "Fables"),
    ],
)
def test_each_change_can_be_undone_and_redone(tales, change):
    def state():
        return {name: exports.grid(load(name)) for name in catalog.corpus_names() if name != "demo"}

    before, name, after = state(), change().name, state()
    assert after != before
    name = data.undo(name).name
    assert state() == before
    data.undo(name)
    assert state() == after


def test_an_edit_that_is_refused_or_changes_nothing_leaves_the_undo_alone(tales):
    data.set("tales", ["1", "2"], region="Jura")
    assert data.set("tales", "1", region=" Jura ").summary == "Nothing changed."
    for refused, message in [
        (lambda: data.set("tales", "1", text=""), "without a text"),
        (lambda: data.set("tales", "1", id="9"), "id cannot"),
        (lambda: data.set("tales", ["1", "9"], title="x"), "no story with the id “9”"),
        (lambda: data.delete("tales", ["1", "2", "3"]), "every story"),
        (lambda: data.rename("tales", "Demo"), "built-in"),
        (lambda: data.set("demo", "hamlet-1", title="x"), "data copy demo"),
    ]:
        with pytest.raises(InputError, match=message):
            refused()
    assert data.undo("tales").summary == "Undone: Changed the Région of 2 stories."
    assert load("tales").stories == tales.stories


def test_labels_that_differ_in_spacing_case_or_accents_merge_as_the_commonest():
    data.append("tales", pd.DataFrame({"text": ["A.", "B."], "family": ["Crówtale", "Crow tales"]}))
    assert data.show("tales").similar_labels == [["Crow tale", "crow Tale", "Crówtale"]]
    data.merge("tales")
    assert load("tales").families == {"Crow tale": 4, "Crow tales": 1}


def test_two_editors_keep_both_changes_or_are_told(tales):
    revision = (edits.set_families("tales", {"1": "Mine"}, tales), library.describe("tales").revision)[1]
    edits.set_cells("tales", {"1": {"title": "Theirs"}}, tales)
    more = catalog.read(pd.DataFrame({"id": [1], "text": ["A fox flatters a crow."], "title": ["Fox"]}))
    for late in (
        lambda: edits.set_families("tales", {"2": "Theirs", "1": "Theirs"}, tales),
        lambda: edits.delete("tales", ["1"], tales),
        lambda: edits.undo("tales", revision),
        lambda: additions.append("tales", more, seen=tales),
    ):
        with pytest.raises(InputError, match="elsewhere"):
            late()
    assert load("tales").stories == (
        replace(tales.stories[0], family="Mine", title="Theirs"),
        *tales.stories[1:],
    )
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: data.set("tales", "3", {f"c{number}": "x"}), range(6)))
    assert len(load("tales").story("3").meta) == 7


@pytest.mark.parametrize("moment", ["fsync", "replace", "rmdir"])
def test_a_kill_leaves_the_old_corpus_or_the_new(moment):
    script = f"""import os
from narrsim_core import data
os.{moment} = lambda *_, **__: os.kill(os.getpid(), 9)
data.set("tales", ["1", "2", "3"], title="New")"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    assert load("tales").column("title") == (("New",) * 3 if moment == "rmdir" else ("Fox", "Vixen", "Hare"))
    data.delete("tales", "1")
    assert {path.name for path in library.folder().iterdir()} <= {"tales.zip", ".lock"}


@pytest.mark.parametrize("kind", exports.FORMATS)
def test_an_export_imports_again_as_the_same_corpus(tmp_path, kind):
    odd = [
        "=1+1",
        "'=x",
        '="007"',
        "-3",
        "3.10",
        "NA",
        "_x000D_",
        'Zoë, "Ł";\n\tsecond',
        "#N/A",
        "1e5",
        "TRUE",
    ]
    stories = tuple(
        Story(
            f"{cell.split()[0]}",
            cell.split()[0],
            cell,
            "007" if n else None,
            names=("Zoë",) * n,
            meta={"Group": cell, "=x": "y"},
        )
        for n, cell in enumerate(odd)
    )
    data.copy(Corpus("odd", stories, header={"Blank": "Blank"}), "odd")
    data.export("odd", tmp_path / f"odd.{kind}")
    again = load(tmp_path / f"odd.{kind}")
    assert (again.stories, again.columns) == (stories, ("Blank", "Group", "=x"))
    if kind == "xlsx":
        assert "f" not in {
            cell.data_type for row in load_workbook(tmp_path / "odd.xlsx").active for cell in row
        }


def test_an_export_cuts_no_story_and_replaces_no_file_unasked(tmp_path):
    data.set("tales", "1", text="word " * 7000)
    with pytest.raises(InputError, match="text of “Fox” does not fit an Excel cell"):
        data.export("tales", tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="exists"):
        data.export("tales", tmp_path / "tales.csv")
    assert (tmp_path / "tales.csv").read_text(encoding="utf-8") == TABLE
    assert data.show("tales", where="region=lodz").to_frame()["title"].tolist() == ["Hare"]
