"""The casts of several versions, lined up by the part that each character plays."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product

from narrsim_core.plot.roles import Role
from narrsim_core.text.cast import Character

_AGREED = 0.25  # The mean strength, over every pair of them, with which two sets of characters are one part.
_MOST = 40
_LEADS, _MENTIONS = 4, 3  # A cast's first few, if mentioned this often, are listed even with no counterpart.

Part = dict[int, int]  # A place in the cast, by version.


def line_up(
    casts: Sequence[Sequence[Character]], roles: Mapping[tuple[int, int], Sequence[Role]]
) -> list[list[str | None]]:
    """A row of names for each part, those that most versions have first."""
    strengths = {
        ((v, casts[v].index(role.a)), (w, casts[w].index(role.b))): role.strength
        for (v, w), found in roles.items()
        for role in found
    }
    parts: dict[tuple[int, int], Part] = {
        (v, place): {v: place} for v, cast in enumerate(casts) for place in range(len(cast[:_MOST]))
    }

    def join(a: Part, b: Part) -> None:
        a |= b
        parts.update(dict.fromkeys(b.items(), a))

    for one, other in sorted(strengths, key=lambda pair: -strengths[pair]):
        a, b = parts[one], parts[other]
        across = [strengths.get((min(pair), max(pair)), 0) for pair in product(a.items(), b.items())]
        if not a.keys() & b.keys() and sum(across) >= _AGREED * len(across):
            join(a, b)
    for (v, x), (w, y) in combinations(list(parts), 2):  # Namesakes whom the roles have left apart.
        a, b = parts[v, x], parts[w, y]
        if casts[v][x].name.casefold() == casts[w][y].name.casefold() and not a.keys() & b.keys():
            join(a, b)
    shown = {
        id(part): part
        for (v, place), part in parts.items()
        if len(part) > 1 or (place < _LEADS and len(casts[v][place].mentions) >= _MENTIONS)
    }
    return [
        [cast[part[v]].name if v in part else None for v, cast in enumerate(casts)]
        for part in sorted(shown.values(), key=lambda part: (-len(part), sum(part.values())))
    ]
