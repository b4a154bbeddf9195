"""A graph's cast, themes and events as HTML with no script. Each line opens on the text it came from."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from narrsim_core.lens.graph import Deed, Party
from narrsim_core.tasks.lens.story import StoryGraph

# Paul Tol's colour-blind safe "bright" scheme. A character's lane and name say the same as the colour.
COLOURS = ("#4477AA", "#EE6677", "#228833", "#CCBB44", "#66CCEE", "#AA3377")

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def colour(story: StoryGraph, character: int | None) -> str:
    """A leading character's colour, and grey for anyone else."""
    return next((hue for who, hue in zip(story.leads, COLOURS, strict=False) if who == character), "#888888")


def overview(story: StoryGraph) -> str:
    """The leading characters, the themes, and the sentence that stands for the whole."""
    parts = ['<div class="head">Cast</div>'] if story.leads else []
    for who in story.leads:
        character, first = story.characters[who], story.entrances[who]
        count, others = len(character.mentions), [a for a in character.aliases if a != character.name]
        mentions = f"{count:,} mention{'s' * (count > 1)}"
        line = f'{_name(story, Party(character.name, who))} <span class="faint">{mentions}</span>'
        parts.append(_opens(line, first, f"Also called: {', '.join(others)}." if others else ""))
    if minor := [c.name for who, c in enumerate(story.characters) if who not in story.leads]:
        parts.append(_opens(f'<span class="faint">and {len(minor):,} more</span>', ", ".join(minor)))
    parts += [
        '<div class="head">Themes</div>',
        *(_line(story, place) for place in story.graph.places("theme")),
    ]
    title = "Most typical sentence" if story.graph.extractor == "local" else "Summary"
    return _block("list", *parts, f'<div class="head">{title}</div>', _line(story, 0))


def timeline(story: StoryGraph, places: Sequence[int]) -> str:
    """The actions at `places` from top to bottom, with a lane for each leading character; then the ending."""
    numbers = {place: number for number, place in enumerate(story.graph.places("action"), 1)}
    key = ["Read from the top down. Open a line for its sentence."]
    if story.leads:
        key += [
            '<i class="does"></i> acts',
            '<i class="undergoes"></i> is acted on',
            "who → <b>does what</b> → to whom",
            "<em>Italics</em>: speech or description, as written",
        ]
    names = "".join(_name(story, Party(story.graph.cast[who], who)) for who in story.leads)
    rows = [
        f'<div class="key faint">{"".join(f"<span>{entry}</span>" for entry in key)}</div>',
        f'<div class="row heading" aria-hidden="true"><span class="names">{names}</span><span></span>'
        '<b>Event</b><span class="source faint">The sentence it comes from</span></div>',
    ]
    for place in places:
        node = story.graph.nodes[place]
        label = _deed(story, node.deed) if node.deed else f"<em>{escape(node.label)}</em>"
        source = "" if story.sources[place].startswith(node.label) else escape(story.sources[place])
        rows.append(
            f'<details><summary class="row"><span class="lanes">{_marks(story, node.deed)}</span>'
            f'<span class="number faint">{numbers[place]}</span><span class="event">{label}</span>'
            f'<span class="source faint" aria-hidden="true">{source}</span></summary>'
            f"{_more(*_evidence(story, place))}</details>"
        )
    ending = "".join(_line(story, place) for place in story.graph.places("outcome"))
    lanes = f'<div style="--lanes: {len(story.leads)}">{"".join(rows)}</div>'
    return _block("", lanes, f'<div class="list"><div class="head">Ending</div>{ending}</div>')


def _block(kind: str, *parts: str) -> str:
    return f'<div class="ns lens"><style>{_STYLE}</style><div class="{kind}">{"".join(parts)}</div></div>'


def _name(story: StoryGraph, party: Party) -> str:
    if party.character is None:
        return escape(party.name)
    return f'<span class="who" style="--colour: {colour(story, party.character)}">{escape(party.name)}</span>'


def _deed(story: StoryGraph, deed: Deed) -> str:
    parts = [_name(story, deed.agent) if deed.agent else "(someone)", f"<b>{escape(deed.verb)}</b>"]
    parts += [_name(story, deed.patient)] if deed.patient else []
    return f"{' → '.join(parts)} {escape(deed.rest)}".replace(" …", "…")


def _marks(story: StoryGraph, deed: Deed | None) -> str:
    parties = {"does": deed.agent, "undergoes": deed.patient} if deed else {}
    lanes = {
        kind: story.leads.index(party.character)
        for kind, party in parties.items()
        if party and party.character in story.leads
    }
    styles = {kind: f"--at: {lane}; --colour: {COLOURS[lane]}" for kind, lane in lanes.items()}
    if len(lanes) == 2 and (gap := lanes["undergoes"] - lanes["does"]):
        styles["arrow"] = f"{styles['does']}; --span: {abs(gap)}; --way: {gap // abs(gap)}"
    return "".join(f'<i class="{kind}" style="{style}"></i>' for kind, style in styles.items())


def _evidence(story: StoryGraph, place: int) -> tuple[str, str]:
    node = story.graph.nodes[place]
    numbers = " and ".join(str(number + 1) for number in node.sentences)
    return (
        f"Sentence {numbers}: {story.sources[place]}",
        f"LENS reads “{node.text}”{', with this sentence' * bool(node.context)}. "
        f"Influence: {story.influence[place]:.1f}°.",
    )


def _line(story: StoryGraph, place: int) -> str:
    return _opens(escape(story.graph.nodes[place].label), *_evidence(story, place))


def _opens(line: str, text: str, note: str = "") -> str:
    return f"<details><summary>{line}</summary>{_more(text, note)}</details>"


def _more(text: str, note: str) -> str:
    return f'<div class="more"><p>{escape(text)}</p><p class="faint">{escape(note)}</p></div>'
