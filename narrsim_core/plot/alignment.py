"""Which passage of one story tells which of the other. Episodes, roles and the order test all read this."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from narrsim_core.plot.chains import centred, chains, gaps, orders, regrets
from narrsim_core.plot.model import Routes, chance
from narrsim_core.plot.profile import Profile

_MOST_ROWS, _FEWEST_COLUMNS, _COLUMNS_A_ROW = 48, 24, 3
_PLOT_SHARE = 0.7  # Of a blended cosine. The rest is the stock encoder's, which knows close versions best.
_SHARPNESS = 12
_SHUFFLES = 999


@dataclass(frozen=True)
class Grid:
    """`cosines` by (encoder, passage of the shorter story, passage of the longer).

    A passage is a sentence unless the story is long. `rows` and `columns` have each one's first sentence,
    and then the number of sentences.
    """

    cosines: np.ndarray
    rows: np.ndarray
    columns: np.ndarray

    @classmethod
    def of(cls, short: Profile, long: Profile) -> Grid:
        """The grid of two stories, where `short.precedes(long)`."""
        rows = min(len(short), _MOST_ROWS)
        columns = min(len(long), max(_COLUMNS_A_ROW * rows, _FEWEST_COLUMNS))
        if len(long) < 1.5 * len(short) and rows < len(short):
            columns = rows  # Two long versions of one length pair off passage for passage.
        return cls(short.passages(rows) @ long.passages(columns).mT, short.edges(rows), long.edges(columns))

    @property
    def blend(self) -> np.ndarray:
        """Both encoders' cosines as one table."""
        return _PLOT_SHARE * self.cosines[0] + (1 - _PLOT_SHARE) * self.cosines[1]

    def measures(self) -> dict[str, np.ndarray]:
        """For each cell, what tells whether its passages match: alone, against rivals and in the chain."""
        blend, gains = self.blend, centred(self.blend)
        rows, columns = blend.shape
        told, shuffled = self._chains(_SHUFFLES // 20)
        around = np.pad(gains, 1)
        sharp = _SHARPNESS * blend
        found = {
            "plot": self.cosines[0],
            "setting": self.cosines[1],
            "centred": gains,
            "share of row": sharp - np.logaddexp.reduce(sharp, axis=1, keepdims=True),
            "share of column": sharp - np.logaddexp.reduce(sharp, axis=0, keepdims=True),
            "best of row": blend.max(axis=1, keepdims=True),
            "best of column": blend.max(axis=0, keepdims=True),
            "off the chain": np.sqrt(regrets(gains).round(6)),
            "off the rows' chain": np.sqrt(regrets(gains, shared=True).round(6)),
            "off the columns' chain": np.sqrt(regrets(gains.T, shared=True).T.round(6)),
            "neighbours": around[:-2, :-2] + around[2:, 2:],
            "distance": gaps(rows, columns),
            "order": np.tanh((told - shuffled.mean()) / (shuffled.std() + 0.01) / 3),
            "rows": np.log(min(rows, _FEWEST_COLUMNS)),
            "columns a row": np.log(columns / rows),
        }
        return {name: np.broadcast_to(values, blend.shape) for name, values in found.items()}

    def chances(self, links: Routes) -> np.ndarray:
        """For each cell, the probability that its passages tell one event, if the stories share a plot."""
        return chance(links.log_odds(self.measures()))

    def order_p(self) -> float:
        """The share of shuffles of the longer story whose chain is as good as the told order's."""
        told, shuffled = self._chains(_SHUFFLES)
        return float((1 + np.sum(shuffled >= told - 1e-6)) / (1 + _SHUFFLES))

    def _chains(self, shuffles: int) -> tuple[float, np.ndarray]:
        gains = centred(self.blend)
        totals = chains(gains[:, orders(gains.shape[1], shuffles)])
        return float(totals[0]), totals[1:]
