"""The disk cache that the app and the CLI share: one SQLite file for each kind of result.

SQLite gives atomic writes and safe use from several processes. Each value carries a checksum, so
damage that SQLite does not notice is a miss too.
"""

import hashlib
import io
import json
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from narrsim_core.store import paths

T = TypeVar("T")
Arrays = dict[str, np.ndarray]

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_KEYS_PER_QUERY = 900
_WAIT_SECONDS = 120
_LARGEST = 900_000_000  # SQLite holds no larger value; such a result is computed each time.


def key(*parts: object) -> str:
    """A key for `parts`, whose `repr` must be the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_version(*sources: str, libraries: tuple[str, ...] = ()) -> str:
    """A digest of these files and folders of the package, and of these libraries' versions."""
    digest = hashlib.sha256()
    for source in sources:
        root = paths.PACKAGE / source
        for file in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    if libraries:
        from importlib.metadata import version

        digest.update(repr([version(library) for library in libraries]).encode())
    return digest.hexdigest()[:16]


class Cache:
    """Bytes by key. Pass `keep=False` for anything derived from a private story."""

    def __init__(self, kind: str, *, keep: bool = True) -> None:
        self.path = paths.derived() / f"{kind}.sqlite"
        self.keep = keep

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The sound values among those stored under `keys`."""

        def read(db: sqlite3.Connection) -> dict[str, bytes]:
            found: dict[str, bytes] = {}
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                part = keys[start : start + _KEYS_PER_QUERY]
                rows = db.execute(f"SELECT * FROM entries WHERE key IN ({','.join('?' * len(part))})", part)
                found |= {k: v for k, crc, v in rows if isinstance(v, bytes) and zlib.crc32(v) == crc}
            return found

        return self._use(read) if self.path.exists() else {}

    def put_many(self, values: Mapping[str, bytes]) -> None:
        """Store `values` in one transaction."""
        if self.keep and values:
            rows = [
                (name, zlib.crc32(value), value) for name, value in values.items() if len(value) < _LARGEST
            ]
            self._use(lambda db: db.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows))

    def json(self, name: str, make: Callable[[], Any]) -> Any:
        """The JSON value under `name`, made and stored if it is not there."""
        return json.loads(self._bytes(name, lambda: json.dumps(make(), allow_nan=False).encode()))

    def arrays(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        """The arrays under `name`, made and stored if they are not there."""

        def pack() -> bytes:
            buffer = io.BytesIO()
            np.savez(buffer, allow_pickle=False, **make())
            return buffer.getvalue()

        return dict(np.load(io.BytesIO(self._bytes(name, pack))))

    def _bytes(self, name: str, make: Callable[[], bytes]) -> bytes:
        value = self.get_many([name]).get(name)
        if value is None:
            value = make()
            self.put_many({name: value})
        return value

    def _use(self, work: Callable[[sqlite3.Connection], T], *, rebuild: bool = True) -> T:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, crc INT, value BLOB)")
                return work(db)
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
            if rebuild and code == sqlite3.SQLITE_READONLY_DBMOVED:  # Cleared by another process.
                return self._use(work, rebuild=False)
            if not rebuild or code & 0xFF not in _DAMAGED:
                raise paths.cannot_write(self.path, error) from error
        except OSError as error:
            raise paths.cannot_write(self.path, error.strerror) from error
        _remove(self.path)
        return self._use(work, rebuild=False)


def sizes() -> dict[str, int]:
    """Bytes on disk for each kind of result."""
    return {file.stem: file.stat().st_size for file in sorted(paths.derived().glob("*.sqlite"))}


def clear() -> int:
    """Delete every derived result, and return the bytes freed. The user's own data stays."""
    freed = sum(sizes().values())
    _remove(paths.derived())
    return freed


def _remove(path: Path) -> None:
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise paths.cannot_write(path, error.strerror) from error
