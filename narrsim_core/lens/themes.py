"""The themes and the kind of ending that a story's sentences suggest, from the inventory."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.lens.graph import Node
from narrsim_core.lens.inventory import entries, entry_vectors

MOST_THEMES = 5

_CLEAR_ENDING = 0.25  # Below this cosine an abstract ending is too often wrong to show.


class Suggested(NamedTuple):
    """`typical` is each sentence's likeness to the whole. `endings` has one node or none."""

    typical: np.ndarray
    themes: list[Node]
    endings: list[Node]
    plot_type: str


class Themes:
    """The inventory as one encoder reads it."""

    def __init__(self, encoder: Encoder) -> None:
        phrases = {section: entry_vectors(encoder, section) for section in ("themes", "endings")}
        self._phrases = {section: unit(rows - rows.mean(axis=0)) for section, rows in phrases.items()}

    def suggest(self, rows: np.ndarray, told: list[int]) -> Suggested:
        """From the sentences at the places `told`, of a story with these centred sentence vectors."""
        fits = rows[told] @ self._phrases["themes"].T
        strength = fits.mean(axis=0) + 0.3 * fits.max(axis=0)  # For fitting the whole, and one part closely.
        ranking = np.argsort(-strength, kind="stable")[:MOST_THEMES]
        themes = [n for rank, n in enumerate(ranking) if rank < 2 or strength[n] >= 0.7 * strength.max()]
        resolution = told[-max(2, len(told) // 8) :]
        endings = self._phrases["endings"] @ unit(rows[told[-1]] + rows[resolution].mean(axis=0))
        ending = [int(endings.argmax())] if endings.max() >= _CLEAR_ENDING else []
        votes: dict[str, float] = defaultdict(float)
        for number in themes:
            votes[entries("themes")[number].plot_type] += strength[number]
        return Suggested(
            rows @ rows[told].mean(axis=0),
            [self._node("theme", number, rows, told) for number in themes],
            [self._node("outcome", number, rows, resolution) for number in ending],
            max(votes, key=votes.__getitem__),
        )

    def _node(self, kind: str, number: int, rows: np.ndarray, places: list[int]) -> Node:
        section = "themes" if kind == "theme" else "endings"
        entry, fit = entries(section)[number], rows[places] @ self._phrases[section][number]
        sources = sorted(places[i] for i in np.argsort(-fit)[:2] if fit[i] >= min(fit.max(), fit.max() / 2))
        return Node(kind, entry.text, entry.label, tuple(sources))
