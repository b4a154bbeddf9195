"""Options and output that several commands share."""

import inspect
import json
import logging
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import InputError
from narrsim_core.store.paths import note_output

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Methods = Annotated[str | None, typer.Option(help="Methods with commas between, each METHOD or METHOD:MASK.")]
CorpusName = Annotated[str, typer.Option("--corpus", help="A path, or a dataset's name.")]
Acts = Annotated[int, typer.Option(help="Acts to cut a story into, 2 to 8.")]
EncoderName = Annotated[
    str, typer.Option("--encoder", help="A sentence-transformers model or folder, or gemini.")
]
Extractor = Annotated[str, typer.Option(help="LENS's extractor: local, ollama or ollama:MODEL.")]
Checkpoint = Annotated[str, typer.Option(help="LENS's checkpoint: default, a trained one's name, or a path.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE", help="Only these stories, whatever the case and accents. Repeatable."
    ),
]
VectorFiles = Annotated[
    list[Path] | None,
    typer.Option("--vectors", help="Your own method, as a vector for each id: CSV, Parquet or npz."),
]
ScoreFiles = Annotated[
    list[Path] | None, typer.Option("--scores", help="Your own method, as a matrix of scores by id.")
]
_TABLE = {
    **{
        f"{role}_column": (str, f'The header of the {role} column, if the guess is wrong; "" for none.')
        for role in ("text", "family", "title", "id")
    },
    "sheet": (str, "A workbook's sheet."),
    "header_row": (int, "The header's row, as a spreadsheet numbers it; 0 for none."),
    "separator": (str, "The character between a CSV file's cells, or the word tab."),
}


def reads_table(command: Callable[..., None]) -> Callable[..., None]:
    """Put an option for each field of `Layout` in place of the command's parameter `layout`."""

    @wraps(command)
    def run(**given: Any) -> None:
        layout = Layout.from_keywords(**{name: given.pop(name) for name in _TABLE})
        command(layout=layout, **given)

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command).parameters
    parameters = [parameter.replace(kind=keyword) for name, parameter in own.items() if name != "layout"]
    for name, (kind, about) in _TABLE.items():
        option = Annotated[kind | None, typer.Option(help=about, rich_help_panel="Reading a table")]  # type: ignore[valid-type]
        parameters.append(inspect.Parameter(name, keyword, default=None, annotation=option))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def own_methods(vectors: list[Path] | None, scores: list[Path] | None) -> list[Any]:
    """The methods in the files given as `VectorFiles` and `ScoreFiles`."""
    from narrsim_core.datasets.files import read_file
    from narrsim_core.methods.supplied import Scores, Vectors, from_file

    return [
        from_file(kind, path.name, read_file(path))
        for kind, paths in ((Vectors, vectors), (Scores, scores))
        for path in paths or ()
    ]


def one_method(named: str | None, vectors: list[Path] | None, scores: list[Path] | None) -> Any:
    """The method that was given by name or as a file; None if there was none."""
    given = [named] * bool(named) + own_methods(vectors, scores)
    if len(given) > 1:
        raise InputError("Give one method: a name, --vectors or --scores.")
    return given[0] if given else None


def output(about: str) -> Any:
    """The option for a file to write. If it is also an input, that is refused before any work is done."""

    def declare(path: Path | None) -> Path | None:
        if path:
            note_output(path)
        return path

    return typer.Option(help=about, callback=declare)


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
