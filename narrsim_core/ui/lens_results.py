"""The LENS evaluation page's sections on a finished analysis."""

from collections.abc import Sequence

import streamlit as st

from narrsim_core.index.space import Space
from narrsim_core.present.figures.lens_charts import ablation_chart, accuracy_chart, margin_chart
from narrsim_core.present.wording import lens as lens_tables
from narrsim_core.store.cache import key as digest
from narrsim_core.stories import Triple
from narrsim_core.tasks.lens.analysis import Analysis
from narrsim_core.tasks.lens.submission import submission
from narrsim_core.tasks.triples import CHOSEN_ON_TEST, TripleReport, read_track_b
from narrsim_core.ui.display import chart, download, table
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.lens_split import decimals
from narrsim_core.ui.lens_triples import count_texts
from narrsim_core.ui.state import choice
from narrsim_core.ui.text import literal, warnings

_WHO = {
    "Fused right, TF-IDF wrong": "LENS right, shared words wrong",
    "TF-IDF right, fused wrong": "Shared words right, LENS wrong",
}


def show_accuracy(analysis: Analysis) -> None:
    """Accuracy by channel, paired tests, and the published figures."""
    report = analysis.report
    if report.comparisons:
        chart(accuracy_chart(report, published=CHOSEN_ON_TEST in report.warnings), "lens_accuracy")
        table(lens_tables.accuracy_rows(report), "lens_accuracy")
        explain(
            "Shared words ([TF-IDF]) are the baseline: they see names and get their "
            "vocabulary from the sidebar's corpus, never from the triples. A **tie** counts as the answer B."
        )
        st.subheader("Method against method", anchor=False)
        table(lens_tables.comparison_rows(report), "lens_comparisons")
        explain(
            "[p] is how often luck alone would give so large a difference. [Holm]'s correction allows for "
            "making all these comparisons."
        )
    st.subheader("Published figures", anchor=False)
    table(lens_tables.published_rows(), "lens_published", wrap=True)
    st.caption("Published LENS used gpt-oss:20b and Gemini. Figures on different triples are not comparable.")


def show_diagnostics(analysis: Analysis) -> None:
    """The published diagnostics on our model, and its card."""
    literal(analysis.diagnostic_finding)
    table(lens_tables.diagnostic_rows(analysis), "lens_diagnostics", wrap=True)
    st.caption(
        "Terms are those of graph + text + cross = total, over every anchor and candidate. A **margin** is a "
        "channel's score for A less its score for B; the larger one *leads* the decision. If one component "
        "holds most of the graph variance, the network gives all stories nearly the same vector. Weight "
        "norms grow with a network's width, so compare them only within a column. The shipped checkpoint "
        "keeps the graph vector clear of the default encoder's dimensions, so right angles and a cross term "
        "of zero are then there by design."
    )
    st.subheader("The checkpoint", anchor=False)
    table(lens_tables.card_rows(analysis.card), "lens_card", wrap=True)


def show_ablations(analysis: Analysis) -> None:
    """Each edge type's removal, beside its weight norm."""
    literal(f"{analysis.ablation_finding} {analysis.training_finding}")
    chart(ablation_chart(analysis), "lens_ablations")
    places = decimals(2, "Weight norm") | decimals(1, "Turn (°)")
    table(lens_tables.ablation_rows(analysis), "lens_ablations", column_config=places)
    st.caption(
        "Each row removes one kind of link from every graph, with no retraining (an ablation). **Turn** is "
        "the mean angle by which graph vectors move, and **change** is in points of accuracy. A large weight "
        "norm does not show that a link matters. The **untrained summary** is a fixed blend of the nodes, to "
        "which the trained layers only add a correction; it acts without those weights."
    )


def show_browser(report: TripleReport) -> None:
    """Triples filtered by who was right, and one of them in full."""
    found = {name: lens_tables.filtered(report, name) for name in lens_tables.FILTERS}
    left, right = st.columns([2, 3])
    with left:
        who = choice(
            "Who was right",
            list(found),
            "who",
            show=lambda name: f"{_WHO.get(name, name)} ({len(found[name]):,})",
        )
    if not (places := found[who]):
        st.caption("No triple passes this filter.")
        return
    with right:
        numbers = [str(place + 1) for place in places]
        number = choice(
            "Triple", numbers, "triple", show=lambda n: f"{n}: {report.triples[int(n) - 1].anchor.title}"
        )
    triple = report.triples[int(number) - 1]
    chart(margin_chart(report, int(number) - 1), "lens_margins")
    closer = {True: "A", False: "B", None: ""}[triple.a_is_closer]
    stories = {"Anchor": triple.anchor, "A": triple.a, "B": triple.b}
    for column, (role, story) in zip(st.columns(3), stories.items(), strict=True):
        with column:
            literal(f"{role}{' (labelled closer)' if role == closer else ''}", "title")
            literal(story.title, "small")
            literal(story.text, "story")
    rows = lens_tables.triple_rows(report, places)
    table(rows, "lens_triples", column_config=decimals(3, *lens_tables.CHANNELS.values()))
    st.caption("Numbers are margins: the anchor's cosine with A less its cosine with B.")


def show_submission(space: Space, rows: Sequence[Triple | None], key: tuple[object, ...]) -> None:
    """The zip for both tracks of the task."""
    st.caption(
        "For the SemEval task on narrative similarity: a zip of `track_a.jsonl`, LENS's answer to each of "
        "these triples, and `track_b.npy`, its vector for each line of the organisers' Track B file."
    )
    file = st.file_uploader('Track B file, one {"text": …} a line', ["jsonl", "json", "csv"])
    texts = read_track_b(file.name, file.getvalue()) if file else None
    key = ("lens submission", *key, texts and digest([story.digest for story in texts]))
    count = count_texts(filter(None, rows)) + len(texts or ())
    entry = background(
        "Submission", key, lambda: submission(space, rows, texts), private=bool(file), texts=count
    )
    if entry:
        warnings(entry.warnings)
        download("Submission zip" if texts else "Track A zip", entry.data, "submission.zip", type="primary")
