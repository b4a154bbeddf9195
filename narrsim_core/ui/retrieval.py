"""The parts of the Retrieval study page."""

from typing import Any

import streamlit as st

from narrsim_core.present.exports import study as exports
from narrsim_core.present.exports.tables import Rows
from narrsim_core.present.figures import study as figures
from narrsim_core.present.wording.labels import method_label, method_name
from narrsim_core.present.wording.study import difference_finding, order_findings, slice_finding, verdict
from narrsim_core.tasks.study import checks, published
from narrsim_core.tasks.study.plans import BASELINE
from narrsim_core.tasks.study.run import Study, sweep_acts
from narrsim_core.ui.display import chart, table
from narrsim_core.ui.frame import link
from narrsim_core.ui.glossary import explain
from narrsim_core.ui.jobs import background
from narrsim_core.ui.state import choice
from narrsim_core.ui.studies import Setup, choose_method
from narrsim_core.ui.text import finding, literal

_COLUMNS = {
    "Correct": "Right",
    "P@1": "Right first, % (P@1)",
    "MRR": "Mean 1/rank (MRR)",
    "Hit@5": "In top five (Hit@5)",
    "Points": "Difference (points)",
    "Holm p": "Corrected p (Holm)",
}
_CHECKS = {
    "dev_families": "Families kept for tuning",
    "test_families": "Families tested",
    "released_queries": "Queries on the dataset's own list",
    "omitted_stories": "Stories left off that list",
    "families_with_omitted_stories": "Families with a story left off",
    "of_which_also_hold_queries": "Of those, families that are also queried",
}
_TERMS = {
    "p_at_1": "A dot is the share of them for which a relative comes first ([P@1]).",
    "mrr": "A dot is the mean of 1 / the first relative's rank ([MRR]): 50% if it is always second.",
    "hit_at_5": "A dot is the share of them with a relative in the top five ([Hit@5]).",
}


def show_results(setup: Setup, study: Study) -> None:
    """Each method with its interval."""
    metric = choice(
        "Measure",
        list(figures.MEASURES),
        "metric",
        show=figures.MEASURES.__getitem__,
        widget=st.segmented_control,
        required=True,
        wrap=True,
        label_visibility="collapsed",
    )
    explain(
        f"Each of {len(study.queries.test):,} stories is matched against the other "
        f"{len(study.corpus) - 1:,}. {_TERMS[metric]} Its line is the 95% [interval]. Counting shared words "
        "([TF-IDF]) is the baseline to beat."
    )
    chart(figures.accuracy_plot(study, metric), "accuracy")
    rows = sorted(exports.shown_results(study), key=lambda row: -study.results[str(row["Method"])].correct)
    rows = _renamed(
        [{"Method": "", "P@1": ""} | row | {"Method": method_label(str(row["Method"]))} for row in rows]
    )
    with st.container(key="by-method"):
        table(rows, "results", export=exports.result_rows(study), wrap=True)


def show_order(setup: Setup, study: Study) -> None:
    """Each order-aware method against its control."""
    app = setup.app
    answer, *tests = order_findings(study)
    literal(answer, "title")
    for sentence in tests:
        literal(sentence)
    explain(
        "Each method that heeds order is set against the same without it. Each [p] has [Holm]'s correction."
    )
    left, right = st.columns(2)
    with left:
        st.markdown("**What position adds, by the number of acts**")
        masks = ("none", app.mask)
        key = ("sweep", app.key, masks, study.design)
        if sweep := background(
            "Trying other numbers of acts", key, lambda: sweep_acts(app.space, masks, study.design)
        ):
            chart(figures.acts_plot(sweep), "acts_sweep")
            explain(
                "What is gained by matching each [act] with its counterpart, and not with any act. An "
                "[interval] that crosses zero is [inconclusive]."
            )
    if (tuning := getattr(study.rankings.get("hybrid"), "tuning", None)) is not None:
        with right:
            st.markdown("**How much weight to give to order**")
            if tuning.curve:
                chart(figures.weight_curve(tuning), "hybrid_weight")
            chosen = (
                f"chosen on {len(study.queries.dev)} queries kept for tuning"
                if tuning.curve
                else "the default, as no query is held out"
            )
            st.caption(
                "“Shared words, plus what their order adds” (`hybrid`) gives order the weight w = "
                f"{tuning.weight:g}, {chosen}."
            )


def show_differences(setup: Setup, study: Study) -> None:
    """The planned comparisons, then any two methods."""
    if not study.comparisons:
        st.caption("Choose a second method to compare.")
        return
    explain(
        "Both methods answer the same queries. [p] is how often luck alone would give a difference this "
        "large, and [Holm]'s correction allows for making several comparisons. A method is called better "
        "only if the corrected test agrees, so a line can be clear of zero and still be grey."
    )
    chart(figures.forest_plot(study), "differences")
    rows = _renamed(exports.shown_comparisons(study))
    for row, pair in zip(rows, study.comparisons, strict=True):
        row["Comparison"] = f"{method_label(pair.a)}\n− {method_label(pair.b)}"
        row["Verdict"] = verdict(pair, by_place=True)
    with st.container(key="by-method"):
        table(rows, "comparisons", export=exports.comparison_rows(study), wrap=True)
    st.subheader("Any two methods", anchor=False)
    names, (left, right) = list(study.results), st.columns(2)
    with left:
        a = choose_method("Method", names, "first", _best(study))
    with right:
        b = choose_method("Against", names, "second", BASELINE)
    finding(difference_finding(study.difference(a, b), method_name))
    link("Cases", "Read the queries on which they differ", **setup.query, method_a=a, method_b=b)


def show_slices(setup: Setup, study: Study) -> None:
    """The results within each value of a column."""
    if not study.corpus.columns:
        st.caption(
            "This corpus has no further column. Import a table with one, such as a region or a century, to "
            "see where each method does well."
        )
        return
    left, right = st.columns([1, 2])
    with left:
        column = choice("Column", study.corpus.columns, "by")
    with right:
        name = choose_method("Method", list(study.results), "sliced", _best(study))
    if sliced := setup.study(list(study.results), by=column):
        finding(slice_finding(sliced, name))
        chart(figures.slice_plot(sliced, name), "slices")
        rows = [
            {method_label(key) if key in study.results else key: cell for key, cell in row.items()}
            for row in exports.shown_slices(sliced)
        ]
        table(rows, "slices", export=exports.slice_rows(sliced))
        st.caption(
            "The queries are divided by the column; each is still matched against every story. The chart has "
            "the largest groups, and the table all. Intervals from a few families are too narrow."
        )


def _best(study: Study) -> str:
    return max(study.results, key=lambda name: study.results[name].correct)


def _renamed(rows: Rows) -> list[dict[str, Any]]:
    return [{_COLUMNS.get(name, name): cell for name, cell in row.items()} for row in rows]


def show_checks(setup: Setup, study: Study) -> None:
    """What could make the figures mislead."""
    if note := checks.release_note(study.checks):
        literal(note)
    table(
        [
            {"Check": _CHECKS.get(name, name.replace("_", " ").capitalize()), "Count": count}
            for name, count in study.checks.items()
        ],
        "data_checks",
    )
    limits = [*checks.LIMITS, *([published.MASK_NOTE] if study.published else [])]
    st.markdown("**Limits**\n" + "".join(f"\n- {limit}" for limit in limits))
