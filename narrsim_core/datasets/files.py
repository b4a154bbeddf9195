"""Bytes and text from a file, a folder or a zip, within the limits. No zip is ever unpacked to disk."""

import io
import math
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

from narrsim_core import limits
from narrsim_core.errors import InputError, NarrsimError
from narrsim_core.progress import Cancelled
from narrsim_core.store import paths
from narrsim_core.stories import tidy

_STRICT = re.compile(rb'(=")http://purl\.oclc\.org/ooxml/(\w+)/')


class TooLargeError(InputError):
    """Past a limit, which ends an import, where a damaged file would only be skipped."""


def suffix(name: str) -> str:
    """A file name's extension, in lower case."""
    return PurePosixPath(name).suffix.lower()


def stem(name: str) -> str:
    """A file name without its folders and extension."""
    return tidy(PureWindowsPath(name).stem)


def check_size(name: str, size: int) -> None:
    """Refuse a file that is over the limit."""
    if size > limits.UPLOAD_BYTES:
        raise TooLargeError(f"{name} is too large: the limit is {limits.UPLOAD_BYTES >> 20} MB. Split it.")


def read_file(path: Path) -> bytes:
    """A file's bytes."""
    paths.note_input(path)
    try:
        check_size(path.name, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else file.read(limits.UPLOAD_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    check_size(path.name, len(data))
    return data


def decode(name: str, data: bytes) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file."""
    from charset_normalizer import from_bytes

    # A one-byte sample and no threshold: validity decides, not how much the text looks like prose.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is not None and "\0" in str(match):
        line = str(match).partition("\0")[0].count("\n") + 1
        raise InputError(f"{name} is not text: line {line} holds a NUL character. Save it as UTF-8 text.")
    if match is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    return str(match)


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Report a parser's failure as a damaged file: the libraries raise every kind of exception."""
    try:
        yield
    except (NarrsimError, Cancelled):
        raise
    except Exception as error:
        raise InputError(
            f"{name} cannot be read as {kind}: it is empty, damaged, locked with a password, or of another "
            "type. Save it again, with no password."
        ) from error


def _hidden(part: str) -> bool:
    return part.startswith((".", "~$")) or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")


class Folder:
    """The files under a folder, by relative path, without those that operating systems leave."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = tidy(path.resolve().name)

    @cached_property
    def files(self) -> list[str]:
        """Every file, sorted."""

        def refuse(error: OSError) -> None:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.")

        found: list[str] = []
        for parent, folders, names in os.walk(self.path, onerror=refuse):
            folders[:] = [folder for folder in folders if not _hidden(folder)]
            inside = Path(parent).relative_to(self.path)
            found += [(inside / name).as_posix() for name in names if not _hidden(name)]
            _check_entries(self.name, len(found))
        return sorted(found)

    def __contains__(self, file: str) -> bool:
        return os.path.isfile(self.path / file)  # noqa: PTH113 (Path.is_file raises when access is denied)

    def read(self, file: str) -> bytes:
        """One file's bytes."""
        if file not in self:
            raise InputError(f"{file} is not a regular file.")
        return read_file(self.path / file)


class Archive:
    """The same view of a zip, which xlsx and docx files are too. The limits count what is read."""

    def __init__(self, name: str, source: bytes | Path, kind: str = "a zip") -> None:
        self.name = name
        if isinstance(source, Path):
            paths.note_input(source)
        with parsing(name, kind):
            self._zip = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
        _check_entries(name, len(self._zip.infolist()))
        self._entries: dict[str, zipfile.ZipInfo] = {}
        self._unpacked = 0
        for entry in self._zip.infolist():
            self._admit(entry)
        self.files = sorted(self._entries)

    def _admit(self, entry: zipfile.ZipInfo) -> None:
        file = entry.filename.replace("\\", "/")
        path = PurePosixPath(file)
        if path.is_absolute() or ".." in path.parts or file[1:3] == ":/":
            raise InputError(f"{self.name}: “{file}” points outside the zip. Zip the folder again.")
        if file.endswith("/") or any(map(_hidden, path.parts)):
            return
        if self._entries.setdefault(str(path), entry) is not entry:
            raise InputError(f"{self.name} holds “{file}” twice. Zip the folder again.")

    def __contains__(self, file: str) -> bool:
        return file in self._entries

    def read(self, file: str) -> bytes:
        """One file's bytes."""
        return self._unpack(self._entries[file])

    def xml_parts(self) -> io.BytesIO:
        """An Office file with its pictures emptied and its XML bounded, for a library that trusts zips.

        Strict Open XML gets the usual namespaces, without which it looks empty.
        """
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
            for file, entry in self._zip.NameToInfo.items():
                xml = self._unpack(entry) if file.lower().endswith((".xml", ".rels")) else b""
                copy.writestr(file, _STRICT.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", xml))
        return buffer

    def _unpack(self, entry: zipfile.ZipInfo) -> bytes:
        check_size(where := f"{self.name}: {entry.filename}", entry.file_size)
        self._unpacked += entry.file_size
        if self._unpacked > (most := limits.ZIP_UNPACKED_BYTES):
            raise TooLargeError(f"{self.name} unpacks to more than the limit of {most >> 30} GB. Split it.")
        # zipfile inflates bzip2 and LZMA without a bound, whatever size the entry declares.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self.name} uses an unusual compression. Zip it again with Deflate.")
        with parsing(where, "part of a zip"), self._zip.open(entry) as stream:
            return stream.read(entry.file_size + 1)


Tree = Folder | Archive


def _check_entries(name: str, count: int) -> None:
    if count > limits.ZIP_ENTRIES:
        raise InputError(f"{name} holds too many files: the limit is {limits.ZIP_ENTRIES:,}. Split it.")
