"""What the graph adds on a set of triples: accuracy by channel, diagnostics and edge ablations."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from narrsim_core.encoders.base import unit
from narrsim_core.index.space import Space
from narrsim_core.lens.channels import Channels, fuse
from narrsim_core.lens.graph import EDGE_WORDS, LAYERS
from narrsim_core.lens.influence import angles
from narrsim_core.lens.recipes import Card
from narrsim_core.lens.split import split_rows
from narrsim_core.lens.triples import distinct_stories
from narrsim_core.stats.resampling import Difference
from narrsim_core.stories import Triple
from narrsim_core.tasks.lens.diagnostics import diagnose
from narrsim_core.tasks.triples import TripleReport, accuracy, compare_answers, judge_triples


@dataclass(frozen=True)
class Ablation:
    """The same checkpoint with one edge type removed from every graph, or with no trained layers.

    `turn` is the mean angle in degrees by which graph vectors move, `flips` the number of fused
    answers that change, and `change` the fused accuracy's. Accuracies are None without labels.
    """

    edge: str
    weight_norm: float | None
    turn: float
    flips: int
    graph_accuracy: float | None
    accuracy: float | None
    change: Difference | None


@dataclass(frozen=True, eq=False)
class Analysis:
    """`untrained` is the frozen start alone, if the checkpoint has one."""

    report: TripleReport
    diagnostics: Mapping[str, float]
    ablations: tuple[Ablation, ...]
    untrained: Ablation | None
    card: Card

    @property
    def finding(self) -> str:
        """Whether the graph adds anything, in one sentence."""
        results, margins = self.report.results, self.report.margins
        gain = next((c for c in self.report.comparisons if (c.a, c.b) == ("lens", "lens-text")), None)
        if gain is None:
            changed = int(((margins["lens"] > 0) != (margins["lens-text"] > 0)).sum())
            return f"These triples have no labels. The graph changes {changed} of the text's answers."
        fused, text = results["lens"], results["lens-text"]
        return (
            f"LENS is right on {fused.accuracy:.2%} of {fused.triples:,} triples and the text alone "
            f"on {text.accuracy:.2%}. The difference is {gain}: "
            f"{_verdict('the graph', gain, helps=gain.difference > 0)}."
        )

    @property
    def training_finding(self) -> str:
        """What the trained layers add to a frozen start, in one sentence; empty if that is unknown."""
        if not (start := self.untrained) or not start.change:
            return ""
        verdict = _verdict("training", start.change, helps=start.change.difference < 0)
        return (
            f"With no training, the graph is a plain summary of its events and themes, and LENS scores "
            f"{start.accuracy:.2%}, a change of {start.change}: {verdict}."
        )

    @property
    def diagnostic_finding(self) -> str:
        """Whether the graph vectors have collapsed, and how much they decide, in one sentence."""
        share, led = self.diagnostics["graph_first_component"], self.diagnostics["led_by_graph"]
        return (
            f"The stories' graphs {'differ in many ways' if share < 0.5 else 'differ mostly in one way'}: "
            f"the largest holds {share:.1%} of their variance. The graph outweighs the text in {led:.1%} of "
            "the decisions."
        )

    @property
    def ablation_finding(self) -> str:
        """Which edge types matter, in one sentence."""
        most = max(self.ablations, key=lambda ablation: ablation.turn)
        idle = sum(ablation.turn < 1 for ablation in self.ablations)
        return (
            f"“{EDGE_WORDS[most.edge]}” matters most: without it, a graph's direction turns by "
            f"{most.turn:.0f}°. Of the {len(self.ablations)} kinds of link, {idle} turn it by less than 1°."
        )

    def to_dict(self) -> dict[str, Any]:
        """For JSON."""
        return report_dict(self.report) | {
            "finding": self.finding,
            "diagnostics": dict(self.diagnostics),
            "ablations": [asdict(ablation) for ablation in self.ablations],
            "untrained": self.untrained and asdict(self.untrained),
            "card": self.card.model_dump(exclude={"seen"}),
        }


def report_dict(report: TripleReport) -> dict[str, Any]:
    """A report on triples, for JSON."""
    return {
        "results": {name: asdict(result) for name, result in report.results.items()},
        "comparisons": [asdict(comparison) for comparison in report.comparisons],
        "backends": dict(report.backends),
        "warnings": list(report.warnings),
    }


def analyse(space: Space, triples: Sequence[Triple]) -> Analysis:
    """Evaluate and take apart the LENS of `space.settings`."""
    report, channels = judge_triples(space, triples), Channels(space.settings)
    stories, index = distinct_stories(triples)
    encoded, text = channels.encoded(stories), channels.text(stories)
    graph, norms = channels.embed(encoded), channels.network.weight_norms()
    with_a, with_b = (
        split_rows(graph, text, index[:, 0], index[:, side], channels.weight) for side in (1, 2)
    )

    def margins(rows: np.ndarray) -> np.ndarray:
        return np.vecdot(rows[index[:, 0]], rows[index[:, 1]] - rows[index[:, 2]])

    fused, alone, turns = {"whole": report.margins["lens"]}, {}, {}
    parts = [*norms, LAYERS] if channels.network.start else list(norms)
    for edge in parts:
        rows = channels.embed(encoded, without=[edge])
        fused[edge], alone[edge] = margins(unit(fuse(rows, text, channels.weight))), margins(rows)
        turns[edge] = angles(rows, graph).mean()
    changes = {c.a: c for c in compare_answers(triples, fused, [(edge, "whole") for edge in parts])}
    ablations = {
        edge: Ablation(
            edge,
            norms.get(edge),
            float(turns[edge]),
            int(((fused[edge] > 0) != (fused["whole"] > 0)).sum()),
            accuracy(triples, alone[edge]).accuracy,
            accuracy(triples, fused[edge]).accuracy,
            changes.get(edge),
        )
        for edge in parts
    }
    untrained = ablations.pop(LAYERS, None)
    diagnostics = diagnose(graph, text, with_a, with_b, norms)
    return Analysis(report, diagnostics, tuple(ablations.values()), untrained, channels.checkpoint.card)


def _verdict(subject: str, change: Difference, *, helps: bool) -> str:
    if not change.conclusive:
        return f"inconclusive, so {subject} adds nothing measurable here"
    return f"{subject} {'helps' if helps else 'does harm'} here"
