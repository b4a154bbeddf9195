"""From evidence to a sparse graph of links, and from that to groups."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from narrsim_core.plot.model import Measures, Routes, chance
from narrsim_core.progress import report
from narrsim_core.tasks.variants.evidence import Evidence, Pairs

WEIGHTS = Path(__file__).with_name("weights.json")
NEIGHBOURS = 16
LINKED = 0.5  # A group's parts are joined by more than this on average, which one link alone can never give.
_RIVALS, _ROUNDS = 3, 5
_MOST_PAIRS_A_STORY = 60


@dataclass(frozen=True)
class Linker:
    """Two regressions. `first` reads no rivals, since a large family's members are one another's best."""

    first: Routes
    then: Routes

    @classmethod
    def by_verdict(cls, needed: float, rivals: int = 1) -> Linker:
        """One that links the pairs with more than the `needed` chance, its odds shared among `rivals`."""
        return cls(*[Routes({"verdict": [1.0]}, [float(np.log((1 / needed - 1) / rivals))])] * 2)


@cache
def fitted() -> dict[str, Linker]:
    """The linkers for `plot`, and for any other `method`."""
    stored = json.loads(WEIGHTS.read_bytes())
    return {name: Linker(Routes(**both["first"]), Routes(**both["then"])) for name, both in stored.items()}


def find_groups(evidence: Evidence, linker: Linker, shift: float = 0.0) -> tuple[np.ndarray, csr_array]:
    """A group's number for each story, and the strength of each link. `shift` is added to their log odds.

    Each round stops counting linked stories as one another's rivals, and scores the neighbours of
    neighbours, so that a large family comes together.
    """
    count, groups = evidence.count, np.arange(evidence.count)
    if count < 2:
        return groups, csr_array((count, count))
    pairs = evidence.neighbours(NEIGHBOURS)
    measures = evidence.measure(pairs)
    for turn in range(_ROUNDS + 1):
        report("Grouping")
        odds = (linker.then if turn else linker.first).log_odds(in_context(pairs, measures, groups))
        links = _symmetric(pairs, chance(odds + shift), count)
        before, groups = groups, connected_components(links > LINKED)[1]
        if turn < _ROUNDS and (fresh := _unscored(links)).size:
            pairs = np.hstack([pairs, fresh])
            measures = {name: np.append(measures[name], v) for name, v in evidence.measure(fresh).items()}
        elif turn and np.array_equal(before, groups):
            break
    return cluster(links), links


def in_context(pairs: Pairs, measures: Measures, groups: np.ndarray) -> Measures:
    """The measures, each one's lead over the pair's rivals, and the size of the corpus."""
    leads = {f"{name}, lead": _lead(pairs, scores, groups) for name, scores in measures.items()}
    return {**measures, **leads, "stories": np.full(pairs.shape[1], np.log(len(groups)))}


def _lead(pairs: Pairs, scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each score less those of both stories' best rivals: their neighbours in neither one's group.

    It is CSLS (Conneau and others, 2018), so a story that resembles everything leads with nothing.
    """
    count, (own, other), both = len(groups), np.hstack([pairs, pairs[::-1]]), np.tile(scores, 2)
    outside = np.flatnonzero(groups[own] != groups[other])
    outside = outside[np.lexsort((-both[outside], own[outside]))]
    ranks = np.arange(len(outside)) - np.searchsorted(own[outside], own[outside])
    kept, ranks = outside[ranks < NEIGHBOURS], ranks[ranks < NEIGHBOURS]
    values, owners = np.full((count, NEIGHBOURS), -np.inf, np.float32), np.full((count, NEIGHBOURS), -1)
    values[own[kept], ranks], owners[own[kept], ranks] = both[kept], groups[other[kept]]
    rivals = -np.sort(-np.where(owners[own] == groups[other, None], -np.inf, values[own]))[:, :_RIVALS]
    known = np.isfinite(rivals)
    rivals[~known] = np.median(rivals[known]) if known.any() else 0
    return scores - rivals.mean(axis=1).reshape(2, -1).mean(axis=0)


def cluster(links: csr_array) -> np.ndarray:
    """SciPy's average linkage within each connected part. A group is numbered by its first story."""
    groups = np.arange(links.shape[0])
    _, parts = connected_components(links > LINKED)
    for part in np.flatnonzero(np.bincount(parts) > 1):
        places = np.flatnonzero(parts == part)
        tree = linkage(squareform(1 - links[places][:, places].toarray(), checks=False), "average")
        labels = fcluster(tree, 1 - LINKED - 1e-3, "distance")
        groups[places] = places[np.unique(labels, return_index=True)[1]][labels - 1]
    return groups


def _symmetric(pairs: Pairs, strengths: np.ndarray, count: int) -> csr_array:
    links = csr_array((strengths.clip(1e-9), tuple(pairs)), (count, count))
    return links + links.T


def _unscored(links: csr_array) -> Pairs:
    """Pairs that are linked through a third story, as many as can be afforded, the best vouched for first."""
    linked = (links > LINKED).astype(np.float32)
    through = linked @ linked
    through = triu(through - through.multiply(links > 0), 1).tocoo()
    room = max(_MOST_PAIRS_A_STORY * links.shape[0] - links.nnz // 2, 0)
    best = np.argsort(-through.data, kind="stable")[: min(room, np.count_nonzero(through.data))]
    return np.array([through.row[best], through.col[best]])
