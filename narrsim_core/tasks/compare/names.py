"""How far two stories give their characters the same names."""

from collections.abc import Sequence
from dataclasses import dataclass

from narrsim_core.text.cast import Character, name_parts

SAME_NAMES = 0.25


@dataclass(frozen=True)
class SharedNames:
    """The characters named in both, and their mean share of the mentions of named characters."""

    names: list[str]
    share: float
    both_have_names: bool

    @property
    def same(self) -> bool:
        """Whether more is shared than a minor character's name."""
        return self.share >= SAME_NAMES


def shared_names(first: Sequence[Character], second: Sequence[Character]) -> SharedNames:
    """Two characters have one name if they share a word of it other than a title."""
    casts = [[person for person in cast if person.named] for cast in (first, second)]
    words = [{part for person in cast for part in name_parts(person)} for cast in casts]
    kept = [
        [person for person in cast if name_parts(person) & other]
        for cast, other in zip(casts, words[::-1], strict=True)
    ]
    shares = [_mentions(some) / max(_mentions(cast), 1) for some, cast in zip(kept, casts, strict=True)]
    return SharedNames([person.name for person in kept[0]], sum(shares) / 2, all(casts))


def _mentions(cast: Sequence[Character]) -> int:
    return sum(len(person.mentions) for person in cast)
