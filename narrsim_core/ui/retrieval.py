"""The parts of the Retrieval study page."""

import json
from collections.abc import Callable

import streamlit as st

from narrsim_core.present.exports import study as exports
from narrsim_core.present.exports.tables import to_latex
from narrsim_core.present.figures import study as figures
from narrsim_core.present.figures.estimates import METRICS
from narrsim_core.present.wording.study import difference_finding, order_findings
from narrsim_core.tasks.study import checks, published
from narrsim_core.tasks.study.plans import BASELINE
from narrsim_core.tasks.study.run import Study, sweep_acts
from narrsim_core.ui.display import chart, download, table
from narrsim_core.ui.frame import App, link
from narrsim_core.ui.jobs import background
from narrsim_core.ui.state import choice
from narrsim_core.ui.studies import design_query
from narrsim_core.ui.text import finding, literal

_TERMS = {
    "p_at_1": "**P@1** is the share of queries whose top hit is a relative: a story of the same family.",
    "mrr": "**MRR** is the mean of 1 / rank of the first relative: 100% if always first, 50% if "
    "always second.",
    "hit_at_5": "**Hit@5** is the share of queries with a relative among the top five.",
}


def _results(app: App, study: Study) -> None:
    metric = choice(
        "Metric",
        list(METRICS),
        "metric",
        show=METRICS.__getitem__,
        widget=st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    st.caption(
        f"Each of {len(study.queries.test):,} stories is matched against the other "
        f"{len(study.corpus) - 1:,}. {_TERMS[metric]} Intervals resample whole families. A suffix such as "
        "`:all` names the mask."
    )
    chart(figures.accuracy_plot(study, metric), "accuracy")
    table(exports.shown_results(study), "results", export=exports.result_rows(study))
    with st.expander("What each method does"):
        methods = {method.name: method.label for method in study.methods.values()}
        table(
            [{"Method": name, "What it compares": label} for name, label in methods.items()],
            "methods",
            wrap=True,
        )


def _order(app: App, study: Study) -> None:
    answer, *tests = order_findings(study)
    literal(answer, "title")
    for sentence in tests:
        literal(sentence)
    st.caption(
        "Each order-aware method is set against a control that has the same content without the order."
    )
    left, right = st.columns(2)
    with left:
        st.markdown("**What position adds, by the number of acts**")
        masks = ("none", app.mask)
        key = ("sweep", app.key, masks, study.design)
        if sweep := background("Sweeping", key, lambda: sweep_acts(app.space, masks, study.design)):
            chart(figures.acts_plot(sweep), "acts_sweep")
            st.caption(
                "`three-act` less `orderless`, with 95% intervals. One that crosses zero is inconclusive."
            )
    if (tuning := getattr(study.rankings.get("hybrid"), "tuning", None)) is not None:
        with right:
            st.markdown("**How `hybrid`'s weight was chosen**")
            if tuning.curve:
                chart(figures.weight_curve(tuning), "hybrid_weight")
            chosen = (
                f"chosen on {len(study.queries.dev)} development queries"
                if tuning.curve
                else "the default, as no query is held out"
            )
            st.caption(
                "`hybrid` is `tfidf` + w × (`three-act` − `orderless`). Here w = "
                f"{tuning.weight:g}, {chosen}."
            )


def _differences(app: App, study: Study) -> None:
    if not study.comparisons:
        st.caption("Choose a second method to compare.")
        return
    chart(figures.forest_plot(study), "differences")
    table(exports.shown_comparisons(study), "comparisons", export=exports.comparison_rows(study))
    st.caption(
        "Both methods answer the same queries, so differences are paired. **p** is how often flipping the "
        "sign of whole families' gains gives a difference this large. **Holm** raises it to allow for "
        f"making these {len(study.comparisons)} comparisons. A method is called better only if the "
        "interval leaves out zero and Holm's p is at most 0.05."
    )
    st.subheader("Any two methods", anchor=False)
    names, (left, right) = list(study.results), st.columns(2)
    with left:
        a = choice("Method", names, "first", default=max(names, key=lambda name: study.results[name].correct))
    with right:
        b = choice("Against", names, "second", default=BASELINE)
    finding(difference_finding(study.difference(a, b)))
    link(
        "Cases",
        "Read the queries on which they differ",
        **app.query,
        **design_query(),
        method_a=a,
        method_b=b,
    )


def _checks(app: App, study: Study) -> None:
    if note := checks.release_note(study.checks):
        literal(note)
    table(
        [
            {"Check": name.replace("_", " ").capitalize(), "Count": count}
            for name, count in study.checks.items()
        ],
        "data_checks",
    )
    limits = [*checks.LIMITS, *([published.MASK_NOTE] if study.published else [])]
    st.markdown("**Limits**\n" + "".join(f"\n- {limit}" for limit in limits))


def _export(app: App, study: Study) -> None:
    source = [study.corpus.name]
    st.markdown(
        "The zip has the tables as CSV and LaTeX, the figures as SVG and PNG, each query's outcome, and "
        "the manifest."
    )
    with st.container(horizontal=True):
        download("Everything (zip)", lambda: exports.archive(study, source), "study.zip", type="primary")
        download("Results (LaTeX)", to_latex(exports.shown_results(study)), "results.tex", type="secondary")
        if study.comparisons:
            download(
                "Comparisons (LaTeX)",
                to_latex(exports.shown_comparisons(study)),
                "comparisons.tex",
                type="secondary",
            )
    st.markdown("This command repeats the study:")
    st.code(exports.command(study, source), language=None, wrap_lines=True)
    with st.expander("Manifest"):
        st.code(
            json.dumps(exports.manifest(study, source), indent=2, ensure_ascii=False),
            language="json",
            wrap_lines=True,
        )


SECTIONS: dict[str, Callable[[App, Study], None]] = {
    "Results": _results,
    "Does order matter?": _order,
    "Paired differences": _differences,
    "Data checks": _checks,
    "For a paper": _export,
}
