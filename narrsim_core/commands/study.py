"""`narrsim study`."""

from pathlib import Path
from typing import Annotated

import typer

from narrsim_core.commands import options
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.tables import Layout
from narrsim_core.settings import DEFAULT_ENCODER, SEED, Settings
from narrsim_core.stats.resampling import BOOTSTRAP, RANDOMIZATIONS


@options.reads_table
def study(
    corpus: Annotated[str, typer.Argument(help="A path, or a dataset's name.")] = "demo",
    methods: options.Methods = None,
    split: Annotated[
        str, typer.Option(help="pilot holds out families for tuning; all queries every story.")
    ] = "pilot",
    seed: Annotated[int, typer.Option(help="Drives the split and the resampling.")] = SEED,
    bootstrap: Annotated[int, typer.Option(help="Resamples for an interval.")] = BOOTSTRAP,
    randomizations: Annotated[int, typer.Option(help="Sign flips for a p-value.")] = RANDOMIZATIONS,
    output_dir: Annotated[
        Path | None, typer.Option(help="Write tables, figures and a manifest here.")
    ] = None,
    acts: options.Acts = 3,
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """How often does each method rank a story's relative first? By default, the pilot's table."""
    from narrsim_core.index.space import Space
    from narrsim_core.present.exports import study as exports
    from narrsim_core.present.exports.tables import to_text
    from narrsim_core.present.wording.study import study_finding
    from narrsim_core.tasks.study.design import Design
    from narrsim_core.tasks.study.run import run_study

    design, settings = (
        Design(split, seed, bootstrap, randomizations),
        Settings(acts, encoder, extractor, checkpoint),
    )
    found = run_study(Space(load_corpus(corpus, layout), settings), methods, design)
    options.warn(found.warnings)
    source = [corpus, *layout.flags()]
    if output_dir:
        exports.write_files(found, source, output_dir)
    if as_json:
        options.print_json(found.to_dict() | {"manifest": exports.manifest(found, source)})
        return
    tables = [
        to_text(rows) for rows in (exports.shown_results(found), exports.shown_comparisons(found)) if rows
    ]
    typer.echo(
        "\n\n".join(
            filter(None, [study_finding(found), *tables, options.ran(found.backends), found.corpus.note])
        )
    )
