"""`narrsim data`: list, fetch, import, show, change and export datasets."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from narrsim_core import data
from narrsim_core.commands import options
from narrsim_core.commands.options import Json
from narrsim_core.datasets import catalog, fetch
from narrsim_core.datasets.documents import load_story
from narrsim_core.datasets.edits import Change
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.public import PUBLIC
from narrsim_core.datasets.tables import Layout, one_line
from narrsim_core.errors import InputError
from narrsim_core.present.exports.tables import to_text
from narrsim_core.store import corrections
from narrsim_core.stories import Edit, Story

app = typer.Typer(help="List, fetch, import, show, change and export datasets.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="A name from `narrsim data list`.")]
NewName = Annotated[str, typer.Argument(help="The new name.")]
Source = Annotated[Path, typer.Argument(help="A table, a triples file, or a folder or zip of stories.")]
_CELL_WIDTH = 40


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
@options.reads_table
def add(
    path: Source,
    name: Annotated[str | None, typer.Option(help="The dataset's name; by default, the file's.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the dataset of that name.")] = False,
    layout: Layout = GUESS,
    as_json: Json = False,
) -> None:
    """Import a corpus or triples, and keep them under a name."""
    added = data.add(path, name, replace=replace, **layout.keywords())
    if as_json:
        typer.echo(json.dumps(added.to_dict()))
    else:
        held = ", ".join(f"{kind}: {size:,}" for kind, size in added.sizes.items() if size)
        typer.echo(f"Saved as “{added.name}” ({held}). {added.imported.report.summary}")


@app.command()
def show(
    name: Name,
    story_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Print this story in full.")] = None,
    where: options.Where = None,
    as_json: Json = False,
) -> None:
    """List a corpus's stories and columns, or print one story."""
    shown = data.show(name, where=where)
    corpus = shown.corpus
    if story_id is not None:
        shown = replace(shown, corpus=replace(corpus, stories=(corpus.story(story_id),)))
    if as_json:
        options.print_json(shown.to_dict())
        return
    columns = ("id", "title", "family", *corpus.columns)
    if story_id is not None:
        story = corpus.story(story_id)
        cells = {column: story.cell(column) for column in columns} | {
            corrections.COLUMN: corrections.described(story)
        }
        typer.echo(
            "".join(f"{column}: {cell}\n" for column, cell in cells.items() if cell) + f"\n{story.text}"
        )
        return
    typer.echo(to_text([_row(story, columns) for story in corpus.stories]))
    typer.echo(f"\nStories: {len(corpus):,}. Families: {len(corpus.families):,}.")
    for group in shown.similar_labels:
        typer.echo(f"Spelt almost alike: “{'”, “'.join(group)}”. `narrsim data merge` keeps the first.")
    if shown.last_change:
        typer.echo(f"Last change: {shown.last_change}.")


