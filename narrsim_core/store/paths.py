"""Where narrsim reads and writes, and how it writes without leaving half a file."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from narrsim_core.errors import InputError, StorageError

PACKAGE = Path(__file__).resolve().parents[1]


def home() -> Path:
    """`NARRSIM_HOME`; else `cache/` in a checkout, or the user's data folder when installed."""
    if chosen := os.environ.get("NARRSIM_HOME"):
        return Path(chosen).expanduser()
    checkout = PACKAGE.parent
    if (checkout / "pyproject.toml").is_file() and (checkout / "app.py").is_file():
        return checkout / "cache"
    return user_data_path("narrsim", appauthor=False)


def derived() -> Path:
    """Results that can always be deleted. The user's own data lives beside this folder."""
    return home() / "derived"


def shared_data() -> Path | None:
    """`NARRSIM_DATA`: a further folder of datasets, which is only read."""
    chosen = os.environ.get("NARRSIM_DATA")
    return Path(chosen).expanduser() if chosen else None


def cannot_write(path: Path, cause: object) -> StorageError:
    """The error for a full or read-only disk."""
    return StorageError(
        f"Cannot write {path}: {cause}. Nothing stored was harmed. Free some space or choose a "
        "writable folder (NARRSIM_HOME sets narrsim's own), then try again."
    )


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or a new folder; it becomes `target` if the block succeeds."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            draft = Path(scratch) / target.name
            yield draft
            draft.replace(target)
    except OSError as error:
        raise cannot_write(target, error.strerror or error) from error


def write_atomic(target: Path, data: bytes) -> None:
    """Write the whole of `data` to `target`, or leave `target` as it was."""
    if target.is_dir():
        raise InputError(f"{target} is a folder. Give the name of a file to write.")
    with staged(target) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
