"""Datasets by name or by path."""

import json
from pathlib import Path

from narrsim_core.datasets.columns import Columns
from narrsim_core.datasets.demo import demo_corpus, demo_triples
from narrsim_core.datasets.remakes import read_remakes
from narrsim_core.errors import InputError
from narrsim_core.store import paths
from narrsim_core.stories import Corpus, Story, Triple, tidy


def _remakes() -> Path | None:
    root = paths.shared_data()
    return root / "MovieRemakeDataset_NAACL2018" if root else None


def corpus_names() -> list[str]:
    """The corpora that can be opened now, the default first."""
    return ["remakes", "demo"] if _remakes() else ["demo"]


def triple_set_names() -> list[str]:
    """The triple sets that can be opened now."""
    return ["demo"]


def stamp(name: str) -> str:
    """A token that changes when the named dataset's files do."""
    return name


def open_corpus(name: str) -> Corpus:
    """The corpus with this name."""
    if name == "remakes" and (folder := _remakes()):
        return read_remakes(folder)
    if name == "demo":
        return demo_corpus()
    raise InputError(f"There is no corpus named “{name}”.")


def open_triples(name: str) -> tuple[Triple, ...]:
    """The triple set with this name."""
    if name == "demo":
        return demo_triples()
    raise InputError(f"There is no triple set named “{name}”.")


def load_corpus(source: str | Path, columns: Columns | None = None) -> Corpus:
    """The corpus with this name, or at this path."""
    return open_corpus(str(source)) if source in corpus_names() else read_remakes(Path(source))


def load_triples(source: str | Path) -> tuple[Triple, ...]:
    """The triple set with this name, or at this path."""
    if source in triple_set_names():
        return open_triples(str(source))
    rows = map(json.loads, Path(source).read_bytes().splitlines())
    return tuple(
        Triple(a, b, c, row.get("text_a_is_closer"))
        for row in rows
        for a, b, c in [[Story("", key, tidy(row[key])) for key in ("anchor_text", "text_a", "text_b")]]
    )
