from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch

from narrsim_core.encoders.base import unit
from narrsim_core.errors import InputError
from narrsim_core.lens.batch import Batch
from narrsim_core.lens.checkpoint import checkpoint_names, open_checkpoint
from narrsim_core.lens.network import Network
from narrsim_core.lens.recipes import STRONG_CORAL_WEIGHT, Adaptation, preset
from narrsim_core.progress import Cancelled, listening
from narrsim_core.settings import Settings
from narrsim_core.training.lens.adaptation import coral, covariance_gap
from narrsim_core.training.lens.augment import AUGMENTATIONS
from narrsim_core.training.lens.examples import Examples
from narrsim_core.training.lens.learner import measure, train, triplet_loss
from narrsim_core.training.lens.weight import WEIGHTS, choose_weight, cross_validate
from narrsim_core.training.lens.workflows import (
    TripleSet,
    adapt_checkpoint,
    train_checkpoint,
    tune_checkpoint,
)

SMALL = preset("published").changed(width=32, output=32, batch=32, rate=0.005, epochs=6, validation=0.25)
THEMES = np.zeros((1, 16), np.float32)


@pytest.fixture(scope="module")
def make_examples(random_graph):
    """Related graphs share an offset in four dimensions; the other twelve are noise."""

    def make(seed, scale=1.0, count=160):
        rng = np.random.default_rng(seed)
        offsets = np.pad(scale * rng.normal(size=(count, 2, 4)), ((0, 0), (0, 0), (0, 12)))
        graphs = [random_graph(rng, (2, 3, 1), shift=pair[side]) for pair in offsets for side in (0, 0, 1)]
        return Examples(graphs, np.arange(3 * count).reshape(-1, 3))

    return make


