"""A story's narrative graph: four kinds of node, and the edges that their counts imply."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

KINDS = ("narrative", "theme", "action", "outcome")

# Each edge type's source and target. All but `EVERY_ACTION` are the published seven.
EVERY_ACTION = "action_in_story"
EDGES = {
    "theme_supports_story": ("theme", "narrative"),
    "action_starts_story": ("action", "narrative"),
    "action_ends_story": ("action", "narrative"),
    "next_action": ("action", "action"),
    "prev_action": ("action", "action"),
    "action_leads_to_outcome": ("action", "outcome"),
    "outcome_reflects_story": ("outcome", "narrative"),
    EVERY_ACTION: ("action", "narrative"),
}
LAYERS = "trained layers"  # Can be ablated like an edge type, where a network has a frozen start.
EDGE_WORDS = {
    "theme_supports_story": "Themes",
    "action_starts_story": "First event",
    "action_ends_story": "Last event",
    "next_action": "Links to the next event",
    "prev_action": "Links to the event before",
    "action_leads_to_outcome": "Link from last event to ending",
    "outcome_reflects_story": "Ending",
    EVERY_ACTION: "All events",
    LAYERS: "Training",
}


@dataclass(frozen=True)
class Party:
    """`character` is a place in the graph's cast, or None for a thing or a passer-by."""

    name: str
    character: int | None


@dataclass(frozen=True)
class Deed:
    """Who does what to whom. `rest` finishes the clause, in the story's own words."""

    agent: Party | None
    verb: str
    patient: Party | None
    rest: str

    def __str__(self) -> str:
        """Hamlet → kills → Polonius."""
        parts = [self.agent.name if self.agent else "(someone)", self.verb]
        parts += [self.patient.name] if self.patient else []
        return f"{' → '.join(parts)} {self.rest}".replace(" …", "…").strip()


@dataclass(frozen=True)
class Node:
    """`text` is what the encoder reads, `label` what a reader sees, `sentences` where it came from.

    An action that was parsed has a `deed`, and the encoder reads its masked sentence too, as `context`.
    `weight` is how much an action seems to matter to the plot; it picks what to show, and scores nothing.
    """

    kind: str
    text: str
    label: str
    sentences: tuple[int, ...] = ()
    deed: Deed | None = None
    weight: float = 0.0
    context: str = ""


@dataclass(frozen=True)
class NarrativeGraph:
    """One narrative node, then themes, actions in order, and outcomes.

    `extractor` names what made it. `note` says what was left out. `cast` has the characters' names.
    """

    nodes: tuple[Node, ...]
    plot_type: str
    extractor: str
    note: str = ""
    cast: tuple[str, ...] = ()

    def places(self, kind: str) -> list[int]:
        """Where the nodes of one kind stand in `nodes`."""
        return [place for place, node in enumerate(self.nodes) if node.kind == kind]

    def edges(self) -> list[tuple[int, int, str]]:
        """Source, target and type of every edge, by place in `nodes`."""
        places = {kind: self.places(kind) for kind in KINDS}
        index = edge_index({kind: np.array([len(places[kind])]) for kind in KINDS})
        return [
            (places[source][i], places[target][j], name)
            for name, (source, target) in EDGES.items()
            for i, j in index[name].T
        ]


def edge_index(counts: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The 2 × E index of each edge type, for graphs laid end to end with `counts[kind][i]` nodes."""
    owner = {kind: np.repeat(np.arange(len(counts[kind])), counts[kind]) for kind in KINDS}
    to_story = {kind: np.stack([np.arange(len(owner[kind])), owner[kind]]) for kind in KINDS}
    last = np.cumsum(counts["action"]) - 1
    active = np.flatnonzero(counts["action"])
    earlier = np.flatnonzero(owner["action"][:-1] == owner["action"][1:])
    reached = np.flatnonzero(counts["action"][owner["outcome"]])
    return {
        "theme_supports_story": to_story["theme"],
        "action_starts_story": np.stack([(last - counts["action"] + 1)[active], active]),
        "action_ends_story": np.stack([last[active], active]),
        "next_action": np.stack([earlier, earlier + 1]),
        "prev_action": np.stack([earlier + 1, earlier]),
        "action_leads_to_outcome": np.stack([last[owner["outcome"][reached]], reached]),
        "outcome_reflects_story": to_story["outcome"],
        EVERY_ACTION: to_story["action"],
    }
