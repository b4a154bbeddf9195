"""The verdict's evidence in sentences and rows, for the page, the report and the terminal."""

from collections import Counter
from dataclasses import dataclass

from narrsim_core.plot.roles import Role
from narrsim_core.plot.verdict import ORDER_P, POSSIBLE, SAME, SAME_SETTING
from narrsim_core.tasks.compare.names import SAME_NAMES
from narrsim_core.tasks.compare.reading import confidence
from narrsim_core.tasks.compare.run import Answer
from narrsim_core.text.document import Document

Row = dict[str, object]

NO_VERDICT = (
    "narrsim measures similarity. It cannot tell borrowing from a common source, and passes no verdict "
    "of plagiarism."
)
CHANCE = (
    "A chance is for two stories of one genre that were as likely as not to share a plot. Where shared "
    "plots are rare, as in a large collection, it is lower."
)
KINDS = {"kept": "Kept", "moved": "Moved", "dropped": "Only in A", "added": "Only in B"}
_MOST_UNPAIRED = 6


@dataclass(frozen=True)
class Gauge:
    """`value` runs from 0 to 1, and the `answer` changes at each of `marks`."""

    title: str
    answer: str
    value: float | None
    marks: tuple[float, ...]
    note: str


def gauges(found: Answer) -> list[Gauge]:
    """Plot, setting and names, each judged apart."""
    plot, setting, names = found.plot, found.setting, found.names
    if plot.verdict == "unknown":
        first = [
            Gauge(title, "Unknown", None, (), "Not judged for these texts.") for title in ("Plot", "Setting")
        ]
    else:
        shared = "Shared words" if setting.verdict == "same" else "Still, both have the words"
        topics = f"{shared}: {', '.join(found.topics)}." if found.topics else "No telling word is shared."
        verdict = "Possibly the same" if plot.verdict == "possible" else plot.verdict.capitalize()
        chance = f"Chance of one plot: {confidence(plot.score)}."
        first = [
            Gauge("Plot", verdict, plot.score, (POSSIBLE, SAME), chance),
            Gauge("Setting", setting.verdict.capitalize(), setting.score, (SAME_SETTING,), topics),
        ]
    if not names.both_have_names:
        return [*first, Gauge("Names", "None to compare", None, (), "At least one story names no character.")]
    shared = f"In both: {_some(names.names)}." if names.names else "No character keeps a name."
    return [*first, Gauge("Names", "Same" if names.same else "Different", names.share, (SAME_NAMES,), shared)]


def episodes_sentence(found: Answer) -> str:
    """How many episodes are of each kind, and the order test."""
    counts = Counter(episode.kind for episode in found.episodes)
    both = counts["kept"] + counts["moved"]
    told = {0: "No episode is", 1: "One episode is"}.get(both, f"{both} episodes are") + " in both stories"
    told += f", {counts['moved']} of them moved" if counts["moved"] else ""
    changes = [
        f"{verb} {counts[kind]}" for kind, verb in (("dropped", "drops"), ("added", "adds")) if counts[kind]
    ]
    return " ".join(filter(None, [f"{told}.", f"B {' and '.join(changes)}." * bool(changes), _order(found)]))


def _order(found: Answer) -> str:
    if not found.order:
        return ""
    result = (
        "follow one order more closely than" if found.order.p <= ORDER_P else "keep one order no better than"
    )
    partly = found.order.reordered and found.order.p <= ORDER_P
    opening = "Many episodes have moved, yet the" if partly else "The"
    return f"{opening} two {result} chance would have it (p = {found.order.p:.3f})."


def roles_sentence(found: Answer) -> str:
    """The first few pairings."""
    if not found.roles:
        return "No character has a clear counterpart, so none is paired."
    pairs = [f"{role.a.name} and {role.b.name}" for role in found.roles]
    return f"Judged by what they do, these play the same part: {_some(pairs, '; ')}."


def role_rows(found: Answer) -> list[Row]:
    """Who plays whom, with the events that show it."""
    return [
        {"In A": role.a.name, "In B": role.b.name, "Chance": confidence(role.strength)}
        | dict(zip(("What shows it in A", "What shows it in B"), evidence(found, role), strict=True))
        for role in found.roles
    ]


def evidence(found: Answer, role: Role) -> list[str]:
    """For each story, a line for each scene: the character's event or, failing that, the sentence."""
    a, b = Document.of(found.a).originals, Document.of(found.b).originals
    clear = [scene for scene in role.scenes if scene.a_event and scene.b_event]
    scenes = sorted(clear or role.scenes[:1], key=lambda scene: scene.a)
    return [
        "\n".join(str(scene.a_event or a[scene.a]) for scene in scenes),
        "\n".join(str(scene.b_event or b[scene.b]) for scene in scenes),
    ]


def unpaired_sentence(found: Answer) -> str:
    """The main characters who were left without a counterpart."""
    parts = []
    for side, story in (("a", found.a), ("b", found.b)):
        paired = [getattr(role, side) for role in found.roles]
        if left := [one.name for one in Document.of(story).cast[:_MOST_UNPAIRED] if one not in paired]:
            parts.append(f"in {side.upper()}, {', '.join(left)}")
    return f"Left unpaired: {'; '.join(parts)}." if parts else ""


def as_text(found: Answer) -> str:
    """The whole answer, for a terminal."""
    parts = [str(found.reading), "\n".join(f"{g.title}: {g.answer.lower()}. {g.note}" for g in gauges(found))]
    if found.episodes:
        lines = (f"  {KINDS[episode.kind]:10} {episode.label}" for episode in found.episodes)
        pairs = "; ".join(f"{role.a.name} = {role.b.name}" for role in found.roles)
        parts += ["\n".join([episodes_sentence(found), *lines]), pairs and f"Who plays whom: {pairs}"]
    return "\n\n".join(filter(None, parts))


def _some(items: list[str], between: str = ", ") -> str:
    return between.join(items if len(items) <= 5 else [*items[:4], f"and {len(items) - 4} more"])
