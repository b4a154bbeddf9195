"""The datasets on this machine, the downloads, and the cache."""

import streamlit as st

from narrsim_core.datasets import catalog, fetch
from narrsim_core.datasets.public import PUBLIC
from narrsim_core.store import cache
from narrsim_core.ui.display import table
from narrsim_core.ui.jobs import background, shared_jobs
from narrsim_core.ui.text import literal


def show_datasets() -> None:
    """What is here, and a way to remove what was imported or fetched."""
    datasets = catalog.datasets()
    rows = [
        {
            "Name": dataset.name,
            "Holds": ", ".join(kind for kind in ("corpus", "triples") if getattr(dataset, kind)),
            "Origin": dataset.origin,
            "About": dataset.problem or dataset.note,
        }
        for dataset in datasets
    ]
    table(rows, "datasets", wrap=True)
    if removable := [dataset.name for dataset in datasets if dataset.removable]:
        with st.popover("Remove a dataset", icon=":material/delete:"):
            name = st.selectbox("Dataset", removable, index=None)
            st.caption("This deletes narrsim's copy for good. The file that you imported stays where it is.")
            if st.button("Remove", type="primary", disabled=name is None) and name:
                catalog.remove(name)
                st.rerun()


def show_download(name: str) -> None:
    """One public dataset, with its Fetch button."""
    literal(fetch.DOWNLOADS[name].title, "title")
    if _is_here(name):
        st.markdown(":material/check: On this machine")
    fetch_button(name, "Fetch")


def fetch_button(name: str, label: str) -> None:
    """Where a missing dataset comes from, and a button that downloads it in the background."""
    key = ("fetch", name)
    if _is_here(name):
        if shared_jobs().get(key):
            shared_jobs().forget(key)
            if name == "remakes":
                use_corpus(name)
        return
    asked = bool(shared_jobs().get(key)) or st.button(
        label, key=f"fetch:{name}", icon=":material/cloud_download:"
    )
    literal(fetch.DOWNLOADS[name].about, "small")
    if asked and background("Fetching", key, lambda: fetch.fetch(name)) is not None:
        if not _is_here(name):  # Removed since that job ended.
            shared_jobs().forget(key)
        st.rerun()


def use_corpus(name: str) -> None:
    """Make `name` the sidebar's corpus."""
    st.query_params["corpus"] = name
    st.rerun()


def show_cache() -> None:
    """The cache's size, and a button that empties it."""
    size = st.empty()
    if st.button("Clear the cache", icon=":material/mop:"):
        cache.clear()
    size.markdown(
        f"Derived results take **{sum(cache.sizes().values()) / 1e6:,.1f} MB**. Clearing them costs only "
        "the time to compute them again: your datasets and trained checkpoints stay."
    )


def _is_here(download: str) -> bool:
    return any(PUBLIC[one.name].download == download for one in catalog.datasets() if one.name in PUBLIC)
