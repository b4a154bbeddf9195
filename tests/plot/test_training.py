import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from narrsim_core.encoders import hub
from narrsim_core.encoders.quantised import FILES, REPOSITORY
from narrsim_core.plot.model import SHIPPED, UPDATE, shipped, stock_encoder
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.network import Network
from narrsim_core.training.plot.regression import Examples, fit_routes

BETRAYAL, MOVED, SUPPER = SENTENCES = [
    "The knight's squire secretly sells him to the enemy baron for gold.",
    "The starship captain's first officer takes a bribe and hands her over to the raiders.",
    "The knight and his squire eat supper in the baron's castle.",
]
POINTS = np.random.default_rng(0).normal(size=(600, 2))
MEASURES = {"x": POINTS[:, 0], "y": POINTS[:, 1]}


def test_the_merged_encoder_gives_the_vectors_of_the_network_that_was_trained():
    tokenizer = Tokenizer.from_file(hub.fetch(REPOSITORY, FILES[0]))
    tokenizer.no_padding()
    ids, network = [tokenizer.encode(text).ids for text in SENTENCES], Network(4)
    with torch.no_grad():
        assert np.vecdot(network(ids).numpy(), stock_encoder().encode(SENTENCES)).min() > 0.98
        network.factors = {name: factor.float() for name, factor in load_file(SHIPPED / UPDATE).items()}
        assert np.vecdot(network(ids).numpy(), shipped().reader.encoder.encode(SENTENCES)).min() > 0.96


def test_the_plot_encoder_follows_the_event_where_the_stock_one_follows_the_setting():
    for encoder, nearest in ((stock_encoder(), SUPPER), (shipped().reader.encoder, MOVED)):
        first, *others = encoder.encode(SENTENCES)
        assert SENTENCES[1 + np.argmax(others @ first)] == nearest


def test_without_routes_the_fit_is_a_logistic_regression():
    answers = POINTS @ [2, -1] + np.random.default_rng(1).logistic(size=600) > 0.5
    ours = fit_routes(Examples(MEASURES, answers, np.ones(600)), decay=0)
    theirs = LogisticRegression(C=1e9).fit(POINTS, answers)
    assert ours.log_odds(MEASURES) == pytest.approx(theirs.decision_function(POINTS), abs=0.02)


def test_routes_learn_that_either_of_two_measures_is_enough():
    answers = (POINTS > 0.7).any(axis=1)
    line, routes = (fit_routes(Examples(MEASURES, answers, np.ones(600)), count) for count in (0, 4))
    assert np.mean((line.log_odds(MEASURES) > 0) == answers) < 0.9
    assert np.mean((routes.log_odds(MEASURES) > 0) == answers) > 0.97


def test_no_development_story_shares_a_sentence_with_the_training_plots():
    tellings = [told for plot in sources.plots() for told in (*plot.tellings, *plot.near_misses)]
    trained = {sentence for told in tellings for sentence in told.sentences if len(sentence) > 30}
    rows = [row for name in ("dev", "dev-loose") for row in sources.rows(sources.WRITTEN / f"{name}.jsonl")]
    measured = {s for row in rows for key in ("a", "b", "decoy") for s in sources.read(row[key]).originals}
    assert min(len(trained), len(measured)) > 1000
    assert not trained & measured
