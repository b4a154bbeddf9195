"""`narrsim lens`: extract graphs, train, adapt and tune the network, and analyse it."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from narrsim_core.commands import options
from narrsim_core.commands.triples import Background, TripleFile, background
from narrsim_core.datasets.imports import GUESS
from narrsim_core.datasets.tables import Layout
from narrsim_core.errors import InputError
from narrsim_core.settings import DEFAULT_ENCODER, Settings

if TYPE_CHECKING:
    from narrsim_core.training.lens.workflows import Saved, TripleSet

app = typer.Typer(help="Narrative graphs and their network.", no_args_is_help=True)

TripleFiles = Annotated[list[str], typer.Argument(help="Files of labelled triples, or triple sets' names.")]
Output = Annotated[str, typer.Option(help="A new checkpoint's name, or a path that ends in .safetensors.")]
Preset = Annotated[str, typer.Option(help="default, published or every-action.")]
NodeEncoder = Annotated[str, typer.Option(help="The encoder that reads each node's text.")]
Epochs = Annotated[int | None, typer.Option(help="At most this many passes over the triples.")]
Seed = Annotated[int | None, typer.Option(help="Seeds the split, the weights and the augmentations.")]
Changes = Annotated[
    list[str] | None, typer.Option("--set", help="Change a setting, as NAME=VALUE. Repeatable.")
]


@app.command()
@options.reads_table
def extract(
    source: Annotated[str, typer.Argument(help="A corpus, by path or name; or one story's file.")],
    output: Annotated[Path | None, options.output("Write the graphs here, one JSON object a line.")] = None,
    extractor: options.Extractor = "local",
    node_encoder: NodeEncoder = DEFAULT_ENCODER,
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Extract each story's graph. A corpus's graphs are cached, so an interrupted run resumes."""
    from dataclasses import asdict

    from narrsim_core.datasets.catalog import load_corpus
    from narrsim_core.datasets.documents import load_story
    from narrsim_core.encoders import get_encoder
    from narrsim_core.lens.extraction import get_extractor
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.text.cautions import check_story

    reader = get_extractor(extractor, get_encoder(node_encoder))
    is_story = Path(source).suffix.lower() in (".txt", ".md", ".docx", ".pdf")
    stories = [load_story(Path(source))] if is_story else load_corpus(source, layout).stories
    options.warn(check_story(stories[0]) if is_story else [])
    graphs = reader.graphs(stories)
    records = [
        {"id": story.id, "title": story.title, **asdict(graph), "edges": graph.edges()}
        for story, graph in zip(stories, graphs, strict=True)
    ]
    if output:
        write_atomic(output, "".join(f"{json.dumps(record)}\n" for record in records).encode())
    if as_json:
        options.print_json({"extractor": reader.name, "graphs": records})
        return
    for node in graphs[0].nodes if is_story else ():
        typer.echo(f"{node.kind:10}{node.label}")
    options.warn([graphs[0].note] if is_story and graphs[0].note else [])
    typer.echo(f"Graphs from the {reader.name} extractor: {len(graphs):,}.")