@app.command()
@options.reads_table
def append(
    name: Name,
    path: Annotated[Path, typer.Argument(help="A table, a folder or zip of stories, or one story.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let a row replace a quite different story with its id.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    layout: Layout = GUESS,
    as_json: Json = False,
) -> None:
    """Add a file's new stories, and update those that are already there."""
    added = data.append(name, path, overwrite=overwrite, dry_run=dry_run, **layout.keywords())
    if as_json:
        options.print_json(added.to_dict())
        return
    if rows := [asdict(row) for row in added.rows if row.action != "repeated" or row.detail]:
        typer.echo(f"{to_text(rows)}\n")
    typer.echo(added.summary + " Nothing was saved." * dry_run)


@app.command("set")
def set_cells(
    name: Name,
    story_id: Annotated[str, typer.Argument(metavar="ID", help="A story's id.")],
    cells: Annotated[
        list[str] | None,
        typer.Argument(metavar="[COLUMN=VALUE]...", help="title, family, text or any other column."),
    ] = None,
    text_file: Annotated[Path | None, typer.Option(help="Take the story's text from this file.")] = None,
    as_json: Json = False,
) -> None:
    """Change a story's title, family, text or another column. An empty value clears it."""
    new: dict[str, str | None] = {"text": load_story(text_file).text} if text_file else {}
    for cell in cells or [""] * (not new):
        column, equals, new[column] = cell.partition("=")
        if not equals:
            raise InputError("Write each change as COLUMN=VALUE, such as family=Cinderella.")
    _tell(data.set(name, story_id, new), as_json)


@app.command()
def correct(
    name: Name,
    story_id: Annotated[str, typer.Argument(metavar="ID", help="A story's id.")],
    names: Annotated[str | None, typer.Option(help="Words that are names, with commas between.")] = None,
    not_names: Annotated[str | None, typer.Option(help="Words that are not names.")] = None,
    restore: Annotated[str | None, typer.Option(help="Kinds of set-aside text to read after all.")] = None,
    reset_cast: Annotated[
        bool, typer.Option("--reset-cast", help="Drop the cast's earlier corrections.")
    ] = False,
    split: Annotated[
        list[str] | None, typer.Option(help="CHARACTER=ALIAS: the alias is someone else.")
    ] = None,
    merge: Annotated[
        list[str] | None, typer.Option(help="CHARACTER=OTHER: they are one, called OTHER.")
    ] = None,
    rename: Annotated[list[str] | None, typer.Option(help="CHARACTER=NEW NAME.")] = None,
    remove: Annotated[list[str] | None, typer.Option(help="A character that is none.")] = None,
    as_json: Json = False,
) -> None:
    """Save corrections to the names and the cast that are found in a story. An empty list clears it."""
    from narrsim_core.tasks import read

    lists: dict[str, Any] = {
        field: tuple(word.strip() for word in words.split(",") if word.strip())
        for field, words in (("names", names), ("not_names", not_names), ("restored", restore))
        if words is not None
    }
    story = replace(catalog.open_corpus(name).story(story_id), **lists)
    story = replace(story, cast_edits=()) if reset_cast else story
    story = read.restore(story, story.restored) if restore else story
    edits: dict[Edit, list[str] | None] = {"split": split, "merge": merge, "rename": rename, "remove": remove}
    for edit, given in edits.items():
        for who, _, other in (pair.partition("=") for pair in given or ()):
            story = read.edit_cast(story, edit, who.strip(), other.strip())
    _tell(data.correct(name, story), as_json)


@app.command()
def delete(
    name: Name, ids: Annotated[list[str], typer.Argument(help="The stories' ids.")], as_json: Json = False
) -> None:
    """Take stories out of a corpus."""
    _tell(data.delete(name, ids), as_json)


@app.command()
def merge(
    name: Name,
    labels: Annotated[
        list[str] | None, typer.Argument(help="The label to keep, then the families that take it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Merge families; by default, those whose labels differ only in spacing, case or accents."""
    _tell(data.merge(name, dict.fromkeys(labels[1:], labels[0]) if labels else None), as_json)


@app.command()
def rename(name: Name, new: NewName, as_json: Json = False) -> None:
    """Give one of your datasets another name."""
    _tell(data.rename(name, new), as_json)


@app.command()
def copy(name: Name, new: NewName, where: options.Where = None, as_json: Json = False) -> None:
    """Keep a copy of any corpus, or of a part of it, as one of your own."""
    _tell(data.copy(name, new, where=where), as_json)


@app.command()
def undo(name: Name, as_json: Json = False) -> None:
    """Take back the last change. A second undo redoes it."""
    _tell(data.undo(name), as_json)


@app.command()
def export(
    name: Name,
    path: Annotated[
        Path | None, typer.Argument(help="A .csv, .xlsx, .jsonl or .parquet file to write.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="The same, as an option.")] = None,
    where: options.Where = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write a corpus, with every column, as a table that imports again as the same stories."""
    if not (target := path or output) or (path and output):
        raise InputError("Give one file to write, such as tales.xlsx.")
    _tell(data.export(name, target, where=where, replace=replace), as_json)


@app.command()
def remove(name: Name) -> None:
    """Delete an imported or fetched dataset for good. The file that it was imported from stays."""
    typer.echo(data.remove(name).summary)


def _tell(change: Change, as_json: bool) -> None:
    if as_json:
        options.print_json(change.to_dict())
    else:
        typer.echo(change.summary)


def _row(story: Story, columns: tuple[str, ...]) -> dict[str, object]:
    cells = {column: one_line(story.cell(column)) for column in columns}
    cut = {
        c: f"{cell[: _CELL_WIDTH - 1]}…" for c, cell in cells.items() if len(cell) > _CELL_WIDTH and c != "id"
    }
    return {**cells, **cut, "words": cells.get("words", story.words)}
