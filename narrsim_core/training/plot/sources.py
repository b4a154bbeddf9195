"""The stories that the plot model learns from, and the fixed splits that keep its stages apart."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from narrsim_core.datasets.catalog import open_corpus
from narrsim_core.errors import InputError
from narrsim_core.store import paths
from narrsim_core.stories import Story, tidy
from narrsim_core.tasks.study.design import Design, split_queries
from narrsim_core.text.document import Document

WRITTEN = paths.PACKAGE.parent / "data" / "moved"
_FILES = {
    "squality": "squality/plots.jsonl",
    "aesop": "aesop/families.jsonl",
    "grimm": "grimm/families.jsonl",
    "shakespeare": "shakespeare/families.jsonl",
}
_DUPLICATE = 0.18  # The TF-IDF cosine, names left in, from which two summaries may be of one work.

Families = dict[str, list[Document]]


def lot(name: str, lots: int) -> int:
    """A number under `lots` that depends on `name` alone, so that a split survives new data."""
    return int(hashlib.sha256(name.encode()).hexdigest(), 16) % lots


def rows(path: Path) -> list[dict[str, Any]]:
    """A JSON Lines file."""
    if not path.is_file():
        raise InputError(f"{path} is missing. docs/plot.md lists the files that are needed.")
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def public(name: str) -> list[dict[str, Any]]:
    """A file of public data."""
    if (folder := paths.shared_data()) is None:
        raise InputError("Point NARRSIM_DATA at the public datasets that docs/plot.md lists.")
    return rows(folder / name)


@cache
def read(text: str) -> Document:
    """A text with no title or label, read as a pasted one is."""
    return Document.of(Story("", "", tidy(text)))


def read_sentences(sentences: Sequence[str]) -> Document:
    """A text that is divided where its labels are. A line that the reader sets aside is an empty sentence."""
    lines = [" ".join(tidy(sentence).split()) for sentence in sentences]
    document, spans, end = Document.of(Story("", "", "\n\n".join(lines))), [], 0
    for line in lines:
        start = document.text.find(line, end)
        spans.append((end, end) if start < 0 else (start, end := start + len(line)))
    document.sentences = spans
    return document


@dataclass(frozen=True, eq=False)
class Telling:
    """`beats` has each sentence's beats, and `cast` a name by role. A near miss has a `change`."""

    sentences: list[str]
    beats: list[list[int]]
    setting: str
    cast: dict[str, str]
    change: str | None = None

    @cached_property
    def document(self) -> Document:
        """Its text, sentence for sentence."""
        return read_sentences(self.sentences)


@dataclass(frozen=True, eq=False)
class Plot:
    """One plot's abstract `beats`, its tellings, and other plots that were written to resemble them.

    `decoys` has, by the place of a telling, another plot with that telling's setting and words.
    """

    id: str
    beats: list[str]
    tellings: list[Telling]
    near_misses: list[Telling]
    decoys: dict[int, str]

    @property
    def tunes_encoder(self) -> bool:
        """Three plots in four do. The small models are fitted on the rest, which it has never seen."""
        return lot(self.id, 4) > 0


@cache
def plots() -> list[Plot]:
    """The model-written training plots."""

    def telling(row: dict[str, Any]) -> Telling:
        beats = row.get("sentence_beats") or [[beat] for beat in range(len(row["sentences"]))]
        return Telling(row["sentences"], beats, row["setting"], row["cast"], row.get("change"))

    decoys: dict[str, dict[int, str]] = defaultdict(dict)
    for row in rows(WRITTEN / "decoys.jsonl"):
        decoys[row["plot"]][row["telling"]] = row["text"]
    return [
        Plot(
            row["id"],
            row["beats"],
            [*map(telling, row["tellings"])],
            [*map(telling, row.get("near_misses", []))],
            decoys[row["id"]],
        )
        for file in sorted(WRITTEN.glob("train-*.jsonl"))
        for row in rows(file)
    ]


def look_alikes() -> Families:
    """Groups of different plots that share a setting and its words."""
    return {row["id"]: [*map(read, row["texts"])] for row in rows(WRITTEN / "look-alikes.jsonl")}


def families(name: str) -> Families:
    """A public file's stories, by family."""
    found = defaultdict(list)
    for row in public(name):
        found[row["family"]].append(read(row["text"]))
    return dict(found)


def tell_me_again(*, tunes_encoder: bool) -> Families:
    """One half of the works, less any that may be among the remakes or SemEval's test stories."""
    return {work: texts for work, texts in _unique_works().items() if lot(work, 2) == tunes_encoder}


@cache
def real_sets() -> dict[str, Families]:
    """The families of real texts that the encoder never saw, by set."""
    corpus = open_corpus("remakes")
    development = sorted({str(corpus.stories[place].family) for place in split_queries(corpus, Design()).dev})
    remakes = {name: [read(s.text) for s in corpus.stories if s.family == name] for name in development}
    sets = {name: families(file) for name, file in _FILES.items()}
    return {"tell-me-again": tell_me_again(tunes_encoder=False), **sets, "remakes": remakes}


@cache
def _unique_works() -> Families:
    from sklearn.feature_extraction.text import TfidfVectorizer

    summaries = public("tell-me-again/families_en.jsonl")
    triples = public("semeval/test_track_a_labels.jsonl")
    barred = [story.text for story in open_corpus("remakes").stories]
    barred += [row[column] for row in triples for column in ("anchor_text", "text_a", "text_b")]
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    table = words.fit_transform([row["text"] for row in summaries] + barred)
    nearest = (table[: len(summaries)] @ table[len(summaries) :].T).toarray().max(axis=1)
    doubtful = {row["family"] for row, cosine in zip(summaries, nearest, strict=True) if cosine > _DUPLICATE}
    return {
        work: texts
        for work, texts in families("tell-me-again/families_en.jsonl").items()
        if work not in doubtful
    }
