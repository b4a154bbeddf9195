"""Data: how do I keep my own?"""

import streamlit as st

from narrsim_core.datasets.fetch import DOWNLOADS
from narrsim_core.ui import corpus_editor, data, importer
from narrsim_core.ui.frame import frame, messages

with frame("Data", "Use your own stories") as app:
    with messages():
        importer.show_importer(app.corpus)

    st.subheader("The stories of this corpus", anchor=False)
    with messages():
        corpus_editor.show_corpus(app.corpus)

    st.subheader("On this machine", anchor=False)
    with messages():
        data.show_datasets()

    st.subheader("Public datasets", anchor=False)
    for column, name in zip(st.columns(len(DOWNLOADS), border=True), DOWNLOADS, strict=True):
        with column:
            data.show_download(name)

    st.subheader("Cache", anchor=False)
    data.show_cache()
