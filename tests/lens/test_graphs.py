import io
import json

import networkx as nx
import numpy as np
import pytest

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.encoders import get_encoder
from narrsim_core.errors import InputError
from narrsim_core.lens.extraction import EncodedGraph, get_extractor
from narrsim_core.lens.graph import NarrativeGraph, Node
from narrsim_core.lens.headlines import headlines
from narrsim_core.lens.local import MOST_ACTIONS, LocalExtractor
from narrsim_core.lens.network import Network
from narrsim_core.lens.recipes import preset
from narrsim_core.present.figures.lens_graph import graph_page
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.tasks.lens.story import inspect_story
from narrsim_core.text.document import Document

HAMLET = demo_corpus().story("hamlet-1")


def extract(story):
    return LocalExtractor(get_encoder()).graphs([story])[0]


def test_the_edges_by_hand():
    kinds = ["narrative", "theme", "action", "action", "outcome"]
    assert set(NarrativeGraph(tuple(Node(kind, "", "") for kind in kinds), "", "").edges()) == {
        (1, 0, "theme_supports_story"),
        (2, 0, "action_starts_story"),
        (3, 0, "action_ends_story"),
        (2, 3, "next_action"),
        (3, 2, "prev_action"),
        (3, 4, "action_leads_to_outcome"),
        (4, 0, "outcome_reflects_story"),
        (2, 0, "action_in_story"),
        (3, 0, "action_in_story"),
    }


@pytest.mark.parametrize(("name", "unread"), [("published", [3, 4]), ("every-action", [])])
def test_only_the_variant_reads_the_middle_of_eight_actions(random_graph, name, unread):
    graph = random_graph(np.random.default_rng(0))
    network = Network(preset(name).changed(width=32), 16)

    def flipped(place):
        actions = graph.rows["action"].copy()
        actions[place] *= -1
        return network.embed([EncodedGraph({**graph.rows, "action": actions}, "")])

    assert [place for place in range(8) if np.array_equal(flipped(place), network.embed([graph]))] == unread


def test_batched_and_single_embeddings_agree_for_any_shapes(random_graph):
    rng = np.random.default_rng(1)
    graphs = [random_graph(rng, counts) for counts in [(2, 5, 1), (0, 1, 2), (1, 0, 1), (3, 2, 0), (1, 9, 3)]]
    network = Network(preset("every-action").changed(width=32), 16)
    assert network.embed(graphs) == pytest.approx(np.vstack([network.embed([g]) for g in graphs]), abs=1e-6)


def test_a_local_graph_tells_the_story_in_order_without_names():
    graph, passages = extract(HAMLET), Document.of(HAMLET).view("all").passages
    told = [graph.nodes[place] for place in [*graph.places("action"), graph.places("outcome")[0]]]
    assert [(node.text, node.sentences) for node in told] == [(text, (i,)) for i, text in enumerate(passages)]
    assert {graph.nodes[p].label for p in graph.places("theme")} & {"revenge", "the usurped throne"}
    assert all(node.sentences and "Hamlet" not in node.text + node.label for node in graph.nodes)


def test_labels_keep_people_apart():
    story = Story.from_text("Anna Voss (a nurse) marries Karl Voss. However, Karl betrays Anna.")
    assert headlines(Document.of(story).view("all")) == ["[A] marries [B]", "[B] betrays [A]"]


def test_labels_leave_out_actors_and_stray_spaces():
    story = Story.from_text(
        "Colonel Punzone (Lino Banfi) loves Eva (Nadia Cassini , a nurse. The ward fears Colonel , and Eva ."
    )
    assert headlines(Document.of(story).view("all")) == [
        "[A] loves [B], a nurse",
        "The ward fears [A], and [B]",
    ]


def test_a_long_story_is_sampled_evenly_and_says_so():
    graph = extract(Story.from_text("The guard waits. The thief runs. " * 150 + "They part."))
    places = [graph.nodes[place].sentences[0] for place in graph.places("action")]
    assert len(places) == MOST_ACTIONS
    assert places == sorted(places)
    assert places[-1] > 290
    assert "301 sentences" in graph.note


def test_a_corpus_graph_is_made_once(monkeypatch):
    first = extract(HAMLET)
    monkeypatch.setattr(LocalExtractor, "extract", lambda *_: pytest.fail("extracted again"))
    assert extract(Story("copy", "Copy", HAMLET.text)) == first


def test_an_unknown_extractor_is_refused():
    with pytest.raises(InputError, match="ollama:MODEL"):
        get_extractor("gpt", get_encoder())


def test_every_action_has_influence_and_the_exports_read_back():
    story = Story.from_text(HAMLET.text + " He writes </script><b>farewell</b> & dies.", "</title><i>")
    seen = inspect_story(story, Settings())
    assert all(seen.influence[place] > 0.5 for place in seen.graph.places("action"))
    assert "Claudius" in seen.sources[seen.graph.places("action")[0]]
    for network in (
        nx.node_link_graph(json.loads(seen.to_json())),
        nx.read_graphml(io.BytesIO(seen.to_graphml())),
    ):
        assert [text for _, text in network.nodes(data="text")] == [node.text for node in seen.graph.nodes]
        assert network.number_of_edges() == len(seen.edges)
    assert "<b>farewell" not in graph_page(seen)
    assert "</title><i>" not in graph_page(seen)


def test_german_nouns_are_not_taken_for_names_in_silence():
    story = Story.from_text(
        "Der König hat eine Tochter, und sie ist nicht glücklich. Sie flieht in den Wald."
    )
    assert any("German" in warning for warning in inspect_story(story, Settings()).warnings)
