"""spaCy's small English pipeline: where it comes from, and how it is loaded without torch."""

import hashlib
import importlib.util
import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from narrsim_core.errors import BackendError
from narrsim_core.progress import report
from narrsim_core.store import paths

PACKAGE, VERSION = "en_core_web_sm", "3.8.0"
NAME = f"{PACKAGE}-{VERSION}"
WHEEL = f"{NAME}-py3-none-any.whl"
RELEASE = f"https://github.com/explosion/spacy-models/releases/download/{NAME}"
SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"

_LABEL = "Downloading the English parser (12 MB)"
_TIMEOUT_SECONDS, _CONDA_SECONDS, _LARGEST = 15, 300, 50 * 2**20


def find() -> Path | None:
    """The pipeline's folder, if it is here: `NARRSIM_PARSER`, an installed package, or a download."""
    if chosen := os.environ.get("NARRSIM_PARSER"):
        root = Path(chosen).expanduser()
        for folder in (root, root / NAME, root / PACKAGE / NAME):
            if (folder / "config.cfg").is_file():
                return folder
        raise BackendError(
            f"NARRSIM_PARSER names {root}, which does not hold {NAME}. Correct it, or unset it."
        )
    folders = filter(None, (_installed(), _kept()))
    return next((folder for folder in folders if (folder / "config.cfg").is_file()), None)


def fetch() -> Path:
    """The pipeline's folder. It is downloaded if need be: from its makers, else from conda-forge."""
    if folder := find():
        return folder
    causes = []
    for route in (_from_makers, _from_conda):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                route(Path(scratch))
            except BackendError as error:
                causes.append(str(error))
                continue
            if not find():  # Another process may have been quicker.
                shutil.rmtree(_kept(), ignore_errors=True)
                with paths.staged(_kept()) as draft:
                    shutil.copytree(Path(scratch, "model", PACKAGE, NAME), draft)
            return _kept()
    raise BackendError(
        f"The English parser, {NAME}, could not be fetched: {'; '.join(causes)}. Try again when online, or "
        f"copy {RELEASE}/{WHEEL} to this machine and install it with pip. Methods that need no cast, such "
        "as tfidf, work without it."
    )


@cache
def load() -> Any:
    """The tagger, parser and lemmatiser. Names are found before parsing, so the recogniser is left out."""
    folder = fetch()
    report("Loading the parser")
    try:
        return _import_spacy().load(folder, exclude=["ner", "senter"])
    except Exception as error:  # Its files are read by several libraries, which share no error class.
        raise BackendError(
            f"The English parser in {folder} is damaged. Delete that folder, and try again."
        ) from error


def _installed() -> Path | None:
    package = importlib.util.find_spec(PACKAGE)
    return Path(package.origin).with_name(NAME) if package and package.origin else None


def _kept() -> Path:
    """Beside other programs' downloads, like the encoder, so that every NARRSIM_HOME shares one copy."""
    return user_cache_path("narrsim", appauthor=False) / NAME


def _from_makers(scratch: Path) -> None:
    import requests

    mirror = os.environ.get("NARRSIM_MIRROR", "").rstrip("/")
    url, data = f"{f'{mirror}/{NAME}' if mirror else RELEASE}/{WHEEL}", bytearray()
    report(_LABEL)
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
            reply.raise_for_status()
            for chunk in reply.iter_content(2**18):
                data += chunk
                report(_LABEL, len(data) // 1024, int(reply.headers.get("Content-Length", 0)) // 1024)
                if len(data) > _LARGEST:
                    break
    except requests.RequestException as error:
        raise BackendError(f"{url} could not be reached") from error
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise BackendError(f"{url} does not match its checksum")
    zipfile.ZipFile(io.BytesIO(data)).extractall(scratch / "model")


def _from_conda(scratch: Path) -> None:
    """micromamba checks the package against conda-forge's checksum."""
    if not (program := shutil.which("micromamba")):
        raise BackendError("micromamba, which could get it from conda-forge, is not installed")
    report(_LABEL)
    command = [program, "create", "--yes", "--no-deps", "--prefix", str(scratch / "model")]
    command += ["--channel", "conda-forge", f"spacy-model-{PACKAGE}={VERSION}"]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=_CONDA_SECONDS)
    except (OSError, subprocess.SubprocessError) as error:
        raise BackendError("micromamba could not get it from conda-forge") from error


class _WithoutTorch:
    """An import hook under which one thread finds no torch. Other threads import it as ever."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()

    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch" and threading.get_ident() == self.thread:
            raise ModuleNotFoundError("torch is not needed by this pipeline", name=name)


def _import_spacy() -> Any:
    """spaCy's thinc imports torch if it can, which takes seconds. Only its transformer plug-ins need it."""
    if not any(map(importlib.util.find_spec, ("spacy_transformers", "spacy_curated_transformers"))):
        hook: Any = _WithoutTorch()
        sys.meta_path.insert(0, hook)
        try:
            import thinc.compat  # noqa: F401
        finally:
            sys.meta_path.remove(hook)
    import spacy

    return spacy
