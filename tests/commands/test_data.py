import json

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
