"""The docs' `sh` and `python` examples run. Their other commands, which need downloads or hours, parse."""

import csv
import re
import shlex
from pathlib import Path

import pytest
import typer

from narrsim_core import Method
from narrsim_core.cli import app
from narrsim_core.methods import known_methods

ROOT = Path(__file__).parents[1]
DOCS = {file.name: file for file in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(name, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", DOCS[name].read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [code for tag, code in found if tag == language]


def commands(name, language):
    lines = (line for block in blocks(name, language) for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("narrsim ")]


@pytest.fixture
def folder(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, story in {"a.txt": "macbeth-1", "b.txt": "macbeth-2"}.items():
        Path(file).write_text(demo.corpus.story(story).text, "utf-8")
    with Path("tales.csv").open("w", newline="", encoding="utf-8") as out:
        rows = [(story.title, story.family, story.text) for story in demo.corpus.stories[:12]]
        csv.writer(out).writerows([("title", "family", "text"), *rows])
    return tmp_path


def test_the_shell_examples_run(folder, narrsim):
    for arguments in commands("cli.md", "sh"):
        code, out, err = narrsim(*arguments)
        assert code == 0, err
        assert out.strip()
    assert "The same plot" in (folder / "comparison.html").read_text("utf-8")
    listed = set(re.findall(r"`(pilot_\w+)", DOCS["cli.md"].read_text("utf-8")))
    assert listed == {file.stem for file in (folder / "study").iterdir()}


def test_the_python_examples_run(folder, capsys):
    for block in blocks("python.md", "python"):
        exec(block, {})
    assert "The same plot, with new names." in capsys.readouterr().out


def test_a_method_is_one_file_outside_the_package(folder, narrsim, monkeypatch):
    known_methods()
    monkeypatch.setattr(Method, "named", dict(Method.named))
    exec(blocks("architecture.md", "python")[0], {"__name__": "length"})
    assert "length:all" in narrsim("study", "--methods", "tfidf,length:all")[1]
    assert "length" in narrsim("compare", "a.txt", "b.txt", "--methods", "length")[1]
    assert "0.000  Macbeth" in narrsim("search", "a.txt", "--method", "length")[1]


def test_every_other_command_names_real_options():
    listed = [arguments for name in DOCS for arguments in commands(name, "")]
    assert listed
    for arguments in listed:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("narrsim", arguments)


@pytest.mark.parametrize("name", DOCS)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", DOCS[name].read_text("utf-8")):
        file = DOCS[name].parent / target if target else DOCS[name]
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
