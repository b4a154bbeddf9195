"""Datasets by name or by path. `open_…` take only names, so that pages can pass on what a visitor chose."""

import hashlib
import logging
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from narrsim_core.datasets import demo, fetch, imports, remakes, triples
from narrsim_core.datasets.files import read_file, stem
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.public import PUBLIC, downloads_folder, locate
from narrsim_core.datasets.report import Imported
from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import InputError
from narrsim_core.store import library
from narrsim_core.stories import Corpus, Story, Triple, tidy

if TYPE_CHECKING:
    from pandas import DataFrame

_BUILT_IN = ("demo", *PUBLIC, *fetch.DOWNLOADS)


@dataclass(frozen=True)
class Dataset:
    """One dataset on this machine. "supplied" files are the user's own copy of a public one.

    With a `problem` it cannot be opened, only removed.
    """

    name: str
    origin: Literal["built in", "fetched", "supplied", "imported"]
    corpus: bool
    triples: bool
    note: str
    problem: str | None = None

    @property
    def removable(self) -> bool:
        """Whether `remove` can delete it."""
        return self.origin in ("fetched", "imported")


def datasets() -> list[Dataset]:
    """Every dataset on this machine, the default corpus first and the user's last."""
    found = {"demo": Dataset("demo", "built in", True, True, demo.NOTE)}
    for name, public in PUBLIC.items():
        corpus, rows = locate(public.corpus), locate(public.triples)
        if path := corpus or rows:
            fetched = path.is_relative_to(downloads_folder() / fetch.DOWNLOADS[public.download].folder)
            found[name] = Dataset(
                name, "fetched" if fetched else "supplied", bool(corpus), bool(rows), public.note
            )
    for own in library.saved():
        listed = Dataset(own.name, "imported", own.stories > 0, own.triples > 0, own.note, own.problem)
        if own.name != "demo":
            found[own.name] = listed
    order = ["remakes", "demo", *PUBLIC]
    return sorted(found.values(), key=lambda one: order.index(one.name) if one.name in order else len(order))


def corpus_names() -> list[str]:
    """The corpora that can be opened now, the default first."""
    return [dataset.name for dataset in datasets() if dataset.corpus]


def triple_set_names() -> list[str]:
    """The triple sets that can be opened now."""
    return [dataset.name for dataset in datasets() if dataset.triples]


def stamp(name: str) -> str:
    """A token that changes when the named dataset's files do."""
    public = PUBLIC.get(name)
    found = [library.file(name), *((locate(public.corpus), locate(public.triples)) if public else ())]
    files: list[Path | os.DirEntry[str]] = [file for file in found if file]
    for file in found:
        if file and file.name == remakes.TSV:
            files += [file.with_name(remakes.QUERIES), file.with_name(remakes.PREDICTIONS)]
            with suppress(OSError):
                files += os.scandir(file.with_name(remakes.ANNOTATIONS))
    states = []
    for each in files:
        with suppress(OSError):
            status = each.stat()
            states.append((os.fspath(each), status.st_ino, status.st_mtime_ns, status.st_size))
    return hashlib.sha256(repr((name, sorted(states))).encode()).hexdigest()[:16]


def open_corpus(name: str) -> Corpus:
    """The corpus with this name."""
    if name == "demo":
        return demo.demo_corpus()
    if library.file(name):
        if corpus := library.load_corpus(name):
            return corpus
    elif name in PUBLIC and (path := locate(PUBLIC[name].corpus)):
        return changed(_corpus(imports.import_path(path)), name=name, note=PUBLIC[name].note)
    raise _unknown(name, "corpus", corpus_names())


def open_triples(name: str) -> tuple[Triple, ...]:
    """The triple set with this name."""
    return tuple(triple for triple in _open_rows(name) if triple)


def read(source: "str | Path | DataFrame", layout: Layout = GUESS, like: Corpus | None = None) -> Imported:
    """What a file, a folder or a DataFrame holds. `like` is the corpus that it will join, if any."""
    if isinstance(source, str | os.PathLike):
        return imports.import_path(Path(os.path.expanduser(source)), layout, like)  # noqa: PTH111 (see _path)
    from pandas import DataFrame

    if not isinstance(source, DataFrame):
        raise InputError(
            f"Cannot read stories from a {type(source).__name__}. Give a path or a pandas DataFrame, such as "
            'DataFrame({"text": texts}) or corpus.to_frame().'
        )
    return imports.import_frame(source, layout, like)


def load_corpus(source: "str | Path | DataFrame", layout: Layout = GUESS) -> Corpus:
    """The corpus with this name, at this path or in this frame. The import's problems are logged."""
    if isinstance(source, str | Path) and _path(source, corpus_names()) is None:
        return open_corpus(str(source))
    imported = read(source, layout)
    corpus = _corpus(imported)
    imported.report.log()
    return corpus


