"""`narrsim read`."""

from itertools import groupby
from textwrap import shorten
from typing import Annotated

import typer

from narrsim_core.commands import options
from narrsim_core.commands.stories import StoryFile
from narrsim_core.datasets.documents import load_story

_WIDTH = 90


def read(
    story: StoryFile,
    restore: Annotated[
        list[str] | None,
        typer.Option(help="Read a kind that was set aside, such as heading. May be repeated."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show what is read in a story: what is set aside, the cast and the events."""
    from narrsim_core.tasks import read as reader

    loaded = load_story(story)
    reading = reader.read_story(reader.restore(loaded, restore) if restore else loaded)
    options.warn(reading.warnings)
    if as_json:
        options.print_json(reading.to_dict())
        return
    typer.echo(
        f"{reading.title}: {len(reading.text.split()):,} words in {len(reading.sentences):,} sentences."
    )
    if reading.skipped:
        typer.echo("\nSet aside")
    for piece in reading.skipped:
        typer.echo(f"  {piece.kind}: {shorten(piece.text[: 2 * _WIDTH], _WIDTH, placeholder='…')}")
    typer.echo("\nCast, with mentions" if reading.cast else "\nNo characters were found.")
    for character in reading.cast:
        others = ", ".join(alias for alias in character.aliases if alias != character.name)
        typer.echo(f"{len(character.mentions):5}  {character.name}{others and f' (also {others})'}")
    if reading.events:
        typer.echo("\nEvents, by sentence")
    for sentence, events in groupby(reading.events, lambda event: event.sentence):
        typer.echo(f"{sentence + 1:5}  {'; '.join(map(str, events))}")
