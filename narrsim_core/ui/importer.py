"""Upload, preview, map columns; then save as a new dataset, add to a corpus, or replace one."""

from collections.abc import Hashable
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from narrsim_core import limits
from narrsim_core.datasets import additions, catalog, imports
from narrsim_core.datasets.delimited import SEPARATORS
from narrsim_core.datasets.files import suffix
from narrsim_core.datasets.report import Imported, Report
from narrsim_core.datasets.tables import NO_COLUMN, Layout
from narrsim_core.datasets.workbooks import sheet_names
from narrsim_core.present.wording.labels import corpus_size
from narrsim_core.stories import Corpus
from narrsim_core.ui.data import use_corpus
from narrsim_core.ui.display import table
from narrsim_core.ui.frame import link
from narrsim_core.ui.glossary import lead
from narrsim_core.ui.jobs import background
from narrsim_core.ui.text import finding, literal, warnings

_ROLES = {"text": "Text column", "family": "Family column", "title": "Title column", "id": "Id column"}
_NEW, _ADD, _REPLACE = "Save as a new dataset", "Add to the sidebar's corpus", "Replace the sidebar's corpus"
_WARNINGS = 4


def show_importer(corpus: Corpus) -> None:
    """The whole import. Nothing reaches the disk until its last button is pressed."""
    lead(
        "Bring a spreadsheet with one story a row, or a zip of text files. If you know which stories tell "
        "one plot, give them one [family] in a column or a subfolder; if not, Variants finds them. A file of "
        "[triples] is read too."
    )
    file = st.file_uploader(
        "Stories",
        [kind[1:] for kind in imports.SUFFIXES],
        key=f"import:{st.session_state.get('imports', 0)}",
        label_visibility="collapsed",
        help=f"Up to {limits.CORPUS_STORIES:,} stories of {limits.STORY_WORDS:,} words.",
    )
    if not file:
        _show_saved()
        return
    name, data, aim = file.name, file.getvalue(), _NEW
    if catalog.is_editable(corpus.name):
        aim = st.radio(
            "With these stories", [_NEW, _ADD, _REPLACE], horizontal=True, key=f"aim:{file.file_id}"
        )
    like = corpus if aim == _ADD else None
    reading = _choose_reading(name, data, file.file_id)
    key = ("import", file.file_id, reading, like and like.name)
    preview = background(
        "Reading the file", key, lambda: imports.preview(name, data, reading, like), private=True
    )
    if not preview:
        return
    _show_preview(preview)
    layout = _map_columns(preview, reading, key)
    imported = background(
        "Importing", (*key, layout), lambda: imports.import_upload(name, data, layout, like), private=True
    )
    if not imported:
        return
    if like:
        _add(imported, like, file.file_id)
    else:
        _save(imported, corpus if aim == _REPLACE else None, file.file_id)
    _show_problems(imported.report)


def _choose_reading(name: str, data: bytes, key: str) -> Layout:
    """Drawn before the file is read, so that a wrong guess that ends in an error can be put right."""
    if suffix(name) not in (*imports.WORKBOOKS, *imports.DELIMITED):
        return Layout()
    chosen: dict[str, Any] = {}
    first, second, *_ = st.columns(len(_ROLES))
    if suffix(name) in imports.DELIMITED:
        chosen["separator"] = first.selectbox(
            "Separator",
            list(SEPARATORS.values()),
            None,
            placeholder="Automatic",
            accept_new_options=True,
            key=f"separator:{key}",
            help="Type any other character to use it.",
        )
    elif sheets := background(
        "Opening the workbook", ("sheets", key), lambda: sheet_names(name, data), private=True
    ):
        chosen["sheet"] = first.selectbox(
            "Sheet",
            list(sheets),
            None,
            lambda title: title + " (hidden)" * sheets[title],
            placeholder="Automatic",
            key=f"sheet:{key}",
        )
    chosen["header_row"] = second.number_input(
        "Header row",
        min_value=0,
        value=None,
        placeholder="Automatic",
        key=f"header:{key}",
        help="As a spreadsheet numbers it. 0 means that there is no header.",
    )
    return Layout(**chosen)


