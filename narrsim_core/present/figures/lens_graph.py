"""A story's graph as one self-contained page, which makes no request and shows all text literally."""

from pathlib import Path

from narrsim_core.present.figures.theme import BASELINE, CROSS, GRAPH, MASKED
from narrsim_core.tasks.lens.story import StoryGraph

COLOURS = {"theme": GRAPH, "narrative": BASELINE, "action": MASKED, "outcome": CROSS}


def graph_page(story: StoryGraph) -> str:
    """Themes above, actions left to right in rows, outcomes at the end."""
    from jinja2 import FileSystemLoader
    from pyvis.network import Network

    network = Network(directed=True)
    strongest = max(*story.influence, 1e-9)
    for place, (node, name) in enumerate(zip(story.graph.nodes, story.names, strict=True)):
        numbers = " and ".join(str(number + 1) for number in node.sentences)
        network.add_node(
            place,
            f"{name} · {story.influence[place]:.1f}°\n{node.label}",
            "box",
            kind=node.kind,
            borderWidth=1 + 4 * story.influence[place] / strongest,
            details=[f"Encoded as: {node.text}", f"From sentence {numbers}: {story.sources[place]}"],
        )
    for source, target, name in story.edges:
        network.add_edge(source, target, kind=name)
    # pyvis's own template loads a CDN, and turns every tooltip into HTML if one holds "href".
    environment = network.templateEnv.overlay(autoescape=True, loader=FileSystemLoader(Path(__file__).parent))
    return environment.get_template("lens_graph.html").render(
        title=story.title,
        nodes=network.nodes,
        edges=network.edges,
        colours=COLOURS,
        library=(Path(network.template_dir) / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8"),
    )
