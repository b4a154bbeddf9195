"""What LENS sees in one story: its graph, each node's sentences and influence, and the exports."""

import json
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from narrsim_core.lens.actions import strongest
from narrsim_core.lens.channels import Channels
from narrsim_core.lens.checkpoint import Checkpoint
from narrsim_core.lens.graph import EVERY_ACTION, Deed, NarrativeGraph
from narrsim_core.lens.influence import influence
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.text.cast import Character
from narrsim_core.text.language import caution

if TYPE_CHECKING:
    from networkx import MultiDiGraph

MOST_LEADS, MOST_LINKS = 6, 10

_FEW_EVENTS = 32  # More than these are also offered in brief.
_STRETCHES, _FROM_EACH = 8, 3
_NAMES = {"narrative": "Summary", "theme": "Theme", "action": "Event", "outcome": "Ending"}
_OLDER = (
    "This checkpoint was trained on graphs of whole sentences, so it is shown one. Choose the default "
    "checkpoint to see who does what to whom."
)


@dataclass(frozen=True)
class StoryGraph:
    """`influence` (degrees) and `sources` (the original sentences) have an entry for each node.

    `characters` and `entrances` (the sentence of the first mention) have one for each of the graph's cast.
    """

    title: str
    graph: NarrativeGraph
    edges: tuple[tuple[int, int, str], ...]
    influence: tuple[float, ...]
    sources: tuple[str, ...]
    backends: Mapping[str, str]
    warnings: tuple[str, ...]
    characters: tuple[Character, ...]
    entrances: tuple[str, ...]
    checkpoint: Checkpoint = field(repr=False)

    @property
    def names(self) -> list[str]:
        """Each node's kind, with its number if it is an action."""
        numbers = {place: f" {n}" for n, place in enumerate(self.graph.places("action"), 1)}
        return [_NAMES[node.kind] + numbers.get(place, "") for place, node in enumerate(self.graph.nodes)]

    @cached_property
    def leads(self) -> list[int]:
        """The places in the cast of the first few characters who take part in an event."""
        parties = (p for node in self.graph.nodes if node.deed for p in (node.deed.agent, node.deed.patient))
        return sorted({p.character for p in parties if p and p.character is not None})[:MOST_LEADS]

    @property
    def links(self) -> dict[tuple[int, int], Deed]:
        """The weightiest thing that one lead does to another, for the pairs where it weighs most."""
        found: dict[tuple[int, int], Deed] = {}
        for node in sorted(self.graph.nodes, key=lambda node: -node.weight):
            if (deed := node.deed) and deed.agent and deed.patient:
                agent, patient = deed.agent.character, deed.patient.character
                if agent in self.leads and patient in self.leads and agent != patient:
                    found.setdefault((agent, patient), deed)
        return dict(list(found.items())[:MOST_LINKS])

    @property
    def main(self) -> list[int]:
        """The places of the actions that tell it in brief: the first, and each stretch's weightiest."""
        places = self.graph.places("action")
        if len(places) <= _FEW_EVENTS or not self.leads:
            return places
        chosen = strongest([self.graph.nodes[place] for place in places], _STRETCHES, _FROM_EACH)
        return [places[number] for number in sorted({0, *chosen})]

    @property
    def finding(self) -> str:
        """The graph in a few words."""
        graph, count = self.graph, len(self.graph.places("action"))
        *others, last = [graph.cast[who] for who in self.leads[:3]] or [""]
        people = last and f", around {', '.join(others)}{' and ' * bool(others)}{last}"
        themes = ", ".join(graph.nodes[place].label for place in graph.places("theme")[:3])
        return (
            f"{count} event{'s' * (count != 1)}{people}. Closest kind of plot: {graph.plot_type}. "
            f"Leading themes: {themes}."
        )

    def rows(self) -> list[dict[str, object]]:
        """The nodes as a table."""
        return [
            {"Part": name, "Shown as": node.label, "LENS reads": node.text}
            | {"Influence": f"{angle:.1f}°", "From": source}
            for name, node, angle, source in zip(
                self.names, self.graph.nodes, self.influence, self.sources, strict=True
            )
        ]

    def to_networkx(self) -> "MultiDiGraph":
        """Nodes by their place, with plain attributes. Sentences are numbered from 1."""
        from networkx import MultiDiGraph

        graph = self.graph
        network = MultiDiGraph(title=self.title, plot_type=graph.plot_type, extractor=graph.extractor)
        for place, node in enumerate(graph.nodes):
            network.add_node(
                place,
                kind=node.kind,
                label=node.label,
                text=node.text,
                sentences=" ".join(str(number + 1) for number in node.sentences),
                source_text=self.sources[place],
                influence=self.influence[place],
            )
            if deed := node.deed:
                agent, patient = (party.name if party else "" for party in (deed.agent, deed.patient))
                network.add_node(place, agent=agent, verb=deed.verb, patient=patient)
        network.add_edges_from(
            (source, target, n, {"type": t}) for n, (source, target, t) in enumerate(self.edges)
        )
        return network

    def to_dict(self) -> dict[str, Any]:
        """NetworkX's node-link form."""
        from networkx import node_link_data

        return node_link_data(self.to_networkx())

    def to_json(self) -> bytes:
        """`to_dict` as a file."""
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False).encode()

    def to_graphml(self) -> bytes:
        """For Gephi, yEd and the like."""
        from networkx import generate_graphml

        return "\n".join(generate_graphml(self.to_networkx())).encode()


def inspect_story(story: Story, settings: Settings) -> StoryGraph:
    """Extract `story`'s graph, and measure each node's influence."""
    channels = Channels(settings)
    [graph], [encoded] = channels.extractor.graphs([story]), channels.encoded([story])
    document, language = channels.extractor.document(story), caution(story)
    sentences, starts = document.originals, [start for start, _ in document.sentences]
    characters, card = tuple(document.cast) if graph.cast else (), channels.checkpoint.card
    cautions = [
        channels.mismatch(),
        _OLDER if card.capitals and graph.extractor == "local" else "",
        graph.note,
        language and f"This story {language}",
    ]
    return StoryGraph(
        story.title,
        graph,
        tuple(edge for edge in graph.edges() if card.recipe.every_action or edge[2] != EVERY_ACTION),
        tuple(influence(channels, encoded).tolist()),
        tuple(" … ".join(sentences[number] for number in node.sentences) for node in graph.nodes),
        channels.graph_backends(),
        tuple(filter(None, cautions)),
        characters,
        tuple(sentences[max(bisect(starts, c.mentions[0][0]) - 1, 0)] for c in characters),
        channels.checkpoint,
    )
