"""Checks an installed copy. Only .ci/wheel runs it, with NARRSIM_INSTALLED as its venv."""

import json
import os
import subprocess
from pathlib import Path


def test_an_installed_copy_works_from_an_empty_folder(start_server, tab, demo, tmp_path, monkeypatch):
    venv, folder = Path(os.environ["NARRSIM_INSTALLED"]), tmp_path / "empty"
    folder.mkdir()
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
    assert (tmp_path / "data/narrsim/derived").is_dir()
    assert set(venv.rglob("*")) == installed
    assert not list(folder.iterdir())
    assert not tab.outside
