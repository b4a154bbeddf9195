import io
import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.datasets.documents import load_story
from narrsim_core.encoders import get_encoder
from narrsim_core.errors import InputError
from narrsim_core.lens.channels import Channels
from narrsim_core.lens.extraction import EncodedGraph, get_extractor
from narrsim_core.lens.graph import NarrativeGraph, Node
from narrsim_core.lens.local import MOST_ACTIONS, LocalExtractor
from narrsim_core.lens.network import Network
from narrsim_core.lens.recipes import Adaptation, preset
from narrsim_core.present.figures.lens_graph import graph_page
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.tasks.lens.story import inspect_story
from narrsim_core.text.document import Document
from narrsim_core.training.lens.workflows import TripleSet, adapt_checkpoint

HAMLET = demo_corpus().story("hamlet-1")
DENMARK = (
    "Claudius marries Gertrude. Hamlet kills Polonius with a sword. Hamlet is banished by Claudius. "
    "Hamlet does not forgive Claudius. Hamlet drinks a cup of wine."
)
CASES = Path(__file__).parents[1] / "cases" / "stories"
OLDER = str(Path(__file__).parents[1] / "contract/released/home/checkpoints/started.safetensors")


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


def told(story):
    graph = extract(Story.from_text(story) if isinstance(story, str) else story)
    return [graph.nodes[place] for place in graph.places("action")]


def test_a_graph_says_who_does_what_to_whom_in_order_and_encodes_no_name():
    nodes = told(DENMARK)
    assert [(node.label, node.text, node.sentences) for node in nodes] == [
        ("Claudius → marries → Gertrude", "another character marries another character", (0,)),
        (
            "Hamlet → kills → Polonius with a sword",
            "the protagonist kills another character with a sword",
            (1,),
        ),
        ("Claudius → banishes → Hamlet", "another character banishes the protagonist", (2,)),
        ("Hamlet → does not forgive → Claudius", "the protagonist does not forgive another character", (3,)),
        ("Hamlet → drinks → a cup of wine", "the protagonist drinks a cup of wine", (4,)),
    ]
    assert nodes[1].context == "character kills character with a sword."


def test_a_real_plot_has_its_themes_and_its_turning_points():
    seen = inspect_story(HAMLET, Settings())
    graph = seen.graph
    assert {graph.nodes[p].label for p in graph.places("theme")} & {"revenge", "the usurped throne"}
    assert all(node.sentences and "Hamlet" not in node.text + node.context for node in graph.nodes)
    assert {"Hamlet kills Claudius", "Claudius marries Gertrude"} <= {
        f"{deed.agent.name} {deed.verb} {deed.patient.name}" for deed in seen.links.values()
    }


@pytest.mark.parametrize("name", ["box-office", "long-quotation", "play", "verse", "unnamed-miller"])
def test_every_sentence_is_in_the_graph(name):
    story = load_story(CASES / f"{name}.txt")
    numbers = [node.sentences[0] for node in told(story)]
    assert numbers == sorted(numbers)
    assert set(numbers) == set(range(len(Document.of(story).sentences)))


def test_a_robbed_box_office_is_an_event():
    deeds = [node.deed for node in told(load_story(CASES / "box-office.txt"))]
    assert [deed.patient.name for deed in deeds if deed.verb == "robs"] == ["the box office"]


def test_a_threat_stays_speech():
    nodes = told('The wolf met the goat. "I will eat you," said the wolf. The goat ran home.')
    assert (nodes[1].label, nodes[1].deed) == ('"I will eat you," said the wolf', None)


def test_the_graph_and_its_score_follow_the_users_corrections():
    story = Story.from_text(DENMARK)
    renamed, merged = (
        story.edited("rename", "Hamlet", "the prince"),
        story.edited("merge", "Polonius", "Claudius"),
    )
    assert told(renamed)[1].label == "the prince → kills → Polonius with a sword"
    assert told(merged)[1].label == "Hamlet → kills → Claudius with a sword"
    assert told(story.edited("remove", "Polonius"))[1].deed.patient.character is None
    before, after_renaming, after_merging = Channels(Settings()).graph([story, renamed, merged])
    assert after_renaming == pytest.approx(before, abs=1e-6)
    assert after_merging @ before < 0.999


def test_no_name_moves_the_end_of_a_clause():
    plot = "Anna sails with {0} and the crew of {0} from the harbour of the north to the far side of it."
    first, second = (told(plot.format(name)) for name in ("Bo", "Juan Carlos de la Vega"))
    assert [node.text for node in first] == [node.text for node in second]


def test_a_long_story_is_sampled_evenly_and_says_so():
    story = Story.from_text("The guard waits. The thief robs the guard. " * 250 + "They part.")
    nodes = told(story)
    places = [node.sentences[0] for node in nodes]
    assert len(places) == MOST_ACTIONS
    assert places == sorted(places)
    assert places[-1] > 495
    assert {node.deed.verb for node in nodes} == {"robs"}
    assert "501 sentences" in extract(story).note


def test_a_story_of_many_events_is_also_told_in_brief():
    filler = "Anna walks to the market. Karl looks at the sky. " * 15
    seen = inspect_story(Story.from_text(f"{filler}Karl betrays Anna. {filler}"), Settings())
    assert len(seen.graph.places("action")) == 61
    assert len(seen.main) <= 25
    assert "Karl → betrays → Anna" in [seen.graph.nodes[place].label for place in seen.main]


def test_an_older_checkpoint_keeps_its_graphs_of_sentences_even_when_adapted(triples, tmp_path):
    story, output = load_story(CASES / "box-office.txt"), str(tmp_path / "adapted.safetensors")
    settings = Adaptation(rounds=1, round_epochs=1, confidence=0)
    adapt_checkpoint(
        "pseudo", TripleSet("some", triples[:3]), None, Settings(checkpoint=OLDER), settings, output
    )
    for checkpoint in (OLDER, output):
        seen = inspect_story(story, Settings(checkpoint=checkpoint))
        assert (
            seen.graph.nodes[seen.graph.places("action")[0]].text
            == "character sells tickets at a failing theatre."
        )
        assert "narrsim-lens-1" in seen.backends["Extractor"]
        assert "number 3" in " ".join(seen.warnings)
        assert seen.checkpoint.card.graph_weight == 0.5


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
        assert {"agent": "Hamlet", "verb": "kills", "patient": "Claudius"}.items() <= next(
            data
            for _, data in network.nodes(data=True)
            if data["label"].startswith("Hamlet → kills → Claudius")
        ).items()
        assert network.number_of_edges() == len(seen.edges)
    assert "<b>farewell" not in graph_page(seen)
    assert "</title><i>" not in graph_page(seen)


def test_german_nouns_are_not_taken_for_names_in_silence():
    story = Story.from_text(
        "Der König hat eine Tochter, und sie ist nicht glücklich. Sie flieht in den Wald."
    )
    assert any("German" in warning for warning in inspect_story(story, Settings()).warnings)