def load_triples(source: str | Path, layout: Layout = GUESS) -> tuple[Triple, ...]:
    """The triples with this name, or at this path, in input order. Skipped rows are logged."""
    return tuple(triple for triple in load_triple_rows(source, layout) if triple)


def load_triple_rows(source: str | Path, layout: Layout = GUESS) -> tuple[Triple | None, ...]:
    """As `load_triples`, with None for each skipped row, so that a submission can line up."""
    path = _path(source, triple_set_names())
    return _open_rows(str(source)) if path is None else _rows(path, layout)


def load_texts(path: str | Path, layout: Layout = GUESS) -> tuple[Story, ...]:
    """One story for each row of a file such as Track B's, in order, repeated and empty ones too."""
    table = imports.read_table(tidy(Path(path).name), read_file(Path(path)), layout)
    stories, report = triples.texts_from_table(table, layout.text)
    report.log()
    return stories


def own_name(imported: Imported) -> str:
    """The dataset's name that the imported file's name gives."""
    wanted = imported.corpus.name if imported.corpus else stem(imported.report.source)
    return re.sub(r"\W+", "-", wanted)[: library.NAME_LENGTH - 5].strip("-") or "stories"


def suggest_name(imported: Imported) -> str:
    """A name under which `imported` can be saved now."""
    base = own_name(imported)
    taken = {dataset.name.casefold() for dataset in datasets()} | set(_BUILT_IN) - {imported.kind}
    name, number = base, 1
    while name.casefold() in taken or not library.is_name(name):
        number += 1
        name = f"{base}-{number}"
    return name


def save(imported: Imported, name: str | None = None, *, replace: bool = False) -> str:
    """Keep an import under `name` or a suggested one, and return that name.

    A public dataset's name is only for a copy of that dataset, while this machine has no other.
    """
    if name is None:
        name = own_name(imported) if replace else suggest_name(imported)
    name = tidy(name)
    if name != imported.kind or name not in PUBLIC or locate(PUBLIC[name].corpus):
        check_not_built_in(name)
    library.save(name, imported.corpus, imported.triple_rows, replace=replace)
    return name


def check_not_built_in(name: str) -> None:
    """Refuse a name that would hide a built-in dataset."""
    if name.casefold() in _BUILT_IN:
        raise InputError(f"“{name}” is the name of a built-in dataset. Choose another name (--name).")


def is_editable(name: str) -> bool:
    """Whether this is one of the user's own corpora. The others can be copied, and the copy edited."""
    return any(own.name == name and own.stories for own in library.saved())


def remove(name: str) -> None:
    """Delete an imported dataset, or the whole download that a fetched one came in."""
    download = PUBLIC[name].download if name in PUBLIC else name
    if library.file(name):
        library.remove(name)
    elif download in fetch.DOWNLOADS and fetch.is_fetched(download):
        fetch.remove(download)
    elif any(dataset.name == name for dataset in datasets()):
        raise InputError(f"“{name}” was neither imported nor fetched, so narrsim does not delete it.")
    else:
        raise InputError(f"There is no dataset named “{name}”. `narrsim data list` shows the names.")


def _path(source: str | Path, names: list[str]) -> Path | None:
    """The path that `source` means, or None for a name. As a string, a dataset's name wins."""
    if isinstance(source, str) and (source in names or not source):
        if os.path.lexists(source):
            kind = "folder" if os.path.isdir(source) else "file"  # noqa: PTH112 (Path.is_dir raises when access is denied)
            logging.getLogger("narrsim").warning(
                "The dataset “%s” was read, not the %s of that name. Write ./%s for the %s.",
                *(source, kind) * 2,
            )
        return None
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises on "~nobody")
    name_like = library.is_name(str(source)) and not path.suffix
    return None if not os.path.lexists(path) and (name_like or library.file(str(source))) else path


def _open_rows(name: str) -> tuple[Triple | None, ...]:
    if name == "demo":
        return demo.demo_triples()
    if library.file(name):
        if rows := library.load_triples(name):
            return rows
    elif name in PUBLIC and (path := locate(PUBLIC[name].triples)):
        return _rows(path)
    raise _unknown(name, "triple set", triple_set_names())


def _rows(path: Path, layout: Layout = GUESS) -> tuple[Triple | None, ...]:
    imported = imports.import_triples(path, layout)
    if imported.kind == "triples":
        imported.report.log()
    return imported.triple_rows


def _corpus(imported: Imported) -> Corpus:
    if imported.corpus is None:
        raise InputError(
            f"{imported.report.source} holds triples, not a corpus. Use `narrsim triples` on it."
        )
    return imported.corpus


def _unknown(name: str, kind: str, names: list[str]) -> InputError:
    if name in PUBLIC and not any(dataset.name == name for dataset in datasets()):
        download = PUBLIC[name].download
        return InputError(
            f"“{name}” is not here yet. Fetch it on the Data page, or run `narrsim data fetch {download}`."
        )
    return InputError(f"Found no {kind} named “{name}”. Choose one of: {', '.join(names)}.")
