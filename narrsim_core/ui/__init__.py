"""Shared Streamlit parts: the only importer of streamlit in the package."""
