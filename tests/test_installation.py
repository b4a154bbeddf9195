"""What `make run` and the wheel install, against a stand-in for pip; and whom the app answers."""

import http.client
import importlib.util
import re
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PIP = """#!/bin/sh
echo "pip $*"
case "$*" in {succeeds}) exit 0;; esac
exit 1
"""


def by_name(lines):
    found = (Requirement(line) for line in lines if line.strip())
    return {canonicalize_name(requirement.name): requirement.specifier for requirement in found}


def test_the_lock_pins_one_version_within_each_of_the_wheels_ranges():
    ranges = by_name(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    lock = by_name(re.sub("#.*", "", (ROOT / "requirements.txt").read_text()).splitlines())
    assert ranges.keys() == lock.keys()
    for name, [pin] in lock.items():
        assert pin.operator == "==", name
        assert {bound.operator for bound in ranges[name]} == {">=", "<"}, name
        assert pin.version in ranges[name], name


@pytest.fixture
def make_run(tmp_path, missing):
    """`make run`'s output in a copy of the project, whose pip succeeds on these shell patterns."""
    if sys.platform != "linux" or not shutil.which("make"):
        missing("Linux and make are needed")
    for name in ("Makefile", "install.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)

    def run(succeeds):
        for name, script in {
            "pip": PIP.format(succeeds=succeeds),
            "narrsim": "#!/bin/sh\necho opened",
        }.items():
            (tmp_path / ".venv/bin" / name).write_text(script)
            (tmp_path / ".venv/bin" / name).chmod(0o755)
        command = ["make", "--silent", "run", f"PYTHON={sys.executable}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout

    return run


def test_make_run_takes_the_cpu_build_then_the_lock_and_shows_progress(make_run):
    *_, torch, libraries = re.findall("(?m)^pip .*", said := make_run("*whl/cpu*|*--editable*"))
    assert re.search(r"torch==[\d.]+\+cpu --index-url", torch)
    assert "requirements.txt" in libraries
    assert "--quiet" not in torch + libraries
    assert "3 GB" not in said
    assert said.endswith("opened\n")
    assert make_run("*") == "opened\n"


def test_without_the_cpu_build_the_size_of_cuda_is_said_first(make_run):
    said = make_run("*--editable*")
    assert said.index("3 GB") < said.index("--editable")


def test_a_build_of_torch_that_is_there_stays(make_run):
    assert "+cpu" not in make_run("*")


def test_a_failed_installation_is_tried_again(make_run):
    assert "opened" not in make_run("*+cpu*")
    assert "--editable" in make_run("*")


@pytest.mark.parametrize(
    ("python", "system", "machine", "version", "message"),
    [
        ("3.10.9", "Linux", "x86_64", "2.36", "Python 3.10.9"),
        ("3.12.1", "Darwin", "x86_64", "15.1", "Intel Mac"),
        ("3.12.1", "Darwin", "arm64", "13.6", "macOS 13.6"),
        ("3.12.1", "Linux", "x86_64", "2.17", "glibc 2.17"),
        ("3.12.1", "Linux", "x86_64", "", "without glibc"),
        ("3.12.1", "Linux", "armv7l", "2.36", "Linux on armv7l"),
        ("3.11.0", "Darwin", "arm64", "14.0", None),
        ("3.12.1", "Linux", "aarch64", "2.28", None),
        ("3.13.2", "Windows", "AMD64", "", None),
    ],
)
def test_an_unsupported_system_is_told_before_pip_runs(
    monkeypatch, python, system, machine, version, message
):
    spec, calls = importlib.util.spec_from_file_location("install", ROOT / "install.py"), []
    spec.loader.exec_module(install := importlib.util.module_from_spec(spec))
    facts = {"python_version": python, "system": system, "machine": machine}
    facts |= {"mac_ver": (version,), "libc_ver": (version and "glibc", version)}
    for name, value in facts.items():
        monkeypatch.setattr(f"platform.{name}", lambda value=value: value)
    monkeypatch.setattr("subprocess.call", lambda command, **_: calls.append(command) or 0)
    monkeypatch.setattr("sys.argv", ["install.py"])
    if message:
        with pytest.raises(SystemExit, match=message):
            install.main()
    else:
        install.main()
    assert bool(calls) == (message is None)


def test_the_app_answers_only_to_this_machines_names(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def handshake(host):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        headers = {"Host": f"{host}:{port}", "Origin": f"http://{host}:{port}", "Connection": "Upgrade"}
        headers |= {
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "A" * 22 + "==",
        }
        for _ in range(600):
            try:
                connection.request("GET", "/_stcore/stream", headers=headers)
                return connection.getresponse().status
            except ConnectionRefusedError:
                time.sleep(0.1)
            finally:
                connection.close()
        return None

    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.headless=true"]
    with subprocess.Popen([*command, f"--server.port={port}"], cwd=tmp_path) as server:
        try:
            assert [handshake(host) for host in ("localhost", "127.0.0.1", "other.example")] == [
                101,
                101,
                403,
            ]
        finally:
            server.kill()


def test_the_readme_names_the_systems_that_can_install_it():
    readme, installer = (
        " ".join((ROOT / name).read_text("utf-8").split()) for name in ("README.md", "install.py")
    )
    for system in ("glibc 2.28", "macOS 14 or later on Apple silicon", "64-bit Windows"):
        assert system in installer
        assert system in readme
