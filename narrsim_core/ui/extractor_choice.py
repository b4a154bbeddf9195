"""The sidebar's choice of LENS's extractor and checkpoint."""

import streamlit as st

from narrsim_core.lens import ollama
from narrsim_core.lens.checkpoint import checkpoint_names


@st.cache_data(ttl=20, show_spinner=False)
def ollama_models() -> list[str] | None:
    """The models on the Ollama server, or None if it does not answer."""
    models = ollama.status()
    return None if models is None else list(models)


def choose() -> tuple[str, str]:
    """The extractor and the checkpoint. Ollama is not contacted unless it is chosen."""
    extractor = st.selectbox(
        "Extractor",
        ["local", "ollama"],
        key="extractor",
        persist_state="session",
        help="`local` needs no language model. `ollama` sends stories to the server at OLLAMA_HOST, "
        "which passes them on if the model is a cloud model.",
    )
    if extractor == "ollama":
        others = [name for name in ollama_models() or [] if name.lower() != ollama.DEFAULT_MODEL]
        models = [ollama.DEFAULT_MODEL, *others]
        extractor += ":" + st.selectbox("Ollama model", models, key="ollama model", persist_state="session")
    names = list(dict.fromkeys(["default", *checkpoint_names()]))
    return extractor, st.selectbox("Checkpoint", names, key="checkpoint", persist_state="session")
