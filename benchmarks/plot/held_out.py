"""The sets that the model is fitted on, each judged by a refit that has not seen the families at hand.

Everything is refitted but the encoder, which was tuned on none of these stories: the whitenings, the word
counts and the models of plot and of links.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, product

import numpy as np

from benchmarks.plot.tables import share, table
from narrsim_core.plot.model import Model, shipped
from narrsim_core.plot.verdict import POSSIBLE, SAME, judge_all
from narrsim_core.stats.resampling import interval
from narrsim_core.training.plot import matches, sources
from narrsim_core.training.plot.pairs import Labelled, labelled_pairs, sample
from narrsim_core.training.plot.verdicts import Stories, fit_plot

FOLDS = 4
_MOST_UNRELATED = 1500  # Of one set, in one fold.
_BINS = (0, 0.1, POSSIBLE, SAME, 0.9, 1)

Scored = list[tuple[Labelled, float]]


@cache
def stories() -> Stories:
    """Every story's vectors, read once."""
    return Stories(shipped().reader.encoder)


def by_family() -> None:
    """Four folds by family: verdicts, calibration, summaries against their sources, and links."""
    pairs, linked = labelled_pairs(), matches.linked_pairs()
    scored: Scored = []
    links: list[tuple[int, int, str]] = []
    for fold in range(FOLDS):
        model = _refit([pair for pair in pairs if fold not in map(_fold, pair.families)])
        scored += _score(list(_tests(pairs, fold)), model)
        links += _links(linked, fold, model)
    groups = defaultdict(list)
    for pair, score in scored:
        groups[pair.set, pair.kind].append((pair, score))
    plain = {name: found for (name, kind), found in groups.items() if not kind}
    _verdicts("Families left out", plain | {" ".join(key): found for key, found in groups.items() if key[1]})
    _calibration(plain)
    _sources(groups["squality", "source"])
    hits, sizes, families = map(np.array, zip(*links, strict=True))
    # F1 is the mean, over every link that is found or labelled, of whether the other side has it too.
    outcomes = np.concatenate([np.arange(size) < 2 * hit for hit, size in zip(hits, sizes, strict=True)])
    low, high = interval(outcomes, families.repeat(sizes))
    print(f"Aesop's sentence links: F1 {outcomes.mean():.3f} ({low:.3f}–{high:.3f})\n")


def by_set() -> None:
    """Each real set left out whole, as a genre that the model has never met."""
    pairs, found = labelled_pairs(), {}
    for name in sources.real_sets():
        model = _refit([pair for pair in pairs if pair.set != name])
        found[name] = _score([pair for pair in pairs if pair.set == name and not pair.kind], model)
    _verdicts("Each set left out whole", found)


def _fold(family: str) -> int:
    return sources.lot(f"fold {family}", FOLDS)


def _refit(pairs: Sequence[Labelled]) -> Model:
    reader = stories().reader(pairs)
    return replace(shipped(), reader=reader, plot=fit_plot(pairs, stories().measure(pairs, reader)))


def _score(pairs: Sequence[Labelled], model: Model) -> Scored:
    """A pair whose verdict is unknown counts as a score of 0."""
    known = stories().profiles((document for pair in pairs for document in (pair.a, pair.b)), model.reader)
    found = judge_all([(known[pair.a], known[pair.b]) for pair in pairs], model)
    return [
        (pair, j.plot.score * (j.plot.verdict != "unknown")) for pair, j in zip(pairs, found, strict=True)
    ]


def _tests(pairs: Sequence[Labelled], fold: int) -> Iterator[Labelled]:
    """Pairs of which no family was fitted on. Only a summary's wrong sources may have been."""
    held = [pair for pair in pairs if {*map(_fold, pair.families)} == {fold}]
    yield from (p for p in held if p.kind != "source" and (p.plot or p.kind or p.set == "moved"))
    sets = sources.real_sets()
    for name, families in sets.items():
        some = [
            (f, document) for f, documents in families.items() if _fold(f) == fold for document in documents
        ]
        others = [
            Labelled(name, "", (f, g), a, b, False, None)
            for (f, a), (g, b) in combinations(some, 2)
            if f != g
        ]
        yield from sample(others, _MOST_UNRELATED)
    whole = sources.families("squality/sources.jsonl")
    for (f, summaries), (g, (story,)) in product(sets["squality"].items(), whole.items()):
        if _fold(f) == fold:
            yield from (Labelled("squality", "source", (f, g), s, story, f == g, None) for s in summaries)


def _columns(found: Scored) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each pair is related, its score, and its first family."""
    related, scores, families = zip(*((p.plot, score, p.families[0]) for p, score in found), strict=True)
    return np.array(related), np.array(scores), np.array(families)


def _verdicts(title: str, groups: dict[str, Scored]) -> None:
    rows = []
    for name, found in groups.items():
        (related, scores, families), row = _columns(found), [name]
        for some in (related, ~related):
            same, possible = scores[some] >= SAME, scores[some] >= POSSIBLE
            row += (
                [str(some.sum()), share(same, families[some]), f"{100 * possible.mean():.1f}"]
                if some.any()
                else [""] * 3
            )
        rows.append(row)
    table(title, ["Set", "Related", "Same, %", "Or possible", "Unrelated", "Same, %", "Or possible"], rows)


def _calibration(groups: dict[str, Scored]) -> None:
    rows = []
    for name, found in groups.items():
        related, scores, _ = _columns(found)
        weights = np.where(related, 1 / related.sum(), 1 / (~related).sum()) / 2
        bins = np.digitize(scores, _BINS[1:-1])
        total, right, said = (np.bincount(bins, weights * x, len(_BINS) - 1) for x in (1, related, scores))
        cells = [f"{100 * r / t:.0f}" if t else "" for r, t in zip(right, total, strict=True)]
        rows.append([name, *cells, f"{100 * np.abs(right - said).sum():.1f}"])
    header = [f"{100 * low:.0f}–{100 * high:.0f}" for low, high in pairwise(_BINS)]
    table("Related pairs by stated score, %, at an even bet", ["Set", *header, "Mean error"], rows)


def _sources(found: Scored) -> None:
    best: dict[object, tuple[float, bool, str]] = {}
    for pair, score in found:  # In a tie, the wrong source wins.
        best[pair.a] = max(best.get(pair.a, (-1.0, True, "")), (score, not pair.plot, pair.families[0]))
    _, wrong, families = zip(*best.values(), strict=True)
    print(f"A summary's source comes first of 68: {share(~np.array(wrong), families)}\n")


def _links(linked: list[matches.Linked], fold: int, model: Model) -> Iterator[tuple[int, int, str]]:
    """For each held-out pair of fables: the right links, and all that are found or labelled."""
    known = stories().profiles((document for pair in linked for document in (pair.a, pair.b)), model.reader)
    model = replace(model, links=matches.fit_links([p for p in linked if _fold(p.family) != fold], known))
    held = [pair for pair in linked if pair.set == "aesop" and _fold(pair.family) == fold]
    for pair, judged in zip(held, judge_all([(known[p.a], known[p.b]) for p in held], model), strict=True):
        found = np.zeros_like(pair.links)
        for link in judged.links:
            found[np.ix_(link.a, link.b)] = True
        yield int((found & pair.links).sum()), int(found.sum() + pair.links.sum()), pair.family
