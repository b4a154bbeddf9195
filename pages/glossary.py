"""Glossary: what do the words mean?"""

import streamlit as st

from narrsim_core.ui.frame import frame
from narrsim_core.ui.glossary import show_glossary

with frame("Glossary", "What do the words mean?"):
    show_glossary(st.query_params.get("term", ""))
