"""`narrsim study` and `scores`: a method on a whole corpus."""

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
    trec: Annotated[
        Path | None, typer.Option(help="Write TREC qrels and a run for each method here.")
    ] = None,
    where: options.Where = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Slice the results by a column.")] = None,
    vectors: options.VectorFiles = None,
    scores: options.ScoreFiles = None,
    acts: options.Acts = 3,
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """How often does each method rank a story's relative first? By default, the published study's."""
    from narrsim_core.index.space import Space
    from narrsim_core.present.exports import study as exports
    from narrsim_core.present.exports.tables import to_text
    from narrsim_core.present.exports.trec import trec_files
    from narrsim_core.present.wording.study import study_finding
    from narrsim_core.store.paths import write_folder
    from narrsim_core.tasks.study.design import Design
    from narrsim_core.tasks.study.plans import BASELINE
    from narrsim_core.tasks.study.run import run_study

    design, settings = (
        Design(split, seed, bootstrap, randomizations),
        Settings(acts, encoder, extractor, checkpoint),
    )
    own = options.own_methods(vectors, scores)
    chosen = [*(methods or BASELINE).split(","), *own] if own else methods
    found = run_study(Space(load_corpus(corpus, layout).where(where), settings), chosen, design, by)
    options.warn(found.warnings)
    repeated = {"--where": where, "--vectors": vectors, "--scores": scores}
    source = [corpus, *layout.flags()]
    source += [
        part for flag, values in repeated.items() for value in values or () for part in (flag, str(value))
    ]
    if output_dir:
        exports.write_files(found, source, output_dir)
    if trec:
        write_folder(trec, trec_files(found), ["*.run"])
    if as_json:
        options.print_json(found.to_dict() | {"manifest": exports.manifest(found, source)})
        return
    shown = exports.shown_results(found), exports.shown_comparisons(found), exports.shown_slices(found)
    tables = [to_text(rows) for rows in shown if rows]
    typer.echo(
        "\n\n".join(
            filter(None, [study_finding(found), *tables, options.ran(found.backends), found.corpus.note])
        )
    )


@options.reads_table
def scores(
    corpus: Annotated[str, typer.Argument(help="A path, or a dataset's name.")] = "demo",
    method: Annotated[str, typer.Option(help="METHOD or METHOD:MASK.")] = "fusion",
    output: Annotated[Path | None, options.output("A .csv, .tsv, .parquet or .npz file to write.")] = None,
    where: options.Where = None,
    acts: options.Acts = 3,
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Score every story against every other. The table is printed as CSV, unless --output is given."""
    from narrsim_core.datasets.numbers import kind_of, write_scores
    from narrsim_core.index.space import Space
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.tasks.scores import score_all

    name = output.name if output else "scores.csv"
    kind_of(name)  # A wrong name is refused before any work.
    settings = Settings(acts, encoder, extractor, checkpoint)
    found = score_all(Space(load_corpus(corpus, layout).where(where), settings), method)
    if output:
        write_atomic(output, write_scores(name, found.to_frame()))
    if as_json:
        options.print_json(found.to_dict())
        return
    if output:
        typer.echo(f"Wrote the {found.method} scores of {len(found.ids):,} stories to {output}.")
    else:
        typer.echo(write_scores(name, found.to_frame()).decode("utf-8-sig"), nl=False)
    if found.backends:
        typer.echo(options.ran(found.backends), err=True)
