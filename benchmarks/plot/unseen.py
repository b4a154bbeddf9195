"""The shipped model on texts that no part of it was fitted on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np

from benchmarks.plot.tables import share, table
from narrsim_core import Story, compare, study
from narrsim_core.datasets.catalog import load_triples
from narrsim_core.datasets.demo import demo_corpus
from narrsim_core.index.space import Space
from narrsim_core.plot.profile import profiles
from narrsim_core.plot.verdict import Judgement, judge_all
from narrsim_core.tasks.triples import judge_triples
from narrsim_core.text.document import Document, read_all
from narrsim_core.training.plot import sources
from narrsim_core.training.plot.matches import called

Row = dict[str, Any]


def moved() -> None:
    """Retellings in another setting, against decoys in the same one."""
    loose = sources.rows(sources.WRITTEN / "dev-loose.jsonl")
    sets = {
        "Close": sources.rows(sources.WRITTEN / "dev.jsonl"),
        "Loose, invented": [row for row in loose if not row["known"]],
        "Loose, well known": [row for row in loose if row["known"]],
    }
    columns = [dict(_moved(rows)) for rows in sets.values()]
    header = ["%", *(f"{name} ({len(rows)})" for name, rows in sets.items())]
    table("Moved plots", header, ([name, *(column[name] for column in columns)] for name in columns[0]))


def other_sets() -> None:
    """The demo's classics, folktales of many lands, and AnaloBench, whose families share only a moral."""
    demo, tales = defaultdict(list), defaultdict(list)
    for story in demo_corpus().stories:
        demo[str(story.family)].append(Document.of(story))
    for row in sources.rows(sources.WRITTEN.with_name("folktales") / "tales.jsonl"):
        tales[row["family"] or row["id"]].append(sources.read(row["text"]))
    rows, morals = [], sources.families("analobench/families.jsonl")
    for name, families in (("demo", demo), ("folktales", tales), ("analobench", morals)):
        stories = [(family, profile) for family, some in families.items() for profile in profiles(some)]
        pairs = list(combinations(stories, 2))
        related, first = np.array([f == g for (f, _), (g, _) in pairs]), np.array([f for (f, _), _ in pairs])
        same, cells = _same(judge_all([(a, b) for (_, a), (_, b) in pairs])), [name]
        for some in (related, ~related):
            cells += [str(some.sum()), share(same[some], first[some])]
        rows.append(cells)
    table("Other sets", ["Set", "In one family", "Same, %", "Across families", "Same, %"], rows)


def literature() -> None:
    """Compare's answer for each pair that a student might try."""
    rows = []
    for row in sources.rows(sources.WRITTEN / "literature.jsonl"):
        found = compare(Story.from_text(row["a"]), Story.from_text(row["b"])).answer
        roles = "; ".join(f"{role.a.name} = {role.b.name}" for role in found.roles)
        related = "yes" if row["related"] else "no"
        rows.append(
            [", ".join(row["titles"]), related, f"{found.plot.score:.2f}", found.reading.headline, roles]
        )
    table("Twelve pairs", ["Pair", "Related", "Score", "Answer", "Roles"], rows)


def semeval() -> None:
    """Track A's test triples, by each method that uses the plot model."""
    report = judge_triples(
        Space(demo_corpus()), load_triples("semeval-test"), "plot,plot-likeness,plot-fusion"
    )
    answers = [triple.a_is_closer for triple in report.triples]
    rows = ([name, share((margins > 0) == answers)] for name, margins in report.margins.items())
    table("SemEval Track A", ["Method", "Right, %"], rows)


def remakes() -> None:
    """The remakes' test split, with names hidden."""
    found = study("remakes", methods="plot-fusion:all,fusion:all,plot,plot-likeness").results
    rows = ([name, one.correct, "{:.1%}–{:.1%}".format(*one.p_at_1_ci)] for name, one in found.items())
    table("The remakes, names hidden", ["Method", "Correct of 371", "Interval"], rows)


def _same(found: Sequence[Judgement]) -> np.ndarray:
    return np.array([judged.plot.verdict == "same" for judged in found])


def _moved(rows: list[Row]) -> Iterator[tuple[str, str]]:
    a, b, decoys = (profiles([sources.read(row[key]) for row in rows]) for key in ("a", "b", "decoy"))
    read_all(profile.document for profile in a + b)
    true, false = (judge_all(list(zip(a, side, strict=True))) for side in (b, decoys))
    yield (
        "The retelling scores above the decoy",
        share([x.plot.score > y.plot.score for x, y in zip(true, false, strict=True)]),
    )
    yield "Retellings that are the same plot", share(_same(true))
    yield "The same, or possibly", share([judged.related for judged in true])
    yield "Decoys that are the same plot", share(_same(false))
    crossed = list(permutations(range(len(rows)), 2))
    others = judge_all([(a[i], b[j]) for i, j in crossed])
    yield "Unrelated pairs that are the same plot", share(_same(others), np.array(crossed)[:, 0])
    yield "Retellings in the same setting", share([judged.setting.verdict == "same" for judged in true])
    yield "Decoys in the same setting", share([judged.setting.verdict == "same" for judged in false])
    names = "Roles found", "Roles shown that are right"
    yield from zip(names, _by_item(_roles, rows, true), strict=True)
    names = "Dropped and added sentences that are marked", "Text that is marked"
    yield from zip(names, _by_item(_marked, rows, true), strict=True)


def _by_item(measure: Any, rows: list[Row], found: list[Judgement]) -> Iterator[str]:
    for lists in zip(*map(measure, rows, found), strict=True):
        yield share(np.concatenate(lists), np.arange(len(lists)).repeat([*map(len, lists)]))


def _roles(row: Row, judged: Judgement) -> tuple[list[bool], list[bool]]:
    """A pairing of two characters whom the labels do not list is neither right nor wrong."""
    labelled = [(called(judged.a.document, x), called(judged.b.document, y)) for x, y in row["roles"]]
    shown = [(role.a, role.b) for role in judged.roles]
    listed = [(a, b) for a, b in shown if any(a == x or b == y for x, y in labelled)]
    return [pair in shown for pair in labelled], [pair in labelled for pair in listed]


def _marked(row: Row, judged: Judgement) -> tuple[list[bool], list[bool]]:
    """Whether each labelled sentence is marked, and each word. A missed retelling marks nothing."""
    sentences, words = [], []
    for kind, side, document in (("dropped", "a", judged.a.document), ("added", "b", judged.b.document)):
        places = {place for e in judged.episodes if e.kind == kind for place in getattr(e, side)}
        text = " ".join(document.originals[place] for place in sorted(places))
        sentences += [sentence in text for sentence in row[kind]]
        words += [place in places for place, told in enumerate(document.originals) for _ in told.split()]
    return sentences, words