@app.command()
@options.reads_table
def train(
    files: TripleFiles,
    output: Output,
    preset: Preset = "default",
    epochs: Epochs = None,
    seed: Seed = None,
    changes: Changes = None,
    extractor: options.Extractor = "local",
    node_encoder: NodeEncoder = DEFAULT_ENCODER,
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Train a new checkpoint, on a GPU when there is one."""
    from narrsim_core.lens import recipes
    from narrsim_core.training.lens import workflows

    recipe = recipes.preset(preset).changed(epochs=epochs, seed=seed).changed(**_parse(changes))
    _show(workflows.train_checkpoint(_load(files, layout), recipe, output, extractor, node_encoder), as_json)


@app.command()
@options.reads_table
def tune(
    files: TripleFiles,
    output: Output,
    preset: Preset = "published",
    grid: Annotated[
        list[str] | None,
        typer.Option(help="NAME=VALUE,VALUE. Repeatable. The default is the published grid."),
    ] = None,
    epochs: Epochs = None,
    seed: Seed = None,
    changes: Changes = None,
    extractor: options.Extractor = "local",
    node_encoder: NodeEncoder = DEFAULT_ENCODER,
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Search a grid of settings, and keep the checkpoint with the lowest held-out loss."""
    from narrsim_core.lens import recipes
    from narrsim_core.training.lens import workflows

    recipe = recipes.preset(preset).changed(epochs=epochs, seed=seed).changed(**_parse(changes))
    values = _parse(grid, "[{}]") or recipes.GRID
    _show(
        workflows.tune_checkpoint(_load(files, layout), recipe, output, extractor, node_encoder, values),
        as_json,
    )


@app.command()
@options.reads_table
def adapt(
    target: Annotated[str, typer.Argument(help="The triples to adapt to. Their labels are never read.")],
    output: Output,
    method: Annotated[str, typer.Option(help="pseudo (pseudo-labelling) or coral.")] = "pseudo",
    source: Annotated[list[str] | None, typer.Option(help="Labelled triples, for CORAL. Repeatable.")] = None,
    seed: Seed = None,
    changes: Changes = None,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    node_encoder: Annotated[str | None, typer.Option(help="Refused unless it is the checkpoint's.")] = None,
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Adapt a checkpoint to unlabelled triples, and save the result as a new one."""
    from narrsim_core.lens.recipes import Adaptation
    from narrsim_core.training.lens.workflows import adapt_checkpoint

    settings = Settings(extractor=extractor, checkpoint=checkpoint)
    adaptation = Adaptation().changed(seed=seed).changed(**_parse(changes))
    labelled = _load(source, layout) if source else None
    _show(
        adapt_checkpoint(
            method, _load([target], layout), labelled, settings, adaptation, output, node_encoder
        ),
        as_json,
    )


@app.command()
@options.reads_table
def analyse(
    file: TripleFile = "demo",
    submission: Annotated[Path | None, options.output("Write a zip in the task's format here.")] = None,
    track_b: Annotated[
        Path | None, typer.Option(help="The organisers' 849 Track B stories, for the zip.")
    ] = None,
    corpus: Background = "demo",
    encoder: options.EncoderName = DEFAULT_ENCODER,
    extractor: options.Extractor = "local",
    checkpoint: options.Checkpoint = "default",
    layout: Layout = GUESS,
    as_json: options.Json = False,
) -> None:
    """Accuracy by channel, the published diagnostics, and the ablation of each edge type."""
    from narrsim_core.datasets.catalog import load_texts, load_triple_rows
    from narrsim_core.present.exports.tables import to_text
    from narrsim_core.present.wording import lens as lens_tables
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.tasks.lens import analysis as lens_analysis
    from narrsim_core.tasks.lens.submission import submission as enter

    rows, texts = load_triple_rows(file, layout), load_texts(track_b) if track_b else None
    space = background(corpus, encoder, extractor, checkpoint)
    if submission:
        entry = enter(space, rows, texts)
        write_atomic(submission, entry.data)
        options.warn(entry.warnings)
    analysis = lens_analysis.analyse(space, [row for row in rows if row])
    options.warn(analysis.report.warnings)
    if as_json:
        options.print_json(analysis.to_dict())
        return
    tables = [
        lens_tables.accuracy_rows(analysis.report),
        lens_tables.comparison_rows(analysis.report),
        lens_tables.published_rows(),
        lens_tables.diagnostic_rows(analysis),
        lens_tables.ablation_rows(analysis),
    ]
    parts = [analysis.finding, analysis.training_finding, *map(to_text, filter(None, tables))]
    typer.echo("\n\n".join(filter(None, [*parts, options.ran(analysis.report.backends)])))


@app.command()
@options.reads_table
def centre(
    source: Annotated[str, typer.Argument(help="A corpus, by path or name.")],
    output: Path,
    layout: Layout = GUESS,
) -> None:
    """Measure a corpus's average story, as was done for the centre that narrsim ships."""
    from narrsim_core.datasets.catalog import load_corpus
    from narrsim_core.encoders import get_encoder
    from narrsim_core.lens.background import measure_centre
    from narrsim_core.store.paths import write_atomic
    from narrsim_core.tasks.triples import track_b

    write_atomic(output, track_b(measure_centre(get_encoder(), load_corpus(source, layout).stories)))


def _load(files: list[str], layout: Layout) -> "TripleSet":
    from narrsim_core.datasets.catalog import load_triples
    from narrsim_core.training.lens.workflows import TripleSet

    name = " + ".join(Path(file).name for file in files)
    return TripleSet(name, [triple for file in files for triple in load_triples(file, layout)])


def _parse(pairs: list[str] | None, form: str = "{}") -> dict[str, Any]:
    parsed = {}
    for pair in pairs or ():
        name, _, value = pair.partition("=")
        try:
            parsed[name.replace("-", "_")] = json.loads(form.format(value))
        except ValueError as error:
            raise InputError(f"Cannot read “{pair}”. Write it like width=256 or augment=false.") from error
    return parsed


def _show(saved: "Saved", as_json: bool) -> None:
    from narrsim_core.present.exports.tables import to_text

    options.warn(saved.warnings)
    if as_json:
        card = saved.card.model_dump(exclude={"seen"})
        options.print_json({"checkpoint": str(saved.path), "card": card, "curve": saved.curve})
        return
    typer.echo(to_text(saved.rows()))
    typer.echo(f"\nSaved {saved.path}")
