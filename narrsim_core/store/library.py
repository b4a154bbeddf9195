"""The corpora and triple sets that the user has imported: one zip each, apart from the cache.

about.json          format, note and counts
corpus.json         stories, released queries and predictions
tokens/<n>.json     a tagger's tokens for story n
triples.json        one entry an input row, null where it was skipped
"""

import io
import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from narrsim_core import progress
from narrsim_core.errors import InputError, StorageError
from narrsim_core.store import paths
from narrsim_core.stories import Annotation, Corpus, Story, Tokens, Triple

FORMAT = 1
NAME_LENGTH = 60
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, RuntimeError)
_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w .()-]*[\w)])?")


@dataclass(frozen=True)
class Saved:
    """One saved dataset. With a `problem` it cannot be opened, only removed."""

    name: str
    stories: int = 0
    families: int = 0
    triples: int = 0
    note: str = ""
    problem: str | None = None


def folder() -> Path:
    """Where the user's datasets are kept."""
    return paths.home() / "library"


def is_name(name: str) -> bool:
    """Whether `name` is safe as a file's name on every system."""
    return len(name) <= NAME_LENGTH and bool(_NAME.fullmatch(name))


def file(name: str) -> Path | None:
    """The file of the dataset with exactly this name, if there is one."""
    return _files().get(name)


def saved() -> list[Saved]:
    """Every saved dataset, by name."""
    found = []
    for path in _files().values():
        try:
            status = path.stat()
        except OSError:  # Removed a moment ago.
            continue
        found.append(_describe(path, (status.st_ino, status.st_mtime_ns, status.st_size)))
    return found


def save(
    name: str, corpus: Corpus | None, triples: Sequence[Triple | None] = (), *, replace: bool = False
) -> None:
    """Store a corpus, triples or both. A dataset of that name stays unless `replace` is set."""
    from filelock import FileLock

    if not is_name(name):
        raise InputError(
            f"“{name[:80]}” cannot be a dataset's name. Use up to {NAME_LENGTH} letters, digits, spaces, "
            "hyphens and dots, starting and ending with a letter or digit."
        )
    data, target = _pack(corpus, triples), folder() / f"{name}.zip"
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / ".lock"):
            for other in _files():
                if other.casefold() == name.casefold() and not (replace and other == name):
                    raise InputError(
                        f"There is already a dataset named “{other}”. Choose another name, or remove it."
                    )
            paths.write_atomic(target, data)
    except OSError as error:
        raise paths.cannot_write(target, error.strerror) from error


def remove(name: str) -> None:
    """Delete a saved dataset."""
    path = _existing(name)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise paths.cannot_write(path, error.strerror) from error


def load_corpus(name: str) -> Corpus | None:
    """The corpus saved under `name`, or None if that dataset has only triples."""
    path = _existing(name)
    with _reading(name):
        archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))  # Tokens outlive a removal.
        about = _about(archive, name)
        if not about["stories"]:
            return None
        stored = json.loads(archive.read("corpus.json"))
        stories = tuple(
            _story(entry, partial(_tokens, archive, name, number))
            for number, entry in enumerate(stored["stories"])
        )
        queries = stored["queries"] and tuple(stored["queries"])
        return Corpus(name, stories, queries, stored["predictions"], about["note"])


def load_triples(name: str) -> tuple[Triple | None, ...]:
    """The triples saved under `name`, with None for each row that the import skipped."""
    path = _existing(name)
    with _reading(name), zipfile.ZipFile(path) as archive:
        if not _about(archive, name)["triples"]:
            return ()
        return tuple(
            row and Triple(_story(row["anchor"]), _story(row["a"]), _story(row["b"]), row["a_is_closer"])
            for row in json.loads(archive.read("triples.json"))
        )


def _files() -> dict[str, Path]:
    try:
        names = sorted(os.listdir(folder()), key=str.casefold)  # noqa: PTH208
    except OSError:
        return {}
    return {
        unicodedata.normalize("NFC", name[:-4]): folder() / name
        for name in names
        if name.endswith(".zip") and not name.startswith(".")
    }


def _existing(name: str) -> Path:
    if path := file(name):
        return path
    raise InputError(f"You have no dataset named “{name}”. `narrsim data list` shows the names.")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"The saved dataset “{name}” cannot be read: {error.strerror}.") from error
    except _DAMAGE as error:
        raise StorageError(
            f"The saved dataset “{name}” is damaged. Remove it and import it again."
        ) from error


def _about(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    about = json.loads(archive.read("about.json"))
    if about["format"] > FORMAT:
        raise StorageError(
            f"“{name}” was saved by a newer narrsim (format {about['format']}; this one reads format "
            f"{FORMAT}). Upgrade narrsim to open it."
        )
    return about


@lru_cache(maxsize=256)
def _describe(path: Path, _version: tuple[int, ...]) -> Saved:
    name = unicodedata.normalize("NFC", path.stem)
    try:
        with _reading(name), zipfile.ZipFile(path) as archive:
            about = _about(archive, name)
            return Saved(name, about["stories"], about["families"], about["triples"], about["note"])
    except StorageError as error:
        return Saved(name, problem=str(error))


def _pack(corpus: Corpus | None, triples: Sequence[Triple | None]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def put(member: str, value: object) -> None:
            archive.writestr(member, json.dumps(value))

        about = (
            {"stories": len(corpus), "families": len(corpus.families), "note": corpus.note} if corpus else {}
        )
        empty = {"stories": 0, "families": 0, "note": ""}
        put("about.json", {"format": FORMAT, "triples": sum(map(bool, triples))} | empty | about)
        if corpus:
            predictions = corpus.predictions and dict(corpus.predictions)
            stories = [_entry(story) for story in corpus.stories]
            put("corpus.json", {"stories": stories, "queries": corpus.queries, "predictions": predictions})
            for number, story in enumerate(progress.track(corpus.stories, "Saving")):
                if story.annotation:
                    tokens = vars(story.annotation.read())
                    put(f"tokens/{number}.json", {column: list(cells) for column, cells in tokens.items()})
        if any(triples):
            put("triples.json", [triple and _triple_entry(triple) for triple in triples])
    return buffer.getvalue()


def _entry(story: Story) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": story.id, "title": story.title, "family": story.family, "text": story.text}
    entry |= {"meta": dict(story.meta)} if story.meta else {}
    return entry | ({"annotation": story.annotation.digest} if story.annotation else {})


def _triple_entry(triple: Triple) -> dict[str, Any]:
    stories = {role: _entry(replace(getattr(triple, role), annotation=None)) for role in ("anchor", "a", "b")}
    return {**stories, "a_is_closer": triple.a_is_closer}


def _story(entry: dict[str, Any], tokens: partial[Tokens] | None = None) -> Story:
    annotation = Annotation(entry["annotation"], tokens) if tokens and "annotation" in entry else None
    plain = {key: entry[key] for key in ("id", "title", "text", "family")}
    return Story(**plain, annotation=annotation, meta=entry.get("meta", {}))


def _tokens(archive: zipfile.ZipFile, name: str, number: int) -> Tokens:
    with _reading(name):
        return Tokens(**json.loads(archive.read(f"tokens/{number}.json")))
