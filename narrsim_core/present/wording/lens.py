"""Results on triples as rows, for the pages and the terminal alike."""

from collections.abc import Callable, Mapping

from narrsim_core.lens.graph import EDGE_WORDS
from narrsim_core.lens.recipes import Card
from narrsim_core.present.wording.labels import method_label
from narrsim_core.present.wording.study import p_value, verdict
from narrsim_core.stats.resampling import Difference, points
from narrsim_core.tasks.lens.analysis import Analysis
from narrsim_core.tasks.lens.diagnostics import PUBLISHED
from narrsim_core.tasks.triples import TripleReport

Rows = list[dict[str, object]]

CHANNELS = {
    "lens": "Graph and text",
    "lens-graph": "Graph only",
    "lens-text": "Text only",
    "tfidf": "Shared words",
}
PUBLISHED_ACCURACY = (
    ("LENS, SemEval Track B (each story read on its own, as here)", 0.6475),
    ("LENS, SemEval Track A (three stories read together)", 0.725),
    ("The task's best, Track B", 0.72),
    ("The task's best, Track A", 0.78),
    ("LENS, 500 Tell-Me-Again triples across languages", 0.95),
)
# Each filter reads, for one labelled triple, whether each method was right.
FILTERS: dict[str, Callable[[Mapping[str, bool]], bool]] = {
    "All": lambda right: True,
    "Graph right, text wrong": lambda right: right["lens-graph"] and not right["lens-text"],
    "Text right, graph wrong": lambda right: right["lens-text"] and not right["lens-graph"],
    "Both right": lambda right: right["lens-graph"] and right["lens-text"],
    "Both wrong": lambda right: not right["lens-graph"] and not right["lens-text"],
    "Fused right, TF-IDF wrong": lambda right: right["lens"] and not right["tfidf"],
    "TF-IDF right, fused wrong": lambda right: right["tfidf"] and not right["lens"],
}


def accuracy_rows(report: TripleReport) -> Rows:
    """Each method's accuracy."""
    return [
        {
            "Method": f"{CHANNELS[name]} ({name})" if name in CHANNELS else method_label(name),
            "Correct": result.correct,
            "Triples": result.triples,
            "Accuracy": _percent(result.accuracy),
            "95% interval": result.accuracy_ci and " to ".join(f"{end:.1%}" for end in result.accuracy_ci),
            "Ties": int((report.margins[name] == 0).sum()),
        }
        for name, result in report.results.items()
    ]


def comparison_rows(report: TripleReport) -> Rows:
    """The paired tests."""
    return [
        {
            "Comparison": " − ".join(CHANNELS.get(name, name) for name in (c.a, c.b)),
            "Difference in points (95% interval)": _points(c),
            "p": p_value(c.p),
        }
        | {"Corrected p (Holm)": p_value(c.p_holm), "Verdict": _reading(c)}
        for c in report.comparisons
    ]


def published_rows() -> Rows:
    """The published accuracies, which used gpt-oss:20b and Gemini."""
    return [{"Published result": name, "Accuracy": _percent(value)} for name, value in PUBLISHED_ACCURACY]


def diagnostic_rows(analysis: Analysis) -> Rows:
    """Ours beside the published."""
    return [
        {
            "Diagnostic": wording,
            "Ours": format(analysis.diagnostics[name], form),
            "Published": format(value, form),
        }
        for name, (wording, form, value) in PUBLISHED.items()
    ]


def ablation_rows(analysis: Analysis) -> Rows:
    """The removal of each edge type, and of the trained layers."""
    return [
        {
            "Without": f"{EDGE_WORDS[ablation.edge]} ({ablation.edge})",
            "Weight norm": ablation.weight_norm and round(ablation.weight_norm, 2),
            "Turn (°)": round(ablation.turn, 1),
            "Answers changed": ablation.flips,
            "Graph only": _percent(ablation.graph_accuracy),
            "Graph and text": _percent(ablation.accuracy),
            "Change (95% interval)": ablation.change and _points(ablation.change),
        }
        for ablation in filter(None, [*analysis.ablations, analysis.untrained])
    ]


def card_rows(card: Card) -> Rows:
    """A checkpoint's card."""
    settings = card.recipe.model_dump(exclude={"start", "graph_weight"})
    facts = {
        "Trained on": f"{card.data} ({card.triples:,} triples)",
        "Graphs from": card.extractor + ", reading stories as narrsim-lens-1 did" * card.capitals,
        "Node encoder": card.node_encoder,
        "The graph's share of the score": f"{card.graph_weight:.0%}",
        "Cross-validated accuracy, by share": ", ".join(
            f"{weight:.0%}: {accuracy:.1%}" for weight, accuracy in card.weight_trials.items()
        ),
        "The untrained summary is made of": ", ".join(
            f"{EDGE_WORDS[name].lower()} {share:.0%}" for name, share in card.recipe.start.items()
        ),
        "Training settings": ", ".join(f"{name} {value}" for name, value in settings.items()).lower(),
        "On held-out triples": ", ".join(f"{name} {value:.4g}" for name, value in card.scores.items()),
        "Adaptations": "; ".join(card.adaptations),
    }
    return [{"Field": name, "Value": value} for name, value in facts.items() if value]


def filtered(report: TripleReport, name: str) -> list[int]:
    """The places of the triples that pass a filter. Only `All` keeps unlabelled ones."""
    return [
        place
        for place, triple in enumerate(report.triples)
        if (name == "All" or triple.a_is_closer is not None)
        and FILTERS[name](
            {m: (margins[place] > 0) == triple.a_is_closer for m, margins in report.margins.items()}
        )
    ]


def triple_rows(report: TripleReport, places: list[int]) -> Rows:
    """Triples with each channel's margin for a over b."""
    answers = {True: "A", False: "B", None: ""}
    return [
        {"Triple": place + 1, "Anchor": triple.anchor.title, "A": triple.a.title, "B": triple.b.title}
        | {"Labelled closer": answers[triple.a_is_closer]}
        | {CHANNELS[name]: round(float(margins[place]), 3) for name, margins in report.margins.items()}
        for place in places
        for triple in [report.triples[place]]
    ]


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.2%}"


def _points(c: Difference) -> str:
    return f"{points(c.difference)} ({points(c.ci[0])} to {points(c.ci[1])})"


def _reading(c: Difference) -> str:
    return verdict(c, by_place=True) + (
        ", but not once all these tests are allowed for" if c.conclusive and c.p_holm >= 0.05 else ""
    )
