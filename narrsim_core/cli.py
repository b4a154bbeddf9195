"""The `narrsim` command: the app's jobs from a terminal."""

import gc
import io
import logging
import sys
import time

import typer

from narrsim_core import __version__
from narrsim_core.commands import cache, data, lens, read, serve, stories, study, triples, variants
from narrsim_core.errors import NarrsimError
from narrsim_core.progress import Step, listening
from narrsim_core.store.paths import guarding_inputs

_SECONDS_BETWEEN_LINES = 3

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    serve.app,
    study.study,
    study.scores,
    stories.compare,
    stories.search,
    variants.variants,
    variants.versions,
    read.read,
    stories.mask,
    triples.triples,
    triples.embed,
):
    app.command()(command)
for name, group in (("lens", lens.app), ("data", data.app), ("cache", cache.app)):
    app.add_typer(group, name=name)


@app.callback(invoke_without_command=True)
def about(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    """Is this the same story, and why?"""
    if version:
        typer.echo(f"narrsim {__version__}")
        raise typer.Exit


class _ProgressLines:
    """A line on standard error every few seconds, so that quick work prints nothing."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, step: Step) -> None:
        if step.values or time.monotonic() - self._last > _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            share = f": {step.done / step.total:.0%}" if step.total else ""
            values = "".join(f", {name} {value:.4g}" for name, value in step.values.items())
            typer.echo(f"{step.label}{share}{values}", err=True)


def main() -> None:
    """Run a command. Bad input exits 2, with a message and no traceback."""
    gc.set_threshold(50_000)  # With Python's 700, much of the time goes to walking the models and the corpus.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write a pipe in its ANSI code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("Warning: %(message)s"))
    logger = logging.getLogger("narrsim")
    logger.handlers, logger.propagate = [handler], False
    try:
        with listening(_ProgressLines()), guarding_inputs():
            app(prog_name="narrsim")
    except NarrsimError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)


if __name__ == "__main__":
    main()
