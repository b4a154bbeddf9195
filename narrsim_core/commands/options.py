"""Options and output that several commands share."""

import json
import logging
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Methods = Annotated[str | None, typer.Option(help="Methods with commas between, each METHOD or METHOD:MASK.")]
CorpusName = Annotated[str, typer.Option("--corpus", help="A path, or a dataset's name.")]
Acts = Annotated[int, typer.Option(help="Acts to cut a story into, 2 to 8.")]
EncoderName = Annotated[
    str, typer.Option("--encoder", help="A sentence-transformers model or folder, or gemini.")
]
Extractor = Annotated[str, typer.Option(help="LENS's extractor: local, ollama or ollama:MODEL.")]
Checkpoint = Annotated[str, typer.Option(help="LENS's checkpoint: default, a trained one's name, or a path.")]
Column = Annotated[
    str | None, typer.Option(help="A table's column, if the guess is wrong.", rich_help_panel="Columns")
]
Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet.", rich_help_panel="Columns")]


def print_json(result: Mapping[str, Any]) -> None:
    """The one object on standard output."""
    typer.echo(json.dumps(result, indent=2, allow_nan=False))


def warn(messages: Iterable[str]) -> None:
    """Warnings, on standard error."""
    for message in messages:
        logging.getLogger("narrsim").warning(message)


def ran(backends: Mapping[str, str]) -> str:
    """The models that really ran, a line each."""
    return "\n".join(f"{role}: {name}" for role, name in backends.items())
