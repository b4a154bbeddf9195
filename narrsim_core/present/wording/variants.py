"""Groups of variants in sentences and rows."""

from narrsim_core import __version__
from narrsim_core.present.wording.labels import method_name
from narrsim_core.tasks.variants.agreement import Suspect
from narrsim_core.tasks.variants.review import Review
from narrsim_core.tasks.variants.run import SURE, Group, Variants

Row = dict[str, object]

STRENGTH = (
    "A story's tie is its mean link to the rest of its group, from 0 to 1, and a group's strength is the "
    f"mean tie. Groups need more than 0.5; a tie under {SURE} is doubtful. Links weigh a pair against the "
    "rest of this corpus, so they can differ from the verdict of Compare."
)
_STRONG = 0.9


def variants_finding(found: Variants) -> str:
    """How many stories fall into how many groups."""
    total, alone, groups = len(found.corpus), len(found.alone), len(found.groups)
    shared = {"plot": "tell one story", "setting": "share a setting"}.get(found.method)
    shared = shared or f"stand out as alike by {method_name(found.method)}"
    if not groups:
        return f"No two of the {total:,} stories {shared}, as far as narrsim can tell."
    made = "one group, whose members" if groups == 1 else f"{groups:,} groups, whose members"
    rest = {0: "", 1: " The other one stands alone."}.get(alone, f" The other {alone:,} stand alone.")
    some = f"{total - alone:,} of the {total:,}" if alone else f"All {total:,}"
    return f"{some} stories fall into {made} seem to {shared.replace('stand out as', 'be')}.{rest}"


def strength(found: Variants, group: Group) -> str:
    """Such as “3 stories, strong (0.97)”."""
    size = f"{len(group.members):,} stories"
    if sum(member not in found.originals for member in group.members) == 1:
        return f"{size}, all copies of one text"
    word = "strong" if group.strength >= _STRONG else "fair" if group.strength >= SURE else "weak"
    return f"{size}, {word} ({tie(group.strength)})"


def tie(value: float) -> str:
    """Rounded down, so that it crosses no threshold and is never certain."""
    return f"{min(int(100 * value + 1e-6), 99) / 100:.2f}"


def member_note(found: Variants, group: Group, member: str) -> str:
    """How a story belongs to a group, or nearly does."""
    if member not in group.members:
        return "just outside the group"
    if original := found.originals.get(member):
        return f"a copy of “{found.corpus.story(original).title}”"
    value = tie(group.ties[group.members.index(member)])
    return "doubtful, " * (member in group.doubtful) + f"tie to the group {value}"


def agreement_sentence(found: Variants) -> str:
    """Pairwise precision, recall and F1 in words; empty for a corpus with no labels."""
    if not (agreed := found.agreement) or agreed.f1 is None:
        return ""
    parts = []
    if agreed.precision is not None:
        parts.append(f"Of the pairs in one group, {agreed.precision:.0%} are in one family.")
    if agreed.recall is not None:
        parts.append(f"Of the pairs in one family, {agreed.recall:.0%} are in one group.")
    return f"{' '.join(parts)} Pairwise F1 is {agreed.f1:.2f}, over the {agreed.labelled:,} labelled stories."


def suspect_rows(found: Variants) -> list[Row]:
    """The stories that are grouped with another family than their own."""
    return [
        {"Story": found.corpus.story(one.id).title, "Id": one.id, "Filed under": one.family or "(no family)"}
        | {"Grouped with": _grouped_with(one)}
        for one in (found.agreement.suspects if found.agreement else [])
    ]


def copy_rows(found: Variants) -> list[Row]:
    """Each copy beside the fullest story of its set."""
    story = found.corpus.story
    return [
        {
            "Story": story(copy).title,
            "Id": copy,
            "Is": "an exact copy" if one.kind == "exact" else "a near copy",
        }
        | {"Of": story(one.members[0]).title, "Its id": one.members[0]}
        for one in found.copies
        for copy in one.members[1:]
    ]


def table_rows(found: Variants) -> list[Row]:
    """A row for each story, with the user's decisions and the corpus's own columns."""
    review = Review.of(found.corpus, found.method)
    decided, rows = dict(enumerate(map(review.status, found.groups), 1)), []
    for row in found.rows():
        own = {column: found.corpus.story(row["id"]).cell(column) for column in found.corpus.columns}
        ours = row | {"doubtful": "yes" * row["doubtful"], "decision": decided.get(row["group"])}
        rows.append(ours | {f"{name} (yours)" if name in ours else name: cell for name, cell in own.items()})
    return rows


def citation(found: Variants, where: tuple[str, ...] = ()) -> str:
    """How the groups were made, for a paper."""
    corpus, only = found.corpus, f" with {' and '.join(where)}" * bool(where)
    return (
        f"The {len(corpus):,} stories of “{corpus.name}”{only} (checksum {corpus.digest[:12]}) were "
        f"grouped by narrsim {__version__} with the method {method_name(found.method)} at the strictness "
        f"“{found.strictness}”: average linkage on a graph of nearest neighbours. No title or label was read."
    )


def as_text(found: Variants) -> str:
    """The whole result, for a terminal."""
    parts, story = [variants_finding(found)], found.corpus.story
    for number, group in enumerate(found.groups, 1):
        lines = [f"{number}. {strength(found, group)}"]
        lines += [
            f"   {story(one).title} [{one}]: {member_note(found, group, one)}"
            for one in (*group.members, *group.maybe)
        ]
        lines += [f"   > {episode}" for episode in group.episodes]
        lines += [f"   Shared words: {', '.join(group.words)}"] * bool(group.words)
        parts.append("\n".join(lines))
    copies = [
        f"   {r['Story']} [{r['Id']}] is {r['Is']} of {r['Of']} [{r['Its id']}]" for r in copy_rows(found)
    ]
    suspects = [
        f"   {r['Story']} [{r['Id']}]: filed under {r['Filed under']}, grouped with {r['Grouped with']}"
        for r in suspect_rows(found)
    ]
    parts += ["\n".join(["Copies:", *copies]) * bool(copies), agreement_sentence(found)]
    return "\n\n".join(
        filter(None, [*parts, "\n".join(["Perhaps mislabelled:", *suspects]) * bool(suspects)])
    )


def _grouped_with(suspect: Suspect) -> str:
    return f"{suspect.others} {'story' if suspect.others == 1 else 'stories'} of “{suspect.suggested}”"
