"""`narrsim data`: list, fetch, add and remove datasets."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from narrsim_core.commands.options import Json, Sheet
from narrsim_core.datasets import catalog, fetch, imports
from narrsim_core.datasets.columns import Columns
from narrsim_core.datasets.public import PUBLIC

app = typer.Typer(help="List, fetch, add and remove datasets.", no_args_is_help=True)

Column = Annotated[str | None, typer.Option(help='A header. Guessed if left out; "" if there is none.')]


@app.command("list")
def list_datasets(as_json: Json = False) -> None:
    """Show the datasets that are here, and those that can be fetched."""
    datasets = catalog.datasets()
    here = {PUBLIC[dataset.name].download for dataset in datasets if dataset.name in PUBLIC}
    absent = [name for name in fetch.DOWNLOADS if name not in here]
    if as_json:
        typer.echo(json.dumps({"datasets": [asdict(dataset) for dataset in datasets], "fetchable": absent}))
        return
    width = max(len(dataset.name) for dataset in datasets)
    for dataset in datasets:
        holds = ", ".join(kind for kind in ("corpus", "triples") if getattr(dataset, kind))
        typer.echo(f"{dataset.name:{width}}  {dataset.origin:8}  {dataset.problem or holds}")
    if absent:
        typer.echo(f"\nNot here yet: {', '.join(absent)}. Get one with `narrsim data fetch NAME`.")


@app.command("fetch")
def fetch_dataset(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(fetch.DOWNLOADS)}.")] = "remakes",
    as_json: Json = False,
) -> None:
    """Download a public dataset."""
    name = PUBLIC[name].download if name in PUBLIC else name
    already = fetch.is_fetched(name)
    if not already:
        typer.echo(fetch.DOWNLOADS[name].about, err=True)
    folder = fetch.fetch(name)
    if as_json:
        typer.echo(json.dumps({"name": name, "folder": str(folder), "downloaded": not already}))
    else:
        typer.echo(f"{name} is {'already' if already else 'now'} in {folder}.")


@app.command()
def add(
    path: Annotated[Path, typer.Argument(help="A table, a triples file, or a folder or zip of stories.")],
    name: Annotated[str | None, typer.Option(help="The dataset's name; by default, the file's.")] = None,
    text_column: Column = None,
    family_column: Column = None,
    title_column: Column = None,
    id_column: Column = None,
    sheet: Sheet = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the dataset given by --name.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Import a corpus or triples, and keep them under a name."""
    imported = imports.import_path(path, Columns(text_column, family_column, title_column, id_column), sheet)
    name = catalog.save(imported, name, replace=replace)
    corpus, report = imported.corpus, imported.report
    report.log(everything=True)
    sizes = {
        "stories": len(corpus) if corpus else 0,
        "families": len(corpus.families) if corpus else 0,
        "triples": len(imported.triples),
    }
    if as_json:
        rows = [asdict(entry) for entry in report.entries]
        typer.echo(json.dumps({"name": name, **sizes, **report.counts, "rows": rows}))
    else:
        held = ", ".join(f"{kind}: {size:,}" for kind, size in sizes.items() if size)
        typer.echo(f"Saved as “{name}” ({held}). {report.summary}")


@app.command()
def remove(name: Annotated[str, typer.Argument(help="A name from `narrsim data list`.")]) -> None:
    """Delete an imported or fetched dataset. The file that it was imported from stays."""
    before = [dataset.name for dataset in catalog.datasets()]
    catalog.remove(name)
    after = {dataset.name for dataset in catalog.datasets()}
    typer.echo(f"Removed {', '.join(gone for gone in before if gone not in after) or name}.")
