"""Train, adapt and tune, from triples to a saved checkpoint. The pages and the CLI both call these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.base import Encoder
from narrsim_core.errors import InputError
from narrsim_core.lens.channels import text_vectors
from narrsim_core.lens.checkpoint import SUFFIX, check_new_name, open_checkpoint, save_checkpoint
from narrsim_core.lens.extraction import get_extractor
from narrsim_core.lens.inventory import entry_vectors
from narrsim_core.lens.recipes import GRID, STRONG_CORAL_WEIGHT, Adaptation, Card, Recipe
from narrsim_core.lens.triples import fingerprint, refuse_test_triples
from narrsim_core.progress import report
from narrsim_core.settings import DEFAULT_ENCODER, Settings
from narrsim_core.stories import Triple
from narrsim_core.training.lens.examples import Examples

ADAPTATIONS = {"coral": "CORAL", "pseudo": "Pseudo-labelling"}


@dataclass(frozen=True)
class TripleSet:
    """Triples, and the name under which a card records them."""

    name: str
    triples: Sequence[Triple]


@dataclass(frozen=True)
class Saved:
    """A new checkpoint. `curve` has a row for each epoch or round; after tuning, for each trial."""

    path: Path
    card: Card
    curve: tuple[dict[str, float], ...]

    @property
    def warnings(self) -> list[str]:
        """A caution if training taught nothing, the graph earned no share, or CORAL did not do its work."""
        untrained = (
            "Training did not help: no epoch did better on the held-out triples than epoch 0, so the saved "
            "checkpoint holds the untrained network. Try more triples, or other settings."
        )
        return ([] if self.learned else [untrained]) + self._cautions()

    def _cautions(self) -> list[str]:
        card = self.card
        if card.recipe.graph_weight is None and not card.adaptations:
            if not card.weight_trials:
                return ["These triples are too few to cross-validate, so graph and text count equally."]
            if not card.graph_weight:
                return [
                    "In cross-validation the graph added nothing to the text, so it has no share of the "
                    "LENS score. To give it one, train with graph_weight=0.5."
                ]
        gaps = [point["covariance gap"] for point in self.curve if "covariance gap" in point]
        if not gaps or gaps[-1] < gaps[0]:
            return []
        return [
            f"The covariance gap did not narrow: at about {gaps[0]:.0e}, it needs a large weight to count "
            f"beside the triplet loss. Try coral_weight={STRONG_CORAL_WEIGHT:g}, or more epochs."
        ]

    @property
    def learned(self) -> bool:
        """False if no epoch did better than the network before training, which was then the one kept."""
        return self.card.scores.get("epoch") != 0

    def rows(self) -> list[dict[str, object]]:
        """The curve as a table."""
        return [{name: f"{value:.4g}" for name, value in point.items()} for point in self.curve]


def train_checkpoint(
    data: TripleSet,
    recipe: Recipe,
    output: str,
    extractor: str = "local",
    node_encoder: str = DEFAULT_ENCODER,
) -> Saved:
    """Train a new network, and save it under a name or at a `.safetensors` path."""
    return tune_checkpoint(data, recipe, output, extractor, node_encoder, grid={})


def tune_checkpoint(
    data: TripleSet,
    recipe: Recipe,
    output: str,
    extractor: str = "local",
    node_encoder: str = DEFAULT_ENCODER,
    grid: Mapping[str, Sequence[float]] = GRID,
) -> Saved:
    """Train with every combination in `grid`, on one split, and save the lowest held-out loss."""
    _check_output(output)
    trials = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    recipes = [recipe.changed(**trial) for trial in trials]
    reader = get_extractor(extractor, get_encoder(node_encoder))
    examples, themes = Examples.labelled(data.triples, reader), entry_vectors(reader.encoder, "themes")
    report("Loading the graph network")
    from narrsim_core.training.lens.learner import train

    best, table = None, []
    for done, (trial, candidate) in enumerate(zip(trials, recipes, strict=True)):
        if grid:
            report("Tuning", done, len(trials))
        result = train(examples, candidate, themes)
        table.append(trial | result.scores)
        if best is None or result.scores["held-out loss"] < best.scores["held-out loss"]:
            best = result
    if best is None:
        raise InputError("Give every setting of the grid at least one value.")
    card = Card(
        data=data.name,
        triples=len(examples),
        extractor=reader.name,
        node_encoder=reader.encoder.name,
        node_size=themes.shape[1],
        recipe=best.network.recipe,
        **_weighed(examples, best.network.recipe, reader.encoder),
        scores=best.scores,
        seen=_seen(data),
    )
    return Saved(
        save_checkpoint(output, card, best.network.weights()), card, (*table,) if grid else best.curve
    )


def adapt_checkpoint(
    method: str,
    target: TripleSet,
    source: TripleSet | None,
    settings: Settings,
    adaptation: Adaptation,
    output: str,
    node_encoder: str | None = None,
) -> Saved:
    """Adapt the checkpoint in `settings` to `target`, whose labels are never read. CORAL needs `source`."""
    _check_output(output)
    if method not in ADAPTATIONS:
        raise InputError(f"There is no adaptation “{method}”. Choose {' or '.join(ADAPTATIONS)}.")
    if (method == "coral") != (source is not None):
        raise InputError("CORAL needs labelled source triples (--source), and pseudo-labelling takes none.")
    refuse_test_triples(source.triples if source else ())
    base = open_checkpoint(settings.checkpoint)
    base.require_encoder(node_encoder or base.card.node_encoder)
    reader = get_extractor(
        settings.extractor, get_encoder(node_encoder or base.card.node_encoder), capitals=base.card.capitals
    )
    unlabelled = Examples.unlabelled(target.triples, reader)
    report("Loading the graph network")
    from narrsim_core.lens.network import Network, best_device
    from narrsim_core.training.lens.adaptation import coral, pseudo_label

    network = Network.from_checkpoint(base).to(best_device())
    if source:
        curve = coral(network, Examples.labelled(source.triples, reader), unlabelled, adaptation)
    elif not (curve := pseudo_label(network, unlabelled, adaptation)):
        raise InputError(
            f"Fewer than {adaptation.fewest_new} triples have a margin over {adaptation.confidence}, so "
            "nothing was learned or saved. Lower the confidence, or add triples."
        )
    changes = adaptation.model_dump(exclude_defaults=True)
    step = f"{ADAPTATIONS[method]} on {target.name}" + (f" from {source.name}" if source else "")
    card = base.card.changed(
        adaptations=(
            *base.card.adaptations,
            f"{step}, {reader.name} graphs, {changes or 'published settings'}",
        ),
        scores={},  # They were measured before this change.
        seen=sorted({*base.card.seen, *_seen(target), *(_seen(source) if source else ())}),
    )
    return Saved(save_checkpoint(output, card, network.weights()), card, curve)


def _weighed(examples: Examples, recipe: Recipe, encoder: Encoder) -> dict[str, Any]:
    """A card's fields on the graph's share. The node encoder reads the text too."""
    from narrsim_core.training.lens.weight import WEIGHTS, choose_weight, cross_validate

    if recipe.graph_weight is not None:
        return {"graph_weight": recipe.graph_weight}
    text, themes = text_vectors(encoder, examples.stories), entry_vectors(encoder, "themes")
    try:
        right = cross_validate(examples, text, recipe, themes)
    except InputError:  # Too few families to hold some out twice over. `Saved.warnings` says so.
        return {}
    trials = dict(zip(WEIGHTS, right.mean(axis=0).tolist(), strict=True))
    return {"graph_weight": choose_weight(right), "weight_trials": trials}


def _check_output(output: str) -> None:
    if not output.endswith(SUFFIX):
        check_new_name(output)


def _seen(data: TripleSet) -> tuple[str, ...]:
    return tuple(sorted({fingerprint(triple) for triple in data.triples}))
