"""Where narrsim reads and writes, and how it writes without harming an input or leaving half a file."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fnmatch import fnmatchcase
from pathlib import Path

from platformdirs import user_data_path

from narrsim_core.errors import InputError, StorageError

PACKAGE = Path(__file__).resolve().parents[1]
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent  # Where app.py is.
_FILES: ContextVar[dict[tuple[int, int], tuple[str, Path]]] = ContextVar("files")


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


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within the block, no file is both read and written, by whatever names or links."""
    token = _FILES.set({})
    try:
        yield
    finally:
        _FILES.reset(token)


def note_input(path: Path) -> None:
    """Say that a file is about to be read."""
    _note("input", path)


def note_output(path: Path) -> None:
    """Say that a file will be written. The earlier this is said, the less work a refusal wastes."""
    _note("output", path)


def _note(use: str, path: Path) -> None:
    files = _FILES.get(None)
    if files is None or not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises when access is denied)
        return
    status = path.stat()
    first_use, first = files.setdefault((status.st_dev, status.st_ino), (use, path))
    if first_use != use:
        raise InputError(
            f"The output {path if use == 'output' else first} is also an input, and would replace it. "
            "Nothing was written. Choose another name for the output."
        )


def write_atomic(target: Path, data: bytes) -> None:
    """Write the whole of `data` to `target`, or leave `target` as it was. It cannot be an input."""
    note_output(target)
    replace_file(target, data)


def replace_file(target: Path, data: bytes) -> None:
    """As `write_atomic`, for a file of narrsim's own that was read in order to be changed."""
    try:
        if target.is_dir():
            raise InputError(f"{target} is a folder. Give the name of a file to write.")
        if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
            target.write_bytes(data)
            return
        with staged(Path(os.path.realpath(target)) if target.is_symlink() else target) as draft:
            _write(draft, data)
    except OSError as error:
        raise cannot_write(target, error.strerror or error) from error


def write_folder(folder: Path, files: Mapping[str, bytes], owned: Iterable[str] = ()) -> None:
    """Write all of `files` into `folder`, or leave it as it was.

    `owned` are patterns for whatever another run may have written there: those files go. Others stay.
    """
    patterns = list(owned)
    try:
        created = [parent for parent in (folder, *folder.parents) if not parent.exists()]
        if not created and not folder.is_dir():
            raise InputError(f"{folder} is a file. Give the name of a folder to write.")
        old = [
            path.name
            for path in ([] if created else folder.iterdir())
            if path.name in files or any(fnmatchcase(path.name, pattern) for pattern in patterns)
        ]
        for name in old:
            note_output(folder / name)
            if (folder / name).is_dir():
                raise InputError(
                    f"{folder / name} is a folder, where a file is to go. Choose another folder."
                )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _swap(folder, files, old)
        except BaseException:
            with suppress(OSError):
                for parent in created:
                    parent.rmdir()
            raise
    except OSError as error:
        raise cannot_write(folder, error.strerror or error) from error


def _swap(folder: Path, files: Mapping[str, bytes], old: list[str]) -> None:
    """Every old file leaves before a new one comes, so that even a kill cannot mix two runs."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        for name, data in files.items():
            _write(Path(scratch, f"new-{name}"), data)
        moves = [(folder / name, Path(scratch, f"old-{name}")) for name in old]
        moves += [(Path(scratch, f"new-{name}"), folder / name) for name in files]
        done = []
        try:
            for source, target in moves:
                source.replace(target)
                done.append((source, target))
        except BaseException:
            for source, target in reversed(done):
                target.replace(source)
            raise


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
