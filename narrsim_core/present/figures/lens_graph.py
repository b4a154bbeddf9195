"""Who does what to whom as a map, and a whole graph as one file. Neither makes a request."""

from itertools import permutations
from pathlib import Path

from narrsim_core.present.exports.page import paragraph
from narrsim_core.present.figures import lens_events, markup
from narrsim_core.present.wording import lens_story as words
from narrsim_core.tasks.lens.story import StoryGraph

_LONGEST_NAME = 40


def cast_map(story: StoryGraph) -> str:
    """A page with the leading characters in a ring, and an arrow for what each does to another."""
    return _page(story, "", "")


def map_height(story: StoryGraph) -> int:
    """In pixels."""
    return min(430, 90 * len({who for link in story.links for who in link}))


def graph_page(story: StoryGraph) -> str:
    """The map, the cast, the themes and every event."""
    before = [
        f"<style>{markup.STYLE}</style>",
        paragraph(story.finding, "finding"),
        *(paragraph(warning, "warning") for warning in story.warnings),
        paragraph(words.MAP, "small") if story.links else "",
    ]
    after = [
        lens_events.overview(story),
        "<h2>What happens</h2>",
        lens_events.timeline(story, story.graph.places("action")),
        paragraph(words.limits(story), "small"),
        paragraph("; ".join(f"{role}: {name}" for role, name in story.backends.items()), "small"),
    ]
    return _page(story, "".join(before), "".join(after))


def _page(story: StoryGraph, before: str, after: str) -> str:
    from jinja2 import FileSystemLoader
    from pyvis.network import Network

    network, links = Network(directed=True), story.links
    for who in _ring(list(links)):
        name = story.graph.cast[who]
        label = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"
        network.add_node(who, label, "box", colour=lens_events.colour(story, who))
    for (agent, patient), deed in links.items():
        network.add_edge(agent, patient, verb=deed.verb)
    # pyvis's own template loads a CDN, and turns every tooltip into HTML if one holds "href".
    environment = network.templateEnv.overlay(autoescape=True, loader=FileSystemLoader(Path(__file__).parent))
    return environment.get_template("lens_graph.html").render(
        title=story.title,
        nodes=network.nodes,
        edges=network.edges,
        height=map_height(story),
        description="; ".join(map(str, links.values())),
        library=(Path(network.template_dir) / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8"),
        before=before,
        after=after,
    )


def _ring(links: list[tuple[int, int]]) -> tuple[int, ...]:
    """The linked characters, seated so that the arrows are short."""
    people = sorted({who for link in links for who in link})

    def length(order: tuple[int, ...]) -> int:
        gaps = (abs(order.index(a) - order.index(b)) for a, b in links)
        return sum(min(gap, len(order) - gap) ** 2 for gap in gaps)

    return min(permutations(people), key=length)
