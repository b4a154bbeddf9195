"""The manual's examples run as they stand, and its links lead somewhere."""

import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from narrsim_core import Method
from narrsim_core.methods import known_methods
from tests.docs.manual import DOCS, ROOT, blocks, having, text


def commands(name, language):
    lines = (line for block in blocks(name, language) for line in block.splitlines())
    return [words for line in lines if (words := shlex.split(line, comments=True))]


@pytest.fixture
def folder(warm_home, tmp_path, monkeypatch):
    """A copy of docs/examples, with an empty library and the run's cache."""
    monkeypatch.chdir(shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples"))


@pytest.fixture
def run(folder, narrsim):
    """Runs a documented command, which must succeed and write the files that it names."""

    def run(program, *arguments):
        assert program == "narrsim"
        code, out, err = narrsim(*arguments)
        assert code == 0, err
        for flag, value in pairwise(arguments):
            if flag in ("--output", "--report", "--submission", "--trec", "--output-dir"):
                assert Path(value).stat().st_size
        return out

    return run


@pytest.mark.parametrize("name", having("sh"))
def test_the_shell_examples_run(name, run):
    for command in commands(name, "sh"):
        assert run(*command).strip(), command
    if Path("study").exists():
        assert set(re.findall(r"`(pilot_\w+)", text(name))) == {file.stem for file in Path("study").iterdir()}


@pytest.mark.parametrize("name", having("console"))
def test_the_worked_examples_print_what_they_show(name, run):
    for example in "".join(blocks(name, "console")).split("$ ")[1:]:
        command, *shown = example.splitlines()
        printed = run(*shlex.split(command)).splitlines()
        shown = [line for line in shown if line != "…"]
        assert [line for line in printed if line in shown] == shown


@pytest.mark.parametrize("name", having("python"))
def test_the_python_examples_run(name, folder, monkeypatch):
    known_methods()
    monkeypatch.setattr(Method, "named", dict(Method.named))
    for block in blocks(name, "python"):
        exec(block, {"__name__": "example"})


def test_a_users_vectors_stand_beside_fusion_with_a_paired_interval(folder):
    [block] = [block for block in blocks("python.md", "python") if '"mine"' in block]
    exec(block, names := {})
    mine, fusion = names["study"].results["mine"], names["study"].results["fusion"]
    paired = names["study"].difference("mine", "fusion")
    assert paired.difference == pytest.approx(mine.p_at_1 - fusion.p_at_1)
    assert paired.ci[0] <= paired.difference <= paired.ci[1]
    assert paired.ci[0] < paired.ci[1]


def test_a_method_is_one_file_outside_the_package(folder, narrsim, monkeypatch):
    known_methods()
    monkeypatch.setattr(Method, "named", dict(Method.named))
    exec(blocks("architecture.md", "python")[0], {"__name__": "length"})
    assert "length:all" in narrsim("study", "--methods", "tfidf,length:all")[1]
    assert "length" in narrsim("compare", "emperor.txt", "startup.txt", "--methods", "length")[1]
    assert "0.000  emperor" in narrsim("search", "emperor.txt", "--corpus", ".", "--method", "length")[1]


def test_the_architecture_names_real_files():
    files = ["/" + file.relative_to(ROOT).as_posix() for file in (ROOT / "narrsim_core").rglob("*")]
    for name in re.findall(r"`([\w/]+\.(?:py|css|npz))`", text("architecture.md")):
        assert (ROOT / name).exists() or any(file.endswith(f"/{name}") for file in files), name


@pytest.mark.parametrize("name", DOCS)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(name)):
        file = DOCS[name].parent / target if target else DOCS[name]
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]
