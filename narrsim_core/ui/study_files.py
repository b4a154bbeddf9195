"""What a researcher takes away from a study: ranks, scores, TREC runs, and the files for a paper."""

import json
from collections.abc import Callable

import streamlit as st

from narrsim_core.datasets.numbers import write_scores
from narrsim_core.present.exports import study as exports
from narrsim_core.present.exports.tables import to_latex
from narrsim_core.present.exports.trec import DEPTH, trec_files
from narrsim_core.present.wording.labels import method_label
from narrsim_core.tasks.scores import MOST_STORIES, score_all
from narrsim_core.tasks.study.run import Study
from narrsim_core.ui.display import download, table
from narrsim_core.ui.jobs import background, jobs
from narrsim_core.ui.own_methods import own_methods
from narrsim_core.ui.studies import Setup, choose_method


def show_queries(setup: Setup, study: Study) -> None:
    """Each query's ranks, and the raw scores behind them."""
    st.caption("Where each method ranks the query's first relative: 1 is right. The CSV adds each top hit.")
    rows = exports.case_rows(study)
    shown = [{"Query": row["query"]} | {name: row[f"{name} rank"] for name in study.results} for row in rows]
    about = {name: st.column_config.NumberColumn(method_label(name)) for name in study.results}
    table(shown, "ranks", export=rows, column_config=about | {"Query": st.column_config.Column(pinned=True)})

    st.subheader("For other tools", anchor=False)
    st.caption(
        f"TREC files, for ranx or trec_eval: which stories are relatives, and each method's top {DEPTH} hits."
    )
    key = ("trec", setup.app.key, setup.design, setup.acts, *study.results, *own_methods().values())
    if files := _on_request(
        "Make the TREC files", "Ranking for TREC", key, lambda: exports.zipped(trec_files(study))
    ):
        download("TREC runs (zip)", files, "trec.zip", type="secondary")

    names = [name for name, method in study.methods.items() if method.general and method.mask != "entities"]
    if len(study.corpus) > MOST_STORIES:
        st.caption(f"A table of all pairs is limited to {MOST_STORIES:,} stories. Filter the corpus first.")
        return
    st.caption("Or every story's score against every other, as Compare gives it, with ids as the headers.")
    name = choose_method("Scored by", names, "scored_by", "tfidf")
    method = study.methods[name] if name in own_methods() else name
    key = ("all pairs", setup.app.key, setup.acts, own_methods().get(name, name))

    def scores() -> bytes:
        return write_scores("scores.csv", score_all(study.space, method).to_frame())

    if data := _on_request("Score all pairs", "Scoring all pairs", key, scores):
        download("All pairs (CSV)", data, "scores.csv", type="secondary")


def show_files(setup: Setup, study: Study) -> None:
    """The study's files, and the command that repeats it."""
    source = [study.corpus.name]
    source += [part for condition in setup.filter.where for part in ("--where", condition)]
    source += [part for own in own_methods().values() for part in (f"--{own.kind}", own.file)]
    st.markdown(
        "The zip has the tables as CSV and LaTeX, the figures as SVG and PNG, each query's outcome, and "
        "a manifest of the data, settings and versions."
    )
    with st.container(horizontal=True):
        download("Everything (zip)", lambda: exports.archive(study, source), "study.zip", type="primary")
        download("Results (LaTeX)", to_latex(exports.shown_results(study)), "results.tex", type="secondary")
        if study.comparisons:
            latex = to_latex(exports.shown_comparisons(study))
            download("Comparisons (LaTeX)", latex, "comparisons.tex", type="secondary")
    st.markdown("This command repeats the study:")
    st.code(exports.command(study, source), language=None, wrap_lines=True)
    with st.expander("Manifest"):
        manifest = json.dumps(exports.manifest(study, source), indent=2, ensure_ascii=False)
        st.code(manifest, language="json", wrap_lines=True)


def _on_request(label: str, title: str, key: tuple[object, ...], make: Callable[[], bytes]) -> bytes | None:
    """A file that may take long to make, so it waits for a click and is made by a job."""
    place = st.empty()
    if jobs(private=True).get(key) or place.button(label):
        place.empty()
        return background(title, key, make, private=True)
    return None
