"""The released contract. These tests use public ways in only, and stay for good.

They pin names, shapes, meanings and lexical scores, but no verdict or neural score that a better
model may correct. A later release may add to anything here.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("released")


@pytest.fixture(scope="package")
def released_folder(tmp_path_factory):
    return shutil.copytree(RELEASED, tmp_path_factory.mktemp("contract") / "user")


@pytest.fixture(autouse=True)
def user(released_folder, monkeypatch):
    """The working folder and the NARRSIM_HOME of someone who used the release."""
    monkeypatch.chdir(released_folder)
    monkeypatch.setenv("NARRSIM_HOME", str(released_folder / "home"))
    return released_folder


@pytest.fixture(scope="session")
def recorded():
    """By name, a `command` and the `output` that the release gave."""
    return json.loads((RELEASED / "outputs.json").read_text(encoding="utf-8"))


@pytest.fixture
def run(narrsim):
    """Runs a command line that must succeed, and returns its output, parsed if it asked for JSON."""

    def run(line):
        code, output, messages = narrsim(*shlex.split(line))
        assert not code, messages
        return json.loads(output) if "--json" in line else output

    return run
