"""Upload, preview, map columns, save."""

from dataclasses import asdict

import streamlit as st

from narrsim_core import limits
from narrsim_core.datasets import catalog, imports
from narrsim_core.datasets.columns import NO_COLUMN, Columns
from narrsim_core.datasets.report import Imported, Report
from narrsim_core.ui.data import use_corpus
from narrsim_core.ui.display import table
from narrsim_core.ui.frame import link
from narrsim_core.ui.jobs import background
from narrsim_core.ui.text import finding, literal, warnings

_ROLES = {"text": "Text column", "family": "Family column", "title": "Title column", "id": "Id column"}


def show_importer() -> None:
    """The whole import. Nothing reaches the disk until Save is pressed."""
    state = st.session_state
    st.markdown(
        "Bring a spreadsheet with one story a row, a zip of text files whose subfolders are families, or a "
        "file of triples. A **family** is a set of stories that tell the same plot; only a study needs "
        "that column."
    )
    file = st.file_uploader(
        "Stories",
        [suffix[1:] for suffix in imports.SUFFIXES],
        key=f"import:{state.get('imports', 0)}",
        label_visibility="collapsed",
        help=f"Up to {limits.CORPUS_STORIES:,} stories of {limits.STORY_WORDS:,} words.",
    )
    if not file:
        _show_saved()
        return
    name, data, sheet = file.name, file.getvalue(), state.get(f"sheet:{file.file_id}")
    key = ("import", file.file_id, sheet)
    if not (
        preview := background(
            "Reading the file", key, lambda: imports.preview(name, data, sheet), private=True
        )
    ):
        return
    if len(preview.sheets) > 1:
        st.selectbox(
            "Sheet",
            preview.sheets,
            preview.sheets.index(preview.sheet or preview.sheets[0]),
            key=f"sheet:{file.file_id}",
        )
    literal(f"The first {len(preview.rows)} of {preview.total:,} rows", "small")
    st.dataframe(
        [dict(zip(preview.header, row, strict=True)) for row in preview.rows],
        hide_index=True,
        height=min(213, 38 + 35 * len(preview.rows)),
    )
    columns = _map_columns(preview, f"{file.file_id}:{sheet}")
    if imported := background(
        "Importing", (*key, columns), lambda: imports.import_upload(name, data, columns, sheet), private=True
    ):
        _show_summary(imported)
        _save(imported, file.file_id)
        _show_problems(imported.report)


def _map_columns(preview: imports.Preview, key: str) -> Columns | None:
    if preview.columns is None:
        return None
    warnings(list(preview.doubts))
    options, chosen = [NO_COLUMN, *preview.header], {}
    for column, (role, label) in zip(st.columns(len(_ROLES)), _ROLES.items(), strict=True):
        guess = options.index(getattr(preview.columns, role))
        chosen[role] = column.selectbox(
            label, options, guess, lambda name: name or "(none)", key=f"{role}:{key}"
        )
    return Columns(**chosen)


def _show_summary(imported: Imported) -> None:
    corpus, report = imported.corpus, imported.report
    held = (
        f"{len(corpus):,} stories in {len(corpus.families):,} families"
        if corpus
        else f"{len(imported.triples):,} triples"
    )
    finding(f"{held}. Rows: {report.summary}")


def _show_problems(report: Report) -> None:
    if report.problems:
        rows = [
            {name.capitalize(): value for name, value in asdict(entry).items()} for entry in report.problems
        ]
        table(rows, "import_report", export=[asdict(entry) for entry in report.entries])


def _save(imported: Imported, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = st.text_input("Name", catalog.suggest_name(imported), key=f"name:{key}", width=320)
        pressed = st.button("Save", type="primary", icon=":material/save:")
    if pressed:
        with st.spinner("Saving"):
            name = catalog.save(imported, wanted)
        st.session_state["saved"] = (name, bool(imported.corpus))
        st.session_state["imports"] = st.session_state.get("imports", 0) + 1
        if imported.corpus:
            use_corpus(name)
        st.rerun()


def _show_saved() -> None:
    if saved := st.session_state.pop("saved", None):
        name, is_corpus = saved
        finding(f"Saved “{name}”." + (" It is now the corpus of every page." if is_corpus else ""))
        with st.container(horizontal=True):
            for page in ("Search", "Retrieval study") if is_corpus else ("LENS evaluation",):
                link(page, f"Go to {page}")
