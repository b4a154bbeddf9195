"""The corpora and triple sets that the user has imported: one zip each, apart from the cache.

about.json          format, note, counts, and the last change
corpus.json         stories, columns, released queries and predictions
tokens/<n>.json     a tagger's tokens for story n
triples.json        one entry an input row, null where it was skipped
previous/…          the same members before the last change

A change replaces the whole zip under a lock, so a kill leaves the old one or the new. Format 2 only adds
keys and members: a format 1 file is read as it is, and becomes format 2 at its first change.
"""

import io
import json
import os
import re
import secrets
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from narrsim_core import progress
from narrsim_core.errors import InputError, StorageError
from narrsim_core.store import corrections, paths
from narrsim_core.stories import ROLES, Annotation, Corpus, Story, Tokens, Triple

FORMAT = 2
NAME_LENGTH = 60
_PREVIOUS = "previous/"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, RuntimeError)
_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w .()-]*[\w)])?")


@dataclass(frozen=True)
class Saved:
    """One saved dataset. With a `problem` it cannot be opened, only removed.

    `change` describes the last change, which can be undone, or redone if it is `undone`. Each change gives
    a new `revision`.
    """

    name: str
    stories: int = 0
    families: int = 0
    triples: int = 0
    note: str = ""
    problem: str | None = None
    change: str | None = None
    undone: bool = False
    revision: str = field(default="", compare=False)


Members = dict[str, bytes]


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


def describe(name: str) -> Saved:
    """The saved dataset with this name."""
    path = _existing(name)
    with _reading(name):
        status = path.stat()
    return _describe(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def save(
    name: str, corpus: Corpus | None, triples: Sequence[Triple | None] = (), *, replace: bool = False
) -> None:
    """Store a corpus, triples or both. A dataset of that name stays unless `replace` is set."""
    _check_name(name)
    members = _pack(corpus, triples)
    with _locked():
        _check_free(name, name if replace else None)
        previous: Members = {}
        if file(name):
            with suppress(StorageError):  # A damaged dataset can be replaced too.
                previous = _members(name)[0]
        _write(name, members, previous, change="Replaced the whole dataset" if previous else None)


def change(name: str, edit: Callable[[Corpus], tuple[Corpus, str]]) -> tuple[Corpus, str]:
    """Apply `edit` to the corpus as it is now, while other writers wait.

    `edit` returns the new corpus and a description. If it returns the same corpus, nothing is written.
    """
    with _locked():
        if (old := load_corpus(name)) is None:
            raise InputError(f"“{name}” holds triples, which cannot be edited. Import them again instead.")
        new, description = edit(old)
        if new is not old:
            _write(name, _pack(new, load_triples(name)), _members(name)[0], change=description)
        return new, description


def rename(name: str, new: str) -> None:
    """Give a dataset another name."""
    _check_name(new)
    with _locked():
        members = _members(name)[0]
        _check_free(new, name)
        if new != name:
            _write(name, members, {}, change=f"Renamed “{name}” to “{new}”", other_name=name)
            _existing(name).rename(folder() / f"{new}.zip")


def undo(name: str, revision: str | None = None) -> Saved:
    """Take back the last change, which may be an undo. With `revision`, only if that is still current."""
    with _locked():
        members, previous = _members(name)
        about = json.loads(members["about.json"])
        if not about.get("change"):
            raise InputError(f"“{name}” has not been changed, so there is nothing to undo.")
        if revision not in (None, about["revision"]):
            raise InputError(
                f"“{name}” has been changed elsewhere since: {about['change']}. Nothing was undone."
            )
        last = {"change": about["change"], "undone": not about.get("undone")}
        if not (other := about.get("other_name")):
            _write(name, previous, members, **last)
            return describe(name)
        _check_name(other)
        _check_free(other, name)
        _write(name, members, {}, other_name=name, **last)
        _existing(name).rename(folder() / f"{other}.zip")
        return describe(other)


def remove(name: str) -> None:
    """Delete a saved dataset."""
    _existing(name)
    with _locked():
        _existing(name).unlink()


def load_corpus(name: str) -> Corpus | None:
    """The corpus saved under `name`, or None if that dataset has only triples."""
    path = _existing(name)
    paths.note_input(path)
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
        return Corpus(name, stories, queries, stored["predictions"], about["note"], stored.get("header", {}))


def load_triples(name: str) -> tuple[Triple | None, ...]:
    """The triples saved under `name`, with None for each row that the import skipped."""
    path = _existing(name)
    paths.note_input(path)
    with _reading(name), zipfile.ZipFile(path) as archive:
        if not _about(archive, name)["triples"]:
            return ()
        return tuple(
            row and Triple(_story(row["anchor"]), _story(row["a"]), _story(row["b"]), row["a_is_closer"])
            for row in json.loads(archive.read("triples.json"))
        )


def _check_name(name: str) -> None:
    if not is_name(name):
        raise InputError(
            f"“{name[:80]}” cannot be a dataset's name. Use up to {NAME_LENGTH} letters, digits, spaces, "
            "hyphens and dots, starting and ending with a letter or digit."
        )


def _check_free(name: str, own: str | None) -> None:
    for other in _files():
        if other.casefold() == name.casefold() and other != own:
            raise InputError(
                f"There is already a dataset named “{other}”. Choose another name, or remove it."
            )


@contextmanager
def _locked() -> Iterator[None]:
    from filelock import FileLock

    try:
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / ".lock"):
            for draft in folder().glob(".partial-*"):  # Left by a writer that was killed.
                shutil.rmtree(draft, ignore_errors=True)
            yield
    except OSError as error:
        raise paths.cannot_write(folder(), error.strerror) from error


