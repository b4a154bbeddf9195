"""A copy of the project, with its data and its training cut down so that its long commands take seconds."""

import json
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest

from narrsim_core.datasets import remakes
from tests.docs.manual import ROOT

FAMILIES, ROWS, WORDS = 6, 6, 80
FILM_FAMILIES = 12
DEMO = ("cinderella", "dracula", "hamlet", "odyssey")
FEWER_STEPS = {
    "regression.py": ("_STARTS = 10\n_STEPS = 300", "_STARTS = 2\n_STEPS = 30"),
    "tuning.py": (
        "written: float = 4\n    summaries: float = 2",
        "written: float = 1\n    summaries: float = 1",
    ),
}
TEXTS = ("text", "anchor_text", "text_a", "text_b", "a", "b", "decoy")


def shrink(source, target):
    """The first families of a JSON Lines file, or a few of its rows, with each story cut short."""
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    if "family" in rows[0]:
        families = list(dict.fromkeys(row["family"] for row in rows))[:FAMILIES]
        rows = [row for row in rows if row["family"] in families]
    else:
        rows = rows[:: max(1, len(rows) // (1 if "characters" in rows[0] else ROWS) - 1)]
    for row in rows:
        for place, telling in enumerate(row.get("tellings", ())):
            telling["setting"] = str(place % 2)  # A setting is learnt from several tellings.
        if "characters" not in row:  # LitBank's labels point into its whole texts.
            row |= {
                key: " ".join(row[key].split(" ")[:WORDS]) for key in TEXTS if isinstance(row.get(key), str)
            }
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("".join(json.dumps(row) + "\n" for row in rows))


def shrink_remakes(source, target):
    """The shortest families, and the shortest of those whose films all have 500 words."""
    lines = sorted((source / remakes.TSV).read_text("utf-8").rstrip("\n").split("\n"), key=len)
    long = [line for line in lines if min(len(text.split()) for text in line.split("\t")[3::3]) >= 500]
    lines = lines[:FILM_FAMILIES] + long[:2]
    families = defaultdict(list)
    (target / remakes.ANNOTATIONS).mkdir(parents=True)
    for family, *cells in (line.rstrip("\t").split("\t") for line in lines):
        for film in cells[::3]:
            families[family].append(film)
            shutil.copy(source / remakes.ANNOTATIONS / f"{film}.processed", target / remakes.ANNOTATIONS)
    (target / remakes.TSV).write_text("\n".join(lines), "utf-8")
    hits = [f"{film},{films[film == films[0]]}" for films in families.values() for film in films]
    (target / remakes.PREDICTIONS).write_text("\n".join(["testMovieId,predictedMovieId", *hits]))


@pytest.fixture(scope="session")
def small_data(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for file in data.glob("*/*.jsonl"):
        shrink(file, folder / file.relative_to(data))
    shrink_remakes(data / remakes.FOLDER, folder / remakes.FOLDER)
    return folder


@pytest.fixture(scope="session")
def checkout(small_data, shared_home, tmp_path_factory):
    """The commands that retrain write into this copy."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("narrsim_core", "benchmarks"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    (folder / "home/derived").mkdir(parents=True)
    for name in ("derived/vectors.sqlite", "derived/parses.sqlite"):  # A copy, since benchmarks empty it.
        with (
            closing(sqlite3.connect(shared_home / name)) as warm,
            closing(sqlite3.connect(folder / "home" / name)) as own,
        ):
            warm.backup(own)
    for name, (full, brief) in FEWER_STEPS.items():
        code = (file := folder / "narrsim_core/training/plot" / name).read_text()
        assert full in code
        file.write_text(code.replace(full, brief))
    (folder / ".venv").mkdir()
    (folder / ".venv/app-installed").touch()
    (folder / "script.py").touch()
    shutil.copy(ROOT / "docs/examples/emperor.txt", folder / "story.txt")
    for file in ROOT.glob("data/*/*.jsonl"):
        if not file.match("train-[!e].jsonl"):
            shrink(file, folder / file.relative_to(ROOT))
    for file in folder.glob("narrsim_core/datasets/demo_stories/*"):
        if file.stem not in DEMO:
            file.unlink()
    kept = "".join(map(Path.read_text, small_data.glob("*/families.jsonl")))
    leads = folder / "benchmarks/tale_leads.toml"
    lines = leads.read_text().splitlines(keepends=True)
    leads.write_text("".join(line for line in lines if f'"{line.partition(" = ")[0]}"' in kept))
    return folder
