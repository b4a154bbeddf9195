"""The wheel, in an environment of its own that borrows this one's libraries."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def venv(tmp_path):
    folder = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", ROOT], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def test_an_installed_copy_works_from_an_empty_folder(
    venv, start_server, tab, demo, shared_home, tmp_path, monkeypatch
):
    folder, derived = tmp_path / "empty", tmp_path / "data/narrsim/derived"
    folder.mkdir()
    derived.mkdir(parents=True)
    for name in ("vectors.sqlite", "parses.sqlite"):
        (derived / name).symlink_to(shared_home / "derived" / name)
    monkeypatch.delenv("NARRSIM_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    installed = set(venv.rglob("*"))
    for story in demo.corpus.stories[:2]:
        (tmp_path / f"{story.id}.txt").write_text(story.text)

    command = [venv / "bin/narrsim", "compare", *tmp_path.glob("*.txt"), "--json"]
    found = json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)
    assert found["scores"]["fusion:all"]["percentile"] > 0.99
    assert found["lens"]["cosine"] > 0

    app = start_server([venv / "bin/narrsim", "app", "--headless", "--port"], folder)
    assert "The same plot" in tab.open(f"{app.url}/compare")
    assert not tab.page.locator("[data-testid=stSidebarNav]").count(), "the app's config.toml was not read"
    assert "Leading themes" in tab.go("LENS graph")
    assert (derived / "features.sqlite").is_file()
    assert set(venv.rglob("*")) == installed
    assert not list(folder.iterdir())
    assert not tab.outside
