import gc
import logging
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from narrsim_core.cli import main
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.space import Space

pytest_plugins = ["tests.stand_ins"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # As the command does.

DATA = Path(os.environ["NARRSIM_DATA"]).resolve() if os.environ.get("NARRSIM_DATA") else None
LONGEST = ("browser", "remakes", "docs", "lens", "tasks", "ui", "contract", "methods", "plot", "text")


def _group(item):
    """Tests that share costly work: an app's server, the encoded remakes, or a folder's fixtures."""
    folder = item.path.parent.name
    return "remakes" if folder != "browser" and "remakes" in item.fixturenames else folder


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A group goes to one worker. The longest start first, so that the workers end together."""
    places = {name: place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(_group(item), len(places)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))


def _missing(reason):
    if os.environ.get("NARRSIM_TEST_ALL"):
        pytest.fail(f"NARRSIM_TEST_ALL is set, but {reason}")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def missing():
    """Call with a reason: skips on a user's machine, and fails where every test must run."""
    return _missing


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory, worker_id):
    """A library for each worker and one cache for all, with none of the user's datasets, keys or servers."""
    folder, base = tmp_path_factory.mktemp("home"), tmp_path_factory.getbasetemp()
    cache = Path(os.environ.get("NARRSIM_TEST_HOME") or (base if worker_id == "master" else base.parent))
    (cache / "derived").mkdir(parents=True, exist_ok=True)
    (folder / "derived").symlink_to((cache / "derived").resolve())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NARRSIM_HOME", str(folder))
        for name in ("NARRSIM_DATA", "GOOGLE_API_KEY", "GEMINI_API_KEY", "OLLAMA_HOST"):
            patch.delenv(name, raising=False)
        yield folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty NARRSIM_HOME for one test."""
    monkeypatch.setenv("NARRSIM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def warm_home(home, shared_home):
    """The same, with the run's cache."""
    home.mkdir()
    (home / "derived").symlink_to(shared_home / "derived")
    return home


@pytest.fixture(scope="session")
def data():
    """The folder of public datasets."""
    if DATA is None or not DATA.is_dir():
        _missing("the public datasets are needed: point NARRSIM_DATA at them")
    return DATA


@pytest.fixture(scope="session")
def demo():
    """The demo corpus's space, fitted once for the whole run."""
    return Space(demo_corpus())


@pytest.fixture(scope="session")
def remakes(data):
    """The annotated remakes' space."""
    return Space(load_corpus(data / "MovieRemakeDataset_NAACL2018"))


@pytest.fixture
def narrsim(monkeypatch, capsys):
    """Runs the command line in this process, and returns its exit code, output and messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["narrsim", *map(str, arguments)])
        for name in ("handlers", "propagate"):  # The command sets both.
            monkeypatch.setattr(
                logging.getLogger("narrsim"), name, getattr(logging.getLogger("narrsim"), name)
            )
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def python():
    """Runs a script in a new process, with these further environment variables, and returns its output."""

    def run(script, *arguments, **env):
        command = [sys.executable, "-c", script, *map(str, arguments)]
        done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
