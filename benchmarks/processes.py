"""Whole processes, from start to exit, against plain scripts."""

import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.timing import Inputs, Timing, seconds
from narrsim_core.settings import DEFAULT_ENCODER
from narrsim_core.store import paths

_ENCODE = f"""import sys
from sentence_transformers import SentenceTransformer
sentences = [s for name in sys.argv[1:] for s in open(name, encoding="utf-8").read().split(". ")]
SentenceTransformer({DEFAULT_ENCODER!r}, device="cpu", local_files_only=True).encode(sentences)"""


def cold_and_cached(inputs: Inputs) -> list[Timing | str]:
    """The median of five turns each."""
    if not inputs.reference:
        return ["The published study: not measured, as no baseline script was given (REFERENCE=script.py)."]
    study = ["-m", "narrsim_core.cli", "study", str(inputs.remakes), "--json"]
    turns = []
    for _ in inputs.turns(5):
        with tempfile.TemporaryDirectory() as home:
            commands = (study, study, [str(inputs.reference), str(inputs.remakes)])
            turns.append([seconds(_python, command, home) for command in commands])
    cold, cached, baseline = map(median, zip(*turns, strict=True))
    return [
        Timing("The published study, cold", cold, baseline, 0.53),
        Timing("The published study, cached", cached, baseline, 0.1),
    ]


def compare_command(inputs: Inputs) -> list[Timing | str]:
    """`narrsim compare` on two 500-word plots with the models on disk: the median of five turns."""
    long = [story for story in inputs.corpus().stories if story.words >= 500]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("a.txt", "b.txt")]
        pair = next(pair for pair in pairwise(long) if pair[0].family == pair[1].family)
        for file, story in zip(files, pair, strict=True):
            file.write_text(" ".join(story.text.split()[:500]), encoding="utf-8")
        commands = [
            [*start, *map(str, files)] for start in (["-m", "narrsim_core.cli", "compare"], ["-c", _ENCODE])
        ]
        home = str(paths.home())
        turns = [[seconds(_python, command, home) for command in commands] for _ in inputs.turns(5)]
    ours, baseline = map(median, zip(*turns, strict=True))
    return [Timing("narrsim compare, whole process", ours, baseline, 0.6)]


def _python(arguments: list[str], home: str) -> None:
    environment = os.environ | {"NARRSIM_HOME": home}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
