import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

DATA = Path(os.environ["NARRSIM_DATA"]).resolve() if os.environ.get("NARRSIM_DATA") else None


def _missing(reason):
    if os.environ.get("NARRSIM_TEST_ALL"):
        pytest.fail(f"NARRSIM_TEST_ALL is set, but {reason}")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def missing():
    """Call with a reason: skips on a user's machine, and fails where every test must run."""
    return _missing


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """One cache for the whole run, with no datasets and none of the user's keys or servers."""
    with pytest.MonkeyPatch.context() as patch:
        folder = os.environ.get("NARRSIM_TEST_HOME") or tmp_path_factory.mktemp("home")
        patch.setenv("NARRSIM_HOME", str(folder))
        for name in ("NARRSIM_DATA", "GOOGLE_API_KEY", "GEMINI_API_KEY", "OLLAMA_HOST"):
            patch.delenv(name, raising=False)
        yield Path(folder)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty NARRSIM_HOME for one test."""
    monkeypatch.setenv("NARRSIM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def data():
    """The folder of public datasets."""
    if DATA is None or not DATA.is_dir():
        _missing("the public datasets are needed: point NARRSIM_DATA at them")
    return DATA
