"""What is ready to use, and the warming up of what is not."""

from collections.abc import Sequence

import streamlit as st

from narrsim_core.encoders import get_encoder
from narrsim_core.encoders.gemini import has_key
from narrsim_core.errors import BackendError
from narrsim_core.index.space import Space
from narrsim_core.present.figures.markup import table
from narrsim_core.present.wording.labels import corpus_size
from narrsim_core.text import model
from narrsim_core.ui.extractor_choice import ollama_models
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background


def prepared(app: App, space: Space, methods: Sequence[str]) -> bool:
    """Whether `methods` are fitted on the corpus, by a job that all tabs share and a reload spares."""
    key = ("prepare", app.key, space.corpus.name, tuple(dict.fromkeys(methods)))

    def fit() -> bool:
        indexes = list(map(space.index, methods))
        for index in indexes:
            index.prepare(space.groups)
        if not get_encoder(space.settings.encoder).remote and any(index.method.needs for index in indexes):
            get_encoder(space.settings.encoder).encode(["Warming up."])
        return True

    return bool(background("Reading the corpus (once)", key, fit))


def _parser_state() -> str:
    try:
        is_here = model.find() is not None
    except BackendError as error:
        return str(error)
    absent = "not here yet. It is downloaded (12 MB) when a cast is first needed."
    return f"{model.NAME}: {'ready' if is_here else absent}"


def show_readiness(app: App, ran: dict[str, str]) -> None:
    """The corpus and each back end. `ran` names the models that have given a verdict."""
    corpus, models = app.corpus, ollama_models()
    waiting = {"Models": "Not ready yet. The methods that count words work without them."}
    rows = {
        "Corpus": f"{corpus.name}: {corpus_size(corpus)}",
        **({role: f"{name}: ready" for role, name in ran.items()} or waiting),
        "Parser": _parser_state(),
        "Ollama (optional)": "Not running. Nothing needs it."
        if models is None
        else f"Running, with {len(models)} models",
        "Gemini (optional)": "A key is set"
        if has_key()
        else "No key in GEMINI_API_KEY or .env. Nothing needs one.",
    }
    st.html(table([{"Part": part, "State": text} for part, text in rows.items()]))
