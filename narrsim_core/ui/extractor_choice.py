"""The sidebar's choice of models: the encoder, and LENS's extractor and checkpoint."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from narrsim_core.encoders import SUGGESTED, check_hub_name
from narrsim_core.errors import NarrsimError
from narrsim_core.lens import ollama
from narrsim_core.lens.checkpoint import checkpoint_names
from narrsim_core.ui.state import arrived, choice, notice, publish
from narrsim_core.ui.text import literal

_EXTRACTORS = {"local": "Built-in rules (local)", "ollama": "A language model (ollama)"}


@st.cache_data(ttl=20, show_spinner=False)
def ollama_models() -> list[str] | None:
    """The models on the Ollama server, or None if it does not answer."""
    models = ollama.status()
    return None if models is None else list(models)


def encoder() -> str:
    """The encoder's name."""
    name = _by_hand(
        "Sentence encoder",
        list(SUGGESTED),
        "encoder",
        lambda name: SUGGESTED.get(name, name),
        accept_new_options=True,
        help="The model with which the research methods tell which sentences mean the same. Type the name of "
        "any sentence-transformers model to use it. The verdict on a plot has a model of its own.",
    )
    try:
        return check_hub_name(name or "")
    except NarrsimError as error:
        literal(str(error), "error")
        st.stop()


def choose() -> tuple[str, str]:
    """The extractor and the checkpoint. Ollama is not contacted unless it is chosen."""
    extractor = _by_hand(
        "Graphs are made by",
        list(_EXTRACTORS),
        "extractor",
        _EXTRACTORS.__getitem__,
        help="The extractor. `ollama` sends stories to the server at OLLAMA_HOST, which passes them on if "
        "the model is a cloud model.",
    )
    if extractor == "ollama":
        others = [name for name in ollama_models() or [] if name.lower() != ollama.DEFAULT_MODEL]
        extractor += ":" + choice("Ollama model", [ollama.DEFAULT_MODEL, *others], "ollama_model")
    else:
        publish("ollama_model", None)
    checkpoint = choice(
        "Trained network (checkpoint)",
        checkpoint_names(),
        "checkpoint",
        show=lambda name: "The shipped one (default)" if name == "default" else name,
        stored=True,
        help="The trained network that reads a graph. Train your own on LENS evaluation.",
    )
    if checkpoint == "default":
        publish("checkpoint", None)
    return extractor, checkpoint


def _by_hand(label: str, options: list[str], key: str, show: Callable[[str], str], **more: Any) -> str:
    """A choice that a reload keeps, but that no link can make first: it may download, or call a server."""
    asked, fault = arrived(key), None
    if asked == options[0] or (key, asked) in _chosen_by_hand():
        st.session_state[key] = asked
    elif asked is not None:
        fault = f"This link asks for “{asked}” as the {key}. A link cannot choose that: use the sidebar."
    value = st.selectbox(label, options, format_func=show, key=key, persist_state="session", **more)
    _chosen_by_hand().add((key, value))
    notice(key, fault, value)
    publish(key, None if value == options[0] else value)
    return value


@st.cache_resource(show_spinner=False)
def _chosen_by_hand() -> set[tuple[str, str]]:
    return set()
