"""`narrsim variants` and `narrsim versions`: many tellings of one story."""

from pathlib import Path
from typing import Annotated

import typer

from narrsim_core.commands import options
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.documents import load_story
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.tables import Layout
from narrsim_core.settings import DEFAULT_ENCODER, Settings
from narrsim_core.store.paths import write_atomic

Table = Annotated[Path | None, options.output("Write the table to this CSV file.")]
Report = Annotated[Path | None, options.output("Write the whole result to this HTML file.")]


@options.reads_table
def variants(
    corpus: Annotated[str, typer.Argument(help="A path, or a dataset's name.")] = "demo",
    method: Annotated[
        str | None, typer.Option(help="plot, setting, or any METHOD or METHOD:MASK.", show_default="plot")
    ] = None,
    strictness: Annotated[
        str, typer.Option(help="strict gives fewer and surer groups, and loose more.")
    ] = "usual",
    where: options.Where = None,
    vectors: options.VectorFiles = None,
    scores: options.ScoreFiles = None,
    output: Table = None,
    report: Report = None,
    acts: options.Acts = 3,
    encoder: options.EncoderName = DEFAULT_ENCODER,
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Group a corpus into tellings of one story. It needs no labels, and reads none."""
    from narrsim_core.index.space import Space
    from narrsim_core.present.exports.tables import to_csv
    from narrsim_core.present.exports.variants import variants_report
    from narrsim_core.present.wording.variants import as_text, table_rows
    from narrsim_core.tasks.variants.run import find_variants

    chosen = options.one_method(method, vectors, scores) or "plot"
    space = Space(load_corpus(corpus, layout).where(where), Settings(acts, encoder))
    found = find_variants(space, chosen, strictness)
    options.warn(found.warnings)
    if output:
        write_atomic(output, to_csv(table_rows(found)))
    if report:
        write_atomic(report, variants_report(found, tuple(where or ())))
    if as_json:
        options.print_json(found.to_dict())
    else:
        typer.echo(f"{as_text(found)}\n\n{options.ran(found.backends)}".rstrip())


@options.reads_table
def versions(
    stories: Annotated[
        list[str] | None, typer.Argument(help="Up to 12 story files; with --corpus, ids of its stories.")
    ] = None,
    corpus: Annotated[str | None, typer.Option(help="A path, or a dataset's name.")] = None,
    where: options.Where = None,
    output: Table = None,
    report: Report = None,
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Line up versions of one story: an episode a row, and a version a column."""
    from narrsim_core.present.exports.tables import to_csv
    from narrsim_core.present.exports.versions import versions_report
    from narrsim_core.present.wording.versions import as_text, episode_rows
    from narrsim_core.tasks.versions.run import line_up_versions

    if corpus or where:
        among = load_corpus(corpus or "demo", layout).where(where)
        found = line_up_versions(list(map(among.story, stories)) if stories else among.stories)
    else:
        found = line_up_versions([load_story(Path(file)) for file in stories or ()])
    options.warn(found.warnings)
    if output:
        write_atomic(output, to_csv(episode_rows(found)))
    if report:
        write_atomic(report, versions_report(found))
    if as_json:
        options.print_json(found.to_dict())
    else:
        typer.echo(f"{as_text(found)}\n\n{options.ran(found.backends)}")
