"""The public datasets: their names, their credit, and where on this machine their files may lie."""

import os
from dataclasses import dataclass
from pathlib import Path

from narrsim_core.datasets import remakes, tell_me_again
from narrsim_core.store import paths

SYNTHETIC = "synthetic_data_for_contrastive_learning.jsonl"
TELL_ME_AGAIN_ZIP = "tell_me_again_v1.zip"
_ZIPS = (f"tell-me-again/{TELL_ME_AGAIN_ZIP}", TELL_ME_AGAIN_ZIP)
_SEMEVAL = "SemEval-2026 Task 4 (Hatzel, Artemova, Stiemer, Gius and Biemann; CC BY-SA 4.0)"


@dataclass(frozen=True)
class Public:
    """`download` names the download that brings it. Of the files listed, the first found is read."""

    download: str
    note: str
    corpus: tuple[str, ...] = ()
    triples: tuple[str, ...] = ()


PUBLIC = {
    "remakes": Public(
        "remakes",
        remakes.NOTE,
        corpus=(f"{remakes.FOLDER}/{remakes.TSV}", f"{remakes.FOLDER}.zip", remakes.TSV),
    ),
    "semeval-test": Public(
        "semeval",
        f"{_SEMEVAL}: the test triples, labelled by the task's annotators. Never train or adapt on them.",
        triples=("semeval/test_track_a_labels.jsonl",),
    ),
    "semeval-sample": Public(
        "semeval",
        f"{_SEMEVAL}: the sample triples, labelled by the task's annotators.",
        triples=("semeval/sample_track_a.jsonl",),
    ),
    "semeval-synthetic": Public(
        "semeval",
        f"{_SEMEVAL}: the organisers' LLM-written training triples.",
        triples=(f"semeval/{SYNTHETIC}", "semeval/synthetic_829.jsonl"),
    ),
    "tell-me-again": Public(
        "tell-me-again",
        tell_me_again.NOTE,
        corpus=("tell-me-again/families_en.jsonl", *_ZIPS),
        triples=("tell-me-again/triples_en.jsonl", *_ZIPS),
    ),
    "tell-me-again-languages": Public(
        "tell-me-again",
        "Tell Me Again! (Hatzel and Biemann 2024, CC BY-SA 4.0): triples across de, en, es, fr and it.",
        triples=_ZIPS,
    ),
}


def downloads_folder() -> Path:
    """Where fetched datasets are kept."""
    return paths.home() / "datasets"


def locate(files: tuple[str, ...]) -> Path | None:
    """The first of `files` that is among the downloads, in NARRSIM_HOME or in NARRSIM_DATA."""
    roots = [root for root in (downloads_folder(), paths.home(), paths.shared_data()) if root]
    # Path.is_file raises when access is denied.
    return next((r / file for file in files for r in roots if os.path.isfile(r / file)), None)  # noqa: PTH113
