"""Run each benchmark in a process of its own, and print its ratio and that process's peak memory."""

import os
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.timing import Inputs, Timing

# In this order, later benchmarks find the vectors that earlier ones have cached.
BENCHMARKS = {
    "study": "processes.cold_and_cached",
    "encoding": "neural.encoding",
    "training": "neural.training_step",
    "remakes": "scale.on_the_remakes",
    "comparison": "neural.comparison",
    "command": "processes.compare_command",
    "tenfold": "scale.tenfold",
    "append": "variants.append",
    "variants-tenfold": "variants.tenfold",
}
ON_REQUEST = {
    "shortlist": "scale.shortlist_loss",
    "int8": "neural.int8_cost",
    "50000": "scale.fifty_thousand",
    "percentiles": "quality.percentiles",
    "searches": "quality.searches",
    "variants": "variants.accuracy",
}


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(BENCHMARKS | ON_REQUEST))] = None,
    remakes: Annotated[str, typer.Option(help="The remakes' folder, if they are not fetched.")] = "remakes",
    reference: Annotated[Path | None, typer.Option(help="A plain script of the three-act study.")] = None,
    trial: Annotated[
        bool, typer.Option(envvar="NARRSIM_BENCH_TRIAL", help="Only see that they run.")
    ] = False,
) -> None:
    """Measure narrsim against its baselines. It starts on an empty cache unless NARRSIM_HOME is set."""
    inputs = Inputs.find(remakes, reference, trial)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("NARRSIM_HOME", scratch)
        for name in names or BENCHMARKS:
            with ThreadPoolExecutor() if trial else ProcessPoolExecutor(1, get_context("spawn")) as process:
                lines, peak = process.submit(_run, (BENCHMARKS | ON_REQUEST)[name], inputs).result()
            print(*lines, f"    peak memory {peak:.2f} GB", sep="\n", flush=True)


def _run(target: str, inputs: Inputs) -> tuple[list[Timing | str], float]:
    module, function = target.split(".")
    lines = getattr(import_module(f"benchmarks.{module}"), function)(inputs)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return lines, peak * (1 if sys.platform == "darwin" else 1024) / 1e9


if __name__ == "__main__":
    from benchmarks.__main__ import main as importable  # A spawned process must find `_run` by name.

    typer.run(importable)
