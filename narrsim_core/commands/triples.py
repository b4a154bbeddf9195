"""`narrsim triples` and `narrsim embed`: the two tracks of SemEval-2026 Task 4."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from narrsim_core.commands import options
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.tables import Layout
from narrsim_core.settings import DEFAULT_ENCODER, Settings

if TYPE_CHECKING:
    from narrsim_core.index.space import Space

TripleFile = Annotated[str, typer.Argument(help="A file of triples, or a triple set's name.")]
Background = Annotated[
    str,
    typer.Option("--corpus", help="The corpus that gives methods a vocabulary or scale. LENS needs none."),
]


@options.reads_table
def triples(
    file: TripleFile,
    methods: options.Methods = None,
    output: Annotated[Path | None, options.output("Write the first method's answers here.")] = None,
    corpus: Background = "demo",
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Decide which of two stories is closer to each anchor, and score the answers."""
    from narrsim_core.datasets.catalog import load_triple_rows
    from narrsim_core.present.exports.tables import to_text
    from narrsim_core.present.wording.lens import accuracy_rows, comparison_rows
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.tasks.lens.analysis import report_dict
    from narrsim_core.tasks.triples import DEFAULT_METHODS, judge_triples, track_a

    rows = load_triple_rows(file, layout)
    space = background(corpus, encoder, extractor, checkpoint)
    report = judge_triples(
        space, [row for row in rows if row], DEFAULT_METHODS if methods is None else methods
    )
    if output:
        write_atomic(output, track_a(rows, next(iter(report.margins.values()))))
    options.warn(report.warnings)
    if as_json:
        options.print_json(report_dict(report))
        return
    tables = map(to_text, filter(None, [accuracy_rows(report), comparison_rows(report)]))
    typer.echo("\n\n".join(filter(None, [*tables, options.ran(report.backends)])))


@options.reads_table
def embed(
    file: Annotated[Path, typer.Argument(help='One {"text": …} a line, or a table.')],
    output: Annotated[Path, options.output("The .npy file to write, a row for each story.")],
    method: Annotated[str, typer.Option(help="A method that gives each story a vector.")] = "lens",
    layout: Layout = GUESS,
    corpus: Background = "demo",
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    as_json: options.Json = False,
) -> None:
    """Embed each story on its own."""
    from narrsim_core.datasets.catalog import load_texts
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.tasks.triples import embed_stories, track_b

    stories, space = load_texts(file, layout), background(corpus, encoder, extractor, checkpoint)
    vectors, backends = embed_stories(space, stories, method), space.index(method).method.backends()
    write_atomic(output, track_b(vectors))
    if as_json:
        options.print_json({"stories": len(vectors), "dimensions": vectors.shape[1], "backends": backends})
        return
    written = f"Wrote {len(vectors):,} vectors of {vectors.shape[1]:,} dimensions to {output}."
    typer.echo("\n\n".join(filter(None, [written, options.ran(backends)])))


def background(corpus: str, encoder: str, extractor: str, checkpoint: str) -> "Space":
    """The space in which stories from outside its corpus are scored."""
    from narrsim_core.datasets.catalog import load_corpus
    from narrsim_core.index.space import Space

    return Space(load_corpus(corpus), Settings(encoder=encoder, extractor=extractor, checkpoint=checkpoint))
