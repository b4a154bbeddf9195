"""The pilot study as a whole process, against a plain scikit-learn script."""

import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.timing import Inputs, Timing, seconds


def cold_and_cached(inputs: Inputs) -> list[Timing | str]:
    """The median of three turns each."""
    if not inputs.reference:
        return ["Pilot study: not measured, as no baseline script was given (REFERENCE=script.py)."]
    study = ["-m", "narrsim_core.cli", "study", str(inputs.remakes), "--json"]
    turns = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            commands = (study, study, [str(inputs.reference), str(inputs.remakes)])
            turns.append([seconds(_python, command, home) for command in commands])
    cold, cached, baseline = map(median, zip(*turns, strict=True))
    return [
        Timing("Pilot study, cold", cold, baseline, 1),
        Timing("Pilot study, cached", cached, baseline, 0.2),
    ]


def _python(arguments: list[str], home: str) -> None:
    environment = os.environ | {"NARRSIM_HOME": home}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
