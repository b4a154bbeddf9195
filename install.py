"""Install narrsim into .venv: `python install.py`, with `--cuda` for PyTorch's GPU build.

Old Pythons must be able to run this as far as its message.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PIP = ROOT / ".venv" / ("Scripts/pip.exe" if os.name == "nt" else "bin/pip")
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
SYSTEMS = "Linux with glibc 2.28 or later, macOS 14 or later on Apple silicon, and 64-bit Windows"
_MACHINES = ("x86_64", "amd64", "arm64", "aarch64")
_FAILED = "The installation failed. pip's message above names the cause."


def obstacle() -> str:
    """Why PyTorch and ONNX Runtime have no build for this system, or "" if they have."""
    if _numbers(platform.python_version()) < [3, 11]:
        return f"This is Python {platform.python_version()}. Use 3.11 or later: make run PYTHON=python3.12"
    system, machine = platform.system(), platform.machine().lower()
    library, version = platform.libc_ver()
    if system == "Darwin" and machine != "arm64":
        found = "an Intel Mac, or an Intel build of Python under Rosetta"
    elif system == "Darwin" and _numbers(platform.mac_ver()[0]) < [14]:
        found = f"macOS {platform.mac_ver()[0]}"
    elif system == "Linux" and (library != "glibc" or _numbers(version) < [2, 28]):
        found = f"Linux with glibc {version}" if library == "glibc" else "Linux without glibc"
    elif system not in ("Linux", "Darwin", "Windows") or machine not in _MACHINES:
        found = f"{system} on {machine}"
    elif sys.maxsize < 2**32:
        found = "a 32-bit build of Python"
    else:
        return ""
    return f"This is {found}. PyTorch and ONNX Runtime are built only for {SYSTEMS}."


def install_torch(cuda: bool) -> None:
    """On Linux, PyPI's PyTorch brings CUDA. Get the CPU build first, from pip's own index or PyTorch's."""
    [pin] = [line for line in (ROOT / "requirements.txt").read_text().split() if line.startswith("torch==")]
    if cuda:
        _say("Installing PyTorch with CUDA (about 3 GB).")
        if not _pip("--force-reinstall", pin):
            sys.exit(_FAILED)
        return
    if _pip("--no-deps", "--no-index", "--quiet", pin, hide_errors=True):  # Whichever build is there stays.
        return
    _say("Installing PyTorch's CPU build (about 200 MB). For a GPU: python install.py --cuda")
    for index in ([], ["--index-url", CPU_INDEX, "--retries", "1"]):
        if _pip("--no-deps", f"{pin}+cpu", *index, hide_errors=True):
            return
    _say(f"The CPU build could not be had from {CPU_INDEX}.")
    _say("PyPI's build works too, but brings about 3 GB of CUDA. It comes next; Ctrl-C stops it.")


def main() -> None:
    """Check the system, then install the locked versions, showing pip's progress."""
    parser = argparse.ArgumentParser(description="Install narrsim into .venv.")
    parser.add_argument("--cuda", action="store_true", help="on Linux, take PyTorch's GPU build (3 GB)")
    cuda = parser.parse_args().cuda
    if obstacle():
        sys.exit(f"narrsim cannot be installed here. {obstacle()}")
    _say("Installing narrsim into .venv. The first time takes a minute or two.")
    if not PIP.exists() and subprocess.call([sys.executable, "-m", "venv", str(ROOT / ".venv")]):
        sys.exit(1)
    if platform.system() == "Linux":
        install_torch(cuda)
    _say("Installing the libraries.")
    if not _pip("--requirement", str(ROOT / "requirements.txt"), "--editable", str(ROOT)):
        sys.exit(_FAILED)
    _say(f"Done. Open the app with: {PIP.with_name('narrsim').relative_to(ROOT)} app")


def _pip(*arguments: str, hide_errors: bool = False) -> bool:
    """Python compiles the few modules that are used as they are imported; pip would compile them all."""
    command = [str(PIP), "install", "--disable-pip-version-check", "--no-compile", *arguments]
    return subprocess.call(command, stderr=subprocess.DEVNULL if hide_errors else None) == 0


def _numbers(version: str) -> "list[int]":
    return [int(number) for number in re.findall(r"\d+", version)]


def _say(message: str) -> None:
    print(f"==> {message}", flush=True)


if __name__ == "__main__":
    main()
