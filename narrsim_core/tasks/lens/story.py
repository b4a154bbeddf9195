"""What LENS sees in one story: its graph, each node's sentences and influence, and the exports."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from narrsim_core.lens.channels import Channels
from narrsim_core.lens.graph import EVERY_ACTION, NarrativeGraph
from narrsim_core.lens.influence import influence
from narrsim_core.settings import Settings
from narrsim_core.stories import Story
from narrsim_core.text.document import Document
from narrsim_core.text.language import caution

if TYPE_CHECKING:
    from networkx import MultiDiGraph


@dataclass(frozen=True)
class StoryGraph:
    """`influence` (degrees) and `sources` (the original sentences) have an entry for each node."""

    title: str
    graph: NarrativeGraph
    edges: tuple[tuple[int, int, str], ...]
    influence: tuple[float, ...]
    sources: tuple[str, ...]
    backends: Mapping[str, str]
    warnings: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        """Each node's kind, with its number if it is an action."""
        numbers = {place: f" {n}" for n, place in enumerate(self.graph.places("action"), 1)}
        return [
            node.kind.capitalize() + numbers.get(place, "") for place, node in enumerate(self.graph.nodes)
        ]

    @property
    def finding(self) -> str:
        """The graph in one sentence."""
        nodes, strongest = self.graph.nodes, self.influence.index(max(self.influence))
        themes = ", ".join(nodes[place].label for place in self.graph.places("theme")[:3])
        return (
            f"Plot type: {self.graph.plot_type}. Leading themes: {themes}. {self.names[strongest]} moves the "
            f"embedding most, by {self.influence[strongest]:.1f}°."
        )

    def rows(self) -> list[dict[str, object]]:
        """The nodes as a table."""
        return [
            {"Node": name, "Encoded text": node.text, "Moves by": f"{angle:.1f}°", "From": source}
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
    sentences, language = Document.of(story, capitals=True).originals, caution(story)
    every_action = channels.checkpoint.card.recipe.every_action
    return StoryGraph(
        story.title,
        graph,
        tuple(edge for edge in graph.edges() if every_action or edge[2] != EVERY_ACTION),
        tuple(influence(channels, encoded).tolist()),
        tuple(" … ".join(sentences[number] for number in node.sentences) for node in graph.nodes),
        channels.graph_backends(),
        tuple(filter(None, [channels.mismatch(), graph.note, language and f"This story {language}"])),
    )