def same(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


def test_training_lowers_held_out_loss_and_repeats_from_its_seed(make_examples):
    trained, fresh = train(make_examples(0), SMALL, THEMES), make_examples(1)
    untrained = train(make_examples(0), SMALL.changed(epochs=0), THEMES).network
    assert trained.scores["held-out loss"] < 0.85 * trained.curve[0]["held-out loss"]
    assert triplet_loss(measure(trained.network, fresh)) < 0.85 * triplet_loss(measure(untrained, fresh))
    assert same(trained.network.weights(), train(make_examples(0), SMALL, THEMES).network.weights())


def test_training_on_noise_stops_early_and_keeps_the_best_epoch(make_examples):
    examples, recipe = make_examples(0, scale=0.0, count=60), SMALL.changed(epochs=40, patience=2)
    trained = train(examples, recipe, THEMES)
    assert len(trained.curve) == trained.scores["epoch"] + 3
    held_out = examples.split(recipe.validation, recipe.seed)[1]
    best = min(point["held-out loss"] for point in trained.curve)
    assert triplet_loss(measure(trained.network, held_out)).item() == pytest.approx(best)


def test_no_held_out_family_is_trained_on():
    index = np.array([[2 * i, 2 * i + 1, (2 * i + 2) % 20] for i in range(10)])
    training, held_out = Examples([None] * 20, index).split(0.2, seed=0)
    assert len(held_out) == 2
    assert len(training) >= 6
    assert not set(training.index.flat) & set(held_out.index[:, :2].flat)


def test_folds_hold_out_each_triple_once():
    index = np.array([[2 * i, 2 * i + 1, (2 * i + 2) % 20] for i in range(10)])
    folds = list(Examples([None] * 20, index).folds(5, seed=0))
    assert sorted(row for _, held_out in folds for row in held_out.index.tolist()) == index.tolist()
    assert not any(set(rest.index.flat) & set(held_out.index[:, :2].flat) for rest, held_out in folds)


def test_the_graph_must_earn_its_weight():
    right = np.zeros((100, len(WEIGHTS)), bool)
    right[:60] = True
    right[60:63, 5:], right[:2, 5:] = True, False  # Three won and two lost is noise.
    assert choose_weight(right) == 0
    right[60:80, 3:] = True
    assert choose_weight(right) == 0.3


@pytest.mark.parametrize("telling", ["graph", "text"])
def test_cross_validation_favours_the_channel_that_knows(make_examples, telling):
    examples, rng = make_examples(0, scale=3.0 * (telling == "graph"), count=60), np.random.default_rng(0)
    text = rng.normal(size=(180, 8))
    text[1::3] += 3 * text[0::3] * (telling == "text")
    right = cross_validate(examples, unit(text), SMALL.changed(epochs=1), THEMES)
    assert len(right) == 60
    assert choose_weight(right) >= 0.5 if telling == "graph" else choose_weight(right) == 0


@pytest.mark.parametrize("augmentation", AUGMENTATIONS)
def test_an_augmentation_changes_only_the_chosen_graphs(random_graph, augmentation):
    rng = np.random.default_rng(0)
    batch = Batch.from_graphs([random_graph(rng) for _ in range(12)], torch.device("cpu"))
    changed = augmentation(batch, torch.arange(12) < 6, torch.Generator().manual_seed(0))
    network = Network(preset("every-action").changed(width=16), 16)
    assert torch.allclose(network(changed)[6:], network(batch)[6:], atol=1e-6)
    assert not torch.equal(changed.nodes["action"], batch.nodes["action"]) or (
        changed.edges["next_action"].shape != batch.edges["next_action"].shape
    )


def test_the_covariance_gap_is_the_published_formula():
    source, target = np.random.default_rng(0).normal(size=(2, 9, 5))
    expected = np.sum((np.cov(source.T) - np.cov(target[:6].T)) ** 2) / (4 * 5**2)
    assert covariance_gap(torch.tensor(source), torch.tensor(target[:6])).item() == pytest.approx(expected)


def test_coral_narrows_the_covariance_gap(make_examples):
    source, target = make_examples(0, scale=2.0), make_examples(1, scale=0.2)
    network = train(source, SMALL.changed(epochs=2), THEMES).network
    with_coral, without = (
        coral(deepcopy(network), source, target, Adaptation(coral_weight=w, coral_rate=0.003, coral_epochs=4))
        for w in (1e5, 0)
    )
    assert with_coral[-1]["covariance gap"] < 0.6 * with_coral[0]["covariance gap"]
    assert with_coral[-1]["covariance gap"] < 0.6 * without[-1]["covariance gap"]


@pytest.mark.parametrize(("weight", "narrows"), [(STRONG_CORAL_WEIGHT, True), (0.3, False)])
def test_on_the_shipped_network_coral_needs_a_large_weight_and_says_so(triples, tmp_path, weight, narrows):
    target, source = TripleSet("target", triples[:18]), TripleSet("source", triples[-18:])
    settings = Adaptation(coral_weight=weight, coral_epochs=3)
    saved = adapt_checkpoint("coral", target, source, Settings(), settings, str(tmp_path / "c.safetensors"))
    assert (saved.curve[-1]["covariance gap"] < saved.curve[0]["covariance gap"]) == narrows
    assert bool(saved.warnings) != narrows


class Sealed:
    def __init__(self, triple):
        self.anchor, self.a, self.b = triple.anchor, triple.a, triple.b

    @property
    def a_is_closer(self):
        pytest.fail("a label was read")


def test_pseudo_labelling_never_reads_a_label(triples, tmp_path):
    def adapted(target):
        output, settings = str(tmp_path / "new.safetensors"), Adaptation(rounds=2, round_epochs=2)
        saved = adapt_checkpoint("pseudo", TripleSet("some", target), None, Settings(), settings, output)
        assert 2 <= saved.curve[0]["triples taken"] <= 12
        return open_checkpoint(output).weights

    weights = adapted([Sealed(triple) for triple in triples[:12]])
    assert same(weights, adapted([replace(t, a_is_closer=not t.a_is_closer) for t in triples[:12]]))
    assert not same(weights, open_checkpoint("default").weights)


def test_tuning_keeps_the_lowest_held_out_loss(triples, tmp_path):
    grid, output = {"width": [4, 16], "layers": [1, 2]}, str(tmp_path / "best.safetensors")
    saved = tune_checkpoint(TripleSet("demo", triples[:40]), SMALL.changed(epochs=1), output, grid=grid)
    best, recipe = min(saved.curve, key=lambda row: row["held-out loss"]), open_checkpoint(output).card.recipe
    assert len(saved.curve) == 4
    assert (recipe.width, recipe.layers) == (best["width"], best["layers"])


def test_a_cancelled_training_saves_nothing(triples):
    def cancel_at_the_first_point(step):
        if step.values:
            raise Cancelled

    with listening(cancel_at_the_first_point), pytest.raises(Cancelled):
        train_checkpoint(TripleSet("demo", triples[:40]), SMALL, "cancelled")
    assert "cancelled" not in checkpoint_names()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"self": 1}, "Choose from width"),
        ({"start": {"next_action": 1}}, "gives shares to theme_supports_story"),
        ({"start": {"action_in_story": -1}}, "greater than 0"),
        ({"every_action": False}, "needs every_action"),
    ],
)
def test_unusable_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        preset("default").changed(**changes)


def test_unusable_training_data_is_refused(triples):
    for data, message in [(triples[:1], "too few"), ([replace(triples[0], a_is_closer=None)], "no label")]:
        with pytest.raises(InputError, match=message):
            train_checkpoint(TripleSet("bad", data), SMALL, "never")