def _show_preview(preview: imports.Preview) -> None:
    read = preview.layout
    facts = [
        f"The first {len(preview.rows)} of {preview.total:,} rows",
        read.sheet and f"sheet “{read.sheet}”",
        read.separator and f"separator: {SEPARATORS.get(read.separator, read.separator)}",
        f"header in row {read.header_row}" if read.header_row else "no header" * (read.header_row == 0),
    ]
    literal(" · ".join(filter(None, facts)), "small")
    st.dataframe(
        [dict(zip(preview.header, row, strict=True)) for row in preview.rows],
        hide_index=True,
        height=min(213, 38 + 35 * len(preview.rows)),
    )


def _map_columns(preview: imports.Preview, reading: Layout, key: Hashable) -> Layout:
    if preview.kind != "table":
        return reading
    options, chosen = [NO_COLUMN, *preview.header], dict[str, Any]()
    for column, (role, label) in zip(st.columns(len(_ROLES)), _ROLES.items(), strict=True):
        guess = options.index(getattr(preview.layout, role))
        chosen[role] = column.selectbox(
            label, options, guess, lambda name: name or "(none)", key=f"{role}:{key}"
        )
    if replace(preview.layout, **chosen) == preview.layout:
        warnings(list(preview.doubts))
    if others := [name for name in preview.header if name not in chosen.values()]:
        literal(f"Kept too, to filter and slice by: {', '.join(others[:30])}", "small")
    return replace(reading, **chosen)


def _save(imported: Imported, replaced: Corpus | None, key: str) -> None:
    corpus = imported.corpus
    held = corpus_size(corpus) if corpus else f"{len(imported.triples):,} triples"
    finding(f"{held}. Rows: {imported.report.summary}")
    _warn(imported.report)
    if replaced:
        literal(f"They replace all {len(replaced):,} stories of “{replaced.name}”. Undo brings those back.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if replaced:
            wanted = replaced.name
        else:
            wanted = st.text_input("Name", catalog.suggest_name(imported), key=f"name:{key}", width=320)
        pressed = st.button(
            "Replace" if replaced else "Save",
            type="primary",
            icon=":material/save:",
            disabled=bool(replaced and not corpus),
        )
    if pressed:
        with st.spinner("Saving"):
            name = catalog.save(imported, wanted, replace=bool(replaced))
        _finish(
            f"Saved “{name}”." + " It is now the corpus of every page." * bool(corpus),
            name if corpus else None,
        )


def _add(imported: Imported, corpus: Corpus, key: str) -> None:
    state = st.session_state
    seen, state["planned on"] = state.get("planned on", corpus), corpus
    overwrite = st.checkbox(
        "Overwrite a story with a quite different one that has its id", key=f"overwrite:{key}"
    )
    planned = additions.plan(corpus, imported, overwrite=overwrite)[1]
    finding(f"For “{corpus.name}”: {planned.summary}")
    _warn(imported.report)
    if st.button(
        "Add these",
        type="primary",
        icon=":material/add:",
        disabled=planned.counts["repeated"] == len(planned.rows),
    ):
        with st.spinner("Saving"):
            added = additions.append(corpus.name, imported, overwrite=overwrite, seen=seen)
        _finish(f"Added to “{corpus.name}”: {added.summary}", corpus.name)
    table(_capitalised(planned.rows), "append_report")


def _finish(message: str, corpus: str | None) -> None:
    st.session_state["saved"] = (message, bool(corpus))
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1
    if corpus:
        use_corpus(corpus)
    st.rerun()


def _warn(report: Report) -> None:
    """The first flags, above the button. The table under it has them all."""
    flagged = [entry for entry in report.problems if entry.action == "flagged"][:_WARNINGS]
    sentences = [f"{entry.where}: {entry.detail}".removeprefix(": ") for entry in flagged]
    warnings([f"{sentence[0].upper()}{sentence[1:].removesuffix('.')}." for sentence in sentences])


def _show_problems(report: Report) -> None:
    if report.counts["skipped"] or report.counts["merged"] or report.counts["flagged"] > _WARNINGS:
        table(
            _capitalised(report.problems), "import_report", export=[asdict(entry) for entry in report.entries]
        )


def _capitalised(records: tuple[Any, ...]) -> list[dict[str, object]]:
    return [{name.capitalize(): value for name, value in asdict(record).items()} for record in records]


def _show_saved() -> None:
    if saved := st.session_state.pop("saved", None):
        message, is_corpus = saved
        finding(message)
        with st.container(horizontal=True):
            for page in ("Variants", "Search", "Retrieval study") if is_corpus else ("LENS evaluation",):
                link(page, f"Go to {page}")
