"""Home: a worked example, three ways in, and what is ready."""

import streamlit as st

from narrsim_core.ui.data import fetch_button
from narrsim_core.ui.frame import frame, link
from narrsim_core.ui.glossary import lead
from narrsim_core.ui.home import show_example
from narrsim_core.ui.readiness import show_readiness
from narrsim_core.ui.text import literal

WAYS_IN = {
    "Compare": (
        "Are these two the same story?",
        "Paste two plots. See which episodes were kept, and who plays whom.",
        "Compare two stories",
    ),
    "Search": (
        "Where have I heard this before?",
        "Find the stories of a collection that share your plot, or your setting.",
        "Search the collection",
    ),
    "Variants": (
        "Which of my stories are one tale?",
        "Sort a collection with no labels into groups, and line up their versions.",
        "Find the variants",
    ),
}

with frame("Home", "narrsim: is this the same story?") as app:
    lead(
        "narrsim tells whether two stories share a [plot], whatever their [setting] and names, and "
        "shows why. It runs on your own machine, and needs no account."
    )
    example = st.container()
    for column, (page, (question, answer, action)) in zip(
        st.columns(3, border=True), WAYS_IN.items(), strict=True
    ):
        with column:
            st.markdown(f"**{question}**\n\n{answer}")
            link(page, action)

    with example:
        found = show_example()

    st.subheader("What is ready", anchor=False)
    show_readiness(app, found.backends if found else {})
    literal(app.corpus.note, "small")
    fetch_button("remakes", "Fetch the 577 film remakes")
    link("Data", "Use your own stories")
