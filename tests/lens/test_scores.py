import re
import subprocess
import sys
from dataclasses import astuple, replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import MULTILINGUAL
from narrsim_core.encoders.base import unit
from narrsim_core.errors import InputError, StorageError
from narrsim_core.index.space import Space
from narrsim_core.lens import inventory
from narrsim_core.lens.channels import Channels
from narrsim_core.lens.checkpoint import (
    SHIPPED,
    check_new_name,
    checkpoint_names,
    open_checkpoint,
    save_checkpoint,
)
from narrsim_core.lens.split import Split, split_pair, split_rows
from narrsim_core.present.figures.lens_split import split_waterfall
from narrsim_core.settings import Settings
from narrsim_core.store import cache
from narrsim_core.stories import Corpus, Story
from narrsim_core.tasks.lens.pair import explain_pair

HAMLET, VARGA, BEOWULF = map(demo_corpus().story, ("hamlet-1", "hamlet-2", "beowulf-1"))
texts = st.text(max_size=120) | st.sampled_from([HAMLET.text[:400], BEOWULF.text[:300]])


@given(texts, texts)
def test_any_two_texts_split_exactly_and_symmetrically(first, second):
    a, b = Story.from_text(first), Story.from_text(second)
    split = split_pair(a, b, Settings())
    assert split.graph + split.text + split.cross == pytest.approx(split.total, abs=1e-6)
    assert astuple(split_pair(b, a, Settings())) == pytest.approx(astuple(split), abs=1e-6)
    assert split_pair(a, a, Settings()).cosine == pytest.approx(1, abs=1e-6)


@given(st.integers(0, 2**32), st.integers(2, 9), st.integers(2, 9), st.floats(0, 1))
def test_the_split_holds_for_channels_of_any_lengths(seed, graph_size, text_size, weight):
    rng = np.random.default_rng(seed)
    graph, text = unit(rng.normal(size=(2, graph_size))), unit(rng.normal(size=(2, text_size)))
    terms = split_rows(graph, text, np.array([0]), np.array([1]), weight)
    assert terms["graph"] + terms["text"] + terms["cross"] == pytest.approx(terms["total"], abs=1e-6)


def test_the_split_by_hand():
    terms = split_rows(
        np.array([[1.0, 0], [0.6, 0.8]]), np.array([[1.0], [1.0]]), np.array([0]), np.array([1]), 0.5
    )
    assert [float(value[0]) for value in terms.values()] == pytest.approx([0.15, 0.25, 0.4, 0.8, 0.8**0.5])


def test_the_weight_is_the_graphs_share_of_the_cosine():
    graph, text = np.array([[0, 0, 1.0, 0], [0, 0, 0.6, 0.8]]), np.array([[1.0, 0], [0, 1.0]])
    assert split_rows(graph, text, np.array([0]), np.array([1]), 0.2)["cosine"] == pytest.approx([0.2 * 0.6])


def test_rounded_terms_add_up_by_hand():
    assert astuple(Split(0.1004, 0.0503, 0.0, 0.1507, 0.3014).rounded(3)) == (0.101, 0.05, 0.0, 0.151, 0.301)


@given(st.tuples(*[st.floats(-0.5, 0.5)] * 3), st.integers(2, 4))
def test_rounded_terms_always_add_up(terms, places):
    *parts, total, _ = astuple(Split(*terms, sum(terms), 0).rounded(places))
    assert sum(Decimal(f"{part:.{places}f}") for part in parts) == Decimal(f"{total:.{places}f}")
    assert parts == pytest.approx(terms, abs=10**-places)


def test_the_table_and_the_chart_show_terms_that_add_up(space):
    awkward = Split(0.1004, 0.0503, 0.0, 0.1507, 0.3014)
    explained = replace(explain_pair(space, HAMLET, VARGA), split=awkward, usual=awkward)
    for column in ("This pair", "Usual"):
        assert [row[column] for row in explained.rows()[:4]] == [0.101, 0.05, 0, 0.151]
    ticks = " ".join(split_waterfall(explained).layout.xaxis.ticktext)
    assert re.findall(r"<b>(.*?)</b>", ticks) == ["0.101", "0.050", "0.000", "0.151"]


