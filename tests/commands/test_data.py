import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from narrsim_core.commands.data import app
from narrsim_core.datasets import catalog
from narrsim_core.errors import InputError

pytestmark = pytest.mark.usefixtures("home")


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_add_list_and_remove(tmp_path, caplog):
    file = tmp_path / "a.csv"
    file.write_text("Nr;Sippe;Inhalt;Name\n1;x;A fox.;F\n2;x;A vixen.;V\n3;y;;W\n")
    mapping = (
        "--text-column",
        "Inhalt",
        "--family-column",
        "Sippe",
        "--id-column",
        "Nr",
        "--title-column",
        "",
    )
    added = json.loads(run("add", file, "--name", "tales", *mapping, "--json"))
    assert (added["name"], added["stories"], added["families"], added["skipped"]) == ("tales", 2, 1, 1)
    assert "a.csv, row 4: skipped" in caplog.text
    assert catalog.load_corpus("tales").story("2").title == "2"
    with pytest.raises(InputError, match="already a dataset"):
        run("add", file, "--name", "tales", *mapping)
    assert "Saved as “tales”" in run("add", file, "--name", "tales", *mapping, "--replace")
    listed = json.loads(run("list", "--json"))
    assert [dataset["name"] for dataset in listed["datasets"]] == ["demo", "tales"]
    assert listed["fetchable"] == ["remakes", "semeval", "tell-me-again"]
    assert run("remove", "tales") == "Removed tales.\n"
    assert "tales" not in run("list")


def test_fetch_names_the_choices_and_keeps_what_is_there(home):
    with pytest.raises(InputError, match="remakes, semeval, tell-me-again"):
        run("fetch", "nothing")
    (home / "datasets" / "semeval").mkdir(parents=True)
    assert json.loads(run("fetch", "semeval", "--json"))["downloaded"] is False


def test_a_corpus_is_kept_from_the_command_line(narrsim, tmp_path, monkeypatch):
    def data(*arguments):
        code, out, message = narrsim("data", *arguments)
        assert code == 0, message
        return out + message

    monkeypatch.chdir(tmp_path)
    Path("tales.csv").write_text("title,text,Région\nFox,Hope hunts.,Côte\nHare,A hare naps.,Jura\n", "utf-8")
    Path("more.csv").write_text("title¦text\nAnt¦An ant toils.\n", "utf-8")
    data("add", "tales.csv")
    assert "Saved as “tales” " in data("add", "tales.csv", "--replace")
    assert "1 new, 0 changed, 0 repeated" in data("append", "tales", "more.csv", "--separator", "¦")
    assert "family, Région of “Ant”" in data("set", "tales", "3", "family=a=b", "region=côte")
    data("correct", "tales", "1", "--names", "Hope, Reed")
    data("delete", "tales", "2")
    assert data("undo", "tales") == "Undone: Deleted “Hare”.\n"
    data("rename", "tales", "fables")
    data("export", "fables", "part.xlsx", "--where", "region=COTE")
    fox, ant = json.loads(data("show", "fables", "--where", "region=cote", "--json"))["stories"]
    assert (fox["names"], ant["family"], ant["meta"]) == (["Hope", "Reed"], "a=b", {"Région": "côte"})
    assert catalog.load_corpus("part.xlsx").column("title") == ("Fox", "Ant")
    Path("fables").mkdir()
    assert "The dataset “fables” was read, not the folder of that name. Write ./fables" in data(
        "show", "fables"
    )


@pytest.mark.parametrize(
    "command", ["study", "search", "compare", "triples", "embed", "lens extract", "lens train", "data append"]
)
def test_the_reading_can_be_set_wherever_a_table_is_read(narrsim, command):
    usage = narrsim(*command.split(), "--help")[1]
    assert all(flag in usage for flag in ("--sheet", "--header-row", "--separator"))
