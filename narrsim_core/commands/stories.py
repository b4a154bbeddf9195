"""`narrsim compare`, `search` and `mask`: the commands that take a story's file."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from narrsim_core.commands import options
from narrsim_core.datasets.catalog import load_corpus
from narrsim_core.datasets.documents import load_story
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.tables import Layout
from narrsim_core.settings import DEFAULT_ENCODER, Settings

if TYPE_CHECKING:
    from narrsim_core.tasks.compare.run import Comparison

StoryFile = Annotated[Path, typer.Argument(help="A txt, md, docx or PDF file.")]


@options.reads_table
def compare(
    a: StoryFile,
    b: StoryFile,
    research: Annotated[
        bool, typer.Option("--research", help="Add the research scores, as any other option does.")
    ] = False,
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
    """Are these two the same story? The verdict rests on the two texts alone."""
    from narrsim_core.index.space import Space
    from narrsim_core.present.wording.answer import as_text
    from narrsim_core.tasks.compare.research import default_methods
    from narrsim_core.tasks.compare.run import answer, compare_stories

    settings, first, second = Settings(acts, encoder, extractor, checkpoint), load_story(a), load_story(b)
    if not (
        research or as_json or report or methods is not None or corpus != "demo" or settings != Settings()
    ):
        found = answer(first, second)
        options.warn(found.warnings)
        typer.echo(f"{as_text(found)}\n\n{options.ran(found.backends)}")
        return
    chosen = [*default_methods(), "lens"] if methods is None else methods
    _research(
        compare_stories(Space(load_corpus(corpus, layout), settings), first, second, chosen), report, as_json
    )


def _research(found: "Comparison", report: Path | None, as_json: bool) -> None:
    from narrsim_core.present.exports.report import comparison_report
    from narrsim_core.present.exports.tables import to_text
    from narrsim_core.present.wording.answer import as_text
    from narrsim_core.present.wording.research import shown_scores, split_sentence
    from narrsim_core.store.paths import write_atomic

    research, split = found.research, None
    if any("lens" in method.needs for method in research.methods.values()):
        from narrsim_core.lens.split import split_pair

        split = split_pair(found.answer.a, found.answer.b, research.space.settings)
    options.warn(found.warnings)
    if report:
        write_atomic(report, comparison_report(found.answer, research, split))
    if as_json:
        options.print_json(found.to_dict() | {"lens": split and asdict(split)})
        return
    scores = f"{to_text(shown_scores(research))}\nPercentiles are among {found.background}."
    parts = as_text(found.answer), scores, split_sentence(split) if split else "", options.ran(found.backends)
    typer.echo("\n\n".join(filter(None, parts)))


@options.reads_table
def search(
    story: StoryFile,
    corpus: options.CorpusName = "demo",
    method: Annotated[
        str | None, typer.Option(help="plot, setting, or any METHOD or METHOD:MASK.", show_default="fusion")
    ] = None,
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
    from narrsim_core.present.wording.search import hit_verdict, search_finding
    from narrsim_core.tasks.search.run import search_corpus

    settings, query = Settings(acts, encoder, extractor, checkpoint), load_story(story)
    chosen = options.one_method(method, vectors, scores) or "fusion"
    found = search_corpus(Space(load_corpus(corpus, layout), settings), query, chosen, top, where)
    options.warn(found.warnings)
    if as_json:
        options.print_json(found.to_dict())
        return
    typer.echo(f"{search_finding(found)}\n")
    for rank, hit in enumerate(found.hits, 1):
        lines = f"{rank:3}. {hit.score:6.3f}  {hit.title} [{hit.id}]", hit_verdict(hit), hit.passage
        typer.echo(f"\n{'':13}".join(filter(None, lines)))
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
