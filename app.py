"""Home: what narrsim is, three ways in, and what is ready."""

import streamlit as st

from narrsim_core.ui.data import fetch_button
from narrsim_core.ui.frame import frame, link
from narrsim_core.ui.readiness import show_readiness
from narrsim_core.ui.text import literal

WAYS_IN = {
    "Compare": (
        "Are these two the same story?",
        "Paste two plots. See the passages that match and who plays whom.",
        "Compare two stories",
    ),
    "Search": (
        "Where have I heard this before?",
        "Find a plot's nearest relatives in a corpus, with names or without.",
        "Search the corpus",
    ),
    "Retrieval study": (
        "Which method should I trust?",
        "Test every method on known retellings, with intervals fit to cite.",
        "Open the study",
    ),
}

with frame("Home", "narrsim: is this the same story?") as app:
    st.markdown(
        "narrsim tells whether two stories share a plot, and shows why. It separates likeness of **names** "
        "from likeness of **words**, **events** and **structure**, and says how sure you can be. "
        "It runs on your own machine, and needs no key."
    )
    for column, (page, (question, answer, action)) in zip(
        st.columns(3, border=True), WAYS_IN.items(), strict=True
    ):
        with column:
            st.markdown(f"**{question}**\n\n{answer}")
            link(page, action)

    st.subheader("What is ready", anchor=False)
    show_readiness(app)
    literal(app.corpus.note, "small")
    fetch_button("remakes", "Fetch the 577 film remakes")
    link("Data", "Use your own stories")