@pytest.mark.parametrize("method", ["lens", "lens-graph", "lens-text"])
def test_a_vector_depends_on_neither_its_batch_nor_the_corpus(space, method):
    together = space.index(method).method.vectors([VARGA, HAMLET, BEOWULF])
    alone = Space(Corpus("other", (BEOWULF,))).index(method).method.vectors([HAMLET])
    assert alone[0] == pytest.approx(together[1], abs=1e-6)


def test_the_method_scores_the_cosine_of_the_split(space):
    scorer = space.index("lens").method
    scores = scorer.score(scorer.features([HAMLET]), scorer.features([VARGA, BEOWULF]))[0]
    assert scores[0] == pytest.approx(split_pair(HAMLET, VARGA, Settings()).cosine, abs=1e-6)
    assert scores[0] > scores[1]


def test_renaming_characters_changes_nothing(space):
    renamed = HAMLET.text.replace("Hamlet", "Borislav").replace("Claudius", "Tom Okonkwo")
    first, second = space.index("lens:all").method.vectors([HAMLET, Story.from_text(renamed)])
    assert first == pytest.approx(second, abs=1e-6)


def test_a_pasted_story_is_encoded_once_and_stays_off_the_disk(home, monkeypatch):
    monkeypatch.setattr(inventory, "_vectors", {})
    channels = Channels(Settings())
    channels.graph([HAMLET])
    before = {file: file.read_bytes() for file in home.rglob("*.sqlite")}
    story = Story.from_text("A smuggler sinks the ferry. The widow hunts him down. She forgives him.")
    channels.graph([story])
    monkeypatch.setattr(
        type(channels.text_encoder), "encode", lambda _, texts: pytest.fail(f"encoded {texts}")
    )
    split_pair(story, HAMLET, Settings())
    assert {file: file.read_bytes() for file in home.rglob("*.sqlite")} == before


def test_a_pair_is_explained_against_unrelated_ones(space):
    explained = explain_pair(space, HAMLET, VARGA)
    assert explained.low.graph < explained.usual.graph < explained.high.graph < explained.split.graph
    assert "the graph adds" in explained.finding
    assert explained.backends["Extractor"] == "local"
    bars = split_waterfall(explained).data[0]
    assert bars.base[2] + bars.y[2] == pytest.approx(bars.y[3])
    assert explain_pair(Space(Corpus("tiny", (HAMLET, VARGA))), HAMLET, VARGA).corpus == "demo"


def test_a_checkpoint_refuses_another_node_encoder():
    channels = Channels(Settings())
    with pytest.raises(InputError, match="--node-encoder"):
        channels.embed([replace(channels.encoded([HAMLET])[0], encoder=MULTILINGUAL)])


def test_checkpoints_are_the_users_and_their_content_is_in_the_identity(home):
    shipped = open_checkpoint("default")
    assert SHIPPED.stat().st_size < 20e6
    path = save_checkpoint("mine", shipped.card, shipped.weights)
    first = Channels(Settings(checkpoint="mine")).identity()
    save_checkpoint("mine", shipped.card.changed(extractor="ollama:other"), shipped.weights)
    assert Channels(Settings(checkpoint="mine")).identity() != first
    assert "ollama:other" in Channels(Settings(checkpoint=str(path))).mismatch()
    cache.clear()
    assert checkpoint_names() == ["default", "mine"]
    for name in ("mine", "default", "../mine", ""):
        with pytest.raises(InputError):
            check_new_name(name)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(StorageError, match="damaged"):
        open_checkpoint("mine")
    with pytest.raises(InputError, match="default, mine"):
        open_checkpoint("absent")


def test_the_identity_needs_no_torch():
    code = (
        "import sys; from narrsim_core.lens.channels import Channels, Settings; "
        "Channels(Settings()).identity(); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=SHIPPED.parents[3], check=False).returncode == 0
