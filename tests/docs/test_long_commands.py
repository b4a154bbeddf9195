"""The manual's commands that train, measure or call a service run on small data and loopback servers."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.manual import blocks, having


def lines(name):
    return [line for block in blocks(name, "") for line in block.splitlines()]


@pytest.fixture
def run(checkout, small_data, narrsim, scripted, service, monkeypatch):
    """Runs a line in the copy of the project. It must succeed, and print no figure that is undefined."""
    tools = Path(sys.executable).parent
    monkeypatch.chdir(checkout)
    monkeypatch.setenv("NARRSIM_HOME", str(checkout / "home"))
    monkeypatch.setenv("NARRSIM_DATA", str(small_data))
    monkeypatch.setenv("NARRSIM_BENCH_TRIAL", "1")
    monkeypatch.setenv("MAKEFLAGS", f"BIN={tools}")
    monkeypatch.delenv("ARGS", raising=False)  # Those of `make test`.
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)

    def run(line):
        program, *arguments = shlex.split(line, comments=True)
        if program == "narrsim":
            code, out, err = narrsim(*arguments)
        else:
            done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
            code, out, err = done.returncode, done.stdout, done.stderr
        assert code == 0, f"{line}\n{err}"
        assert not re.search(r"\bnan\b", out), out
        return out

    return run


def test_every_page_with_such_commands_is_run():
    assert having("") == ["README.md", "models.md", "plot.md", "results.md", "services.md"]
    # test_installation.py runs the first, and the second runs these tests.
    assert [line.partition("#")[0].strip() for line in lines("README.md")] == ["make run", "make test"]


@pytest.mark.parametrize("line", lines("results.md"))
def test_a_command_of_the_results_prints_figures(run, line):
    assert re.search(r"\d\.\d", run(line))


def test_the_services_are_called(run, scripted, service):
    for line in lines("services.md"):
        chats, calls = len(scripted.chats), len(service.calls)
        run(line)
        assert (len(scripted.chats) > chats) == ("ollama" in line), line
        assert (len(service.calls) > calls) == ("gemini" in line), line


def test_lens_is_trained(run, checkout):
    for line in lines("models.md"):
        run(line)
        assert (checkout / line.split()[-1]).stat().st_size


def test_retraining_rewrites_the_shipped_files_and_they_give_a_verdict(run, checkout):
    package = checkout / "narrsim_core"
    files = [*package.glob("plot/data/*"), *package.glob("tasks/*/*.json"), *package.glob("tasks/*/*.npz")]
    before = {file: file.read_bytes() for file in files}
    for line in lines("plot.md"):
        run(line)
    assert len(files) == 6
    assert [file.name for file in files if file.read_bytes() == before[file]] == []
    assert "Plot: same" in run("python -m narrsim_core.cli compare story.txt story.txt")
