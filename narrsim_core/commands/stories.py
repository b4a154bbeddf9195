"""`narrsim compare`, `search` and `mask`: the commands that take a story's file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from narrsim_core.commands import options
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.documents import load_story
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.tables import Layout
from narrsim_core.settings import DEFAULT_ENCODER, Settings

StoryFile = Annotated[Path, typer.Argument(help="A txt, md, docx or PDF file.")]


@options.reads_table
def compare(
    a: StoryFile,
    b: StoryFile,
    corpus: options.CorpusName = "demo",
    methods: options.Methods = None,
    report: Annotated[Path | None, options.output("Write the whole comparison to this HTML file.")] = None,
    acts: options.Acts = 3,
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Are these two the same story? The corpus gives the scores their scale."""
    from narrsim_core.index.space import Space
    from narrsim_core.present.exports.tables import to_text
    from narrsim_core.present.wording import comparison as exports
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.tasks.compare.run import compare_stories, default_methods

    chosen = [*default_methods(), "lens"] if methods is None else methods
    settings, first, second = Settings(acts, encoder, extractor, checkpoint), load_story(a), load_story(b)
    space = Space(load_corpus(corpus, layout), settings)
    found, split = compare_stories(space, first, second, chosen), None
    if any("lens" in method.needs for method in found.methods.values()):
        from narrsim_core.lens.split import split_pair

        split = split_pair(first, second, settings)
    options.warn(found.warnings)
    if report:
        from narrsim_core.present.exports.report import comparison_report

        write_atomic(report, comparison_report(space, found, split))
    if as_json:
        options.print_json(found.to_dict() | {"lens": split and asdict(split)})
        return
    parts = [
        str(found.reading),
        to_text(exports.shown_scores(found)),
        f"Percentiles are among {found.background}.",
    ]
    if found.meaning and found.meaning.casting.pairings:
        parts.append(
            "Who plays whom: " + "; ".join(f"{p.a.name} = {p.b.name}" for p in found.meaning.casting.pairings)
        )
    if split:
        parts.append(exports.split_sentence(split))
    typer.echo("\n\n".join(filter(None, [*parts, options.ran(found.backends)])))


@options.reads_table
def search(
    story: StoryFile,
    corpus: options.CorpusName = "demo",
    method: Annotated[str | None, typer.Option(help="METHOD or METHOD:MASK.", show_default="fusion")] = None,
    top: Annotated[int, typer.Option(help="Hits to give.")] = 10,
    where: options.Where = None,
    vectors: options.VectorFiles = None,
    scores: options.ScoreFiles = None,
    acts: options.Acts = 3,
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Find the stories of a corpus that are nearest to this one."""
    from narrsim_core.index.space import Space
    from narrsim_core.tasks.search import search_corpus, search_finding

    settings, query = Settings(acts, encoder, extractor, checkpoint), load_story(story)
    chosen = options.one_method(method, vectors, scores) or "fusion"
    found = search_corpus(Space(load_corpus(corpus, layout), settings), query, chosen, top, where)
    options.warn(found.warnings)
    if as_json:
        options.print_json(found.to_dict())
        return
    typer.echo(f"{search_finding(found)}\n")
    for rank, hit in enumerate(found.hits, 1):
        typer.echo(f"{rank:3}. {hit.score:6.3f}  {hit.title} [{hit.id}]\n{'':13}{hit.passage}")
    if found.backends:
        typer.echo(f"\n{options.ran(found.backends)}")


def mask(
    story: StoryFile,
    mask: Annotated[str, typer.Option(help="all hides every proper name; characters, people's.")] = "all",
) -> None:
    """Print a story with its names hidden."""
    from narrsim_core.text.cautions import check_story, reading_cautions
    from narrsim_core.text.document import Document

    view = Document.of(load_story(story)).view(mask.lower())
    check_story(view.document.story)
    options.warn(reading_cautions(view.document.story))
    typer.echo(view.text)
