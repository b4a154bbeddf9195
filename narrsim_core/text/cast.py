"""Characters: their mentions put together, corrected by the user, and ranked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from narrsim_core.text.lexicon import VAGUE
from narrsim_core.text.words import PARTICLES, TITLES, WORD, Span, straighten


@dataclass(frozen=True)
class Mention:
    """`alias` is what the story calls someone here or, for a pronoun, what it last called them."""

    span: Span
    alias: str
    proper: bool = False
    vote: float = 1  # How much it speaks for `alias` as the character's name.


@dataclass(frozen=True)
class Character:
    """`aliases` are all that the story calls someone, and `names` the proper names among them.

    `mentions` are in the story's order, and include pronouns.
    """

    name: str
    aliases: tuple[str, ...]
    names: tuple[str, ...]
    mentions: tuple[Span, ...]

    @property
    def named(self) -> bool:
        """Whether the story gives a proper name, unlike “the fox” or “the narrator”."""
        return bool(self.names)


def name_parts(person: Character) -> set[str]:
    """The lower-cased words of a character's proper names, without titles unless there is nothing else."""
    parts = {word.lower() for name in person.names for word in WORD.findall(straighten(name))}
    return {part for part in parts if len(part) > 1} - TITLES - PARTICLES or parts


def assemble(groups: Iterable[list[Mention]], edits: Sequence[str]) -> list[Character]:
    """The cast, the most mentioned first. An edit of someone who is no longer in the story is passed over."""
    cast: dict[str, list[Mention]] = {}
    for mentions in sorted(groups, key=_rank):
        name = _name(mentions)
        if (
            name in cast and name.removeprefix("the ") not in VAGUE
        ):  # A tale's second “a wolf” is the same wolf.
            cast[name] += mentions
        else:
            _enter(cast, name, mentions)
    for edit, name, other, *_ in ([*line.split("\t"), "", ""] for line in edits):
        if name in cast:
            _apply(cast, edit, name, other)
    return [_character(name, cast[name]) for name in sorted(cast, key=lambda name: _rank(cast[name]))]


def _apply(cast: dict[str, list[Mention]], edit: str, name: str, other: str) -> None:
    if edit == "remove":
        del cast[name]
    elif edit == "rename" and other:
        _enter(cast, other, cast.pop(name))
    elif edit == "merge" and other in cast and other != name:
        cast[other] += cast.pop(name)
    elif edit == "split":
        apart = [mention for mention in cast[name] if mention.alias == other]
        if apart and (rest := [mention for mention in cast[name] if mention.alias != other]):
            del cast[name]
            _enter(cast, _name(rest) if name == other else name, rest)
            _enter(cast, other, apart)


def _enter(cast: dict[str, list[Mention]], name: str, mentions: list[Mention]) -> None:
    """Names are unique: the second of two men is “the man (2)”."""
    unique, count = name, 1
    while unique in cast:
        count += 1
        unique = f"{name} ({count})"
    cast[unique] = mentions


def _rank(mentions: list[Mention]) -> tuple[int, Span]:
    return -len(mentions), min(mention.span for mention in mentions)


def _name(mentions: list[Mention]) -> str:
    """The fullest proper name, or else the commonest description."""
    named = [mention for mention in mentions if mention.proper]
    counts: dict[str, float] = defaultdict(float)
    for mention in named or mentions:
        counts[mention.alias] += mention.vote
    if not named:
        return max(counts, key=counts.__getitem__)

    most = max(counts.values())

    def fullness(alias: str) -> tuple[bool, bool, bool, int, float]:
        words = [word for word in alias.lower().replace(".", " ").split() if word not in TITLES]
        is_cut = any(
            other.startswith(alias) and other[len(alias) :][:1].isalpha() for other in counts
        )  # Ham.
        usual = counts[alias] >= most / 20 or most < 40
        return not is_cut, usual, not alias.isupper(), min(len(words), 2), counts[alias]

    name = max(counts, key=fullness)
    return name.title() if name.isupper() and len(name) > 2 and "." not in name else name


def _character(name: str, mentions: list[Mention]) -> Character:
    mentions = sorted(mentions, key=lambda mention: mention.span)
    names = tuple(dict.fromkeys(mention.alias for mention in mentions if mention.proper))
    aliases = tuple(dict.fromkeys([*names, *(mention.alias for mention in mentions)]))
    return Character(name, aliases, names, tuple(mention.span for mention in mentions))