def _members(name: str) -> tuple[Members, Members]:
    """A dataset's members now, and before its last change."""
    path = _existing(name)
    with _reading(name), zipfile.ZipFile(path) as archive:
        _about(archive, name)
        members = {member: archive.read(member) for member in archive.namelist()}
    older = [member for member in members if member.startswith(_PREVIOUS)]
    return members, {member.removeprefix(_PREVIOUS): members.pop(member) for member in older}


def _write(name: str, members: Members, previous: Members, **last: object) -> None:
    about = json.loads(members["about.json"])
    about = {key: about[key] for key in ("stories", "families", "triples", "note")}
    about |= {"format": FORMAT, "revision": secrets.token_hex(8), **last}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member, data in (members | {"about.json": json.dumps(about).encode()}).items():
            archive.writestr(member, data)
        for member, data in previous.items():
            archive.writestr(_PREVIOUS + member, data)
    paths.replace_file(file(name) or folder() / f"{name}.zip", buffer.getvalue())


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
            last = {key: about[key] for key in ("change", "undone", "revision") if key in about}
            return Saved(name, about["stories"], about["families"], about["triples"], about["note"], **last)
    except StorageError as error:
        return Saved(name, problem=str(error))


def _pack(corpus: Corpus | None, triples: Sequence[Triple | None]) -> Members:
    members: Members = {}

    def put(member: str, value: object) -> None:
        members[member] = json.dumps(value).encode()

    about = {"stories": 0, "families": 0, "triples": sum(map(bool, triples)), "note": ""}
    if corpus:
        about |= {"stories": len(corpus), "families": len(corpus.families), "note": corpus.note}
        released = {"queries": corpus.queries, "predictions": corpus.predictions and dict(corpus.predictions)}
        stories = [_entry(story) for story in corpus.stories]
        put("corpus.json", {"stories": stories, "header": dict(corpus.header), **released})
        for number, story in enumerate(progress.track(corpus.stories, "Saving")):
            if story.annotation:
                tokens = vars(story.annotation.read())
                put(f"tokens/{number}.json", {column: list(cells) for column, cells in tokens.items()})
    if any(triples):
        put("triples.json", [triple and _triple_entry(triple) for triple in triples])
    put("about.json", about)
    return members


def _entry(story: Story) -> dict[str, Any]:
    more = {
        "meta": {column: story.cell(column) for column in story.meta},
        "corrections": corrections.kept(story),
        "annotation": story.annotation and story.annotation.digest,
    }
    return {role: getattr(story, role) for role in ROLES} | {
        key: value for key, value in more.items() if value
    }


def _triple_entry(triple: Triple) -> dict[str, Any]:
    stories = {role: _entry(replace(getattr(triple, role), annotation=None)) for role in ("anchor", "a", "b")}
    return {**stories, "a_is_closer": triple.a_is_closer}


def _story(entry: dict[str, Any], tokens: partial[Tokens] | None = None) -> Story:
    annotation = Annotation(entry["annotation"], tokens) if tokens and "annotation" in entry else None
    plain = {role: entry[role] for role in ROLES} | corrections.parse(entry.get("corrections", {}))
    return Story(**plain, annotation=annotation, meta=entry.get("meta", {}))


def _tokens(archive: zipfile.ZipFile, name: str, number: int) -> Tokens:
    with _reading(name):
        return Tokens(**json.loads(archive.read(f"tokens/{number}.json")))
