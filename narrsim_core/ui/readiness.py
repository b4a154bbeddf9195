"""What is ready to use, and the warming up of what is not."""

from collections.abc import Sequence

import streamlit as st

from narrsim_core.encoders import GEMINI, get_encoder
from narrsim_core.encoders.gemini import has_key
from narrsim_core.index.space import Space
from narrsim_core.present.figures.markup import table
from narrsim_core.tasks.compare.background import scale_space
from narrsim_core.tasks.compare.run import fused_methods
from narrsim_core.ui.extractor_choice import ollama_models
from narrsim_core.ui.frame import App
from narrsim_core.ui.jobs import background, shared_jobs


def prepared(app: App, space: Space, methods: Sequence[str], *, start: bool = True) -> bool:
    """Whether `methods` are fitted on the corpus, by a job that all tabs share and a reload spares.

    Without `start`, this only looks.
    """
    key = ("prepare", app.key, space.corpus.name, tuple(dict.fromkeys(methods)))

    def fit() -> bool:
        indexes = list(map(space.index, methods))
        for index in indexes:
            index.features, index.handicap, index.sample_scores, index.unseen_scores(space.groups)
        if not get_encoder(space.settings.encoder).remote and any(index.method.needs for index in indexes):
            get_encoder(space.settings.encoder).encode(["Warming up."])
        return True

    if not start:
        return getattr(shared_jobs().get(key), "result", False)
    return bool(background("Reading the corpus (once)", key, fit))


def show_readiness(app: App) -> None:
    """The corpus and each back end. A local encoder starts warming up once the page is drawn."""
    corpus, encoder, summary = app.corpus, get_encoder(app.settings.encoder), st.empty()
    methods = fused_methods(app.plain_mask)

    def draw(state: str) -> None:
        models = ollama_models()
        rows = {
            "Corpus": f"{corpus.name}: {len(corpus):,} stories in {len(corpus.families):,} families",
            "Encoder": f"{encoder}: {state}",
            "Ollama (optional)": "Not running. LENS extracts its graphs without it."
            if models is None
            else f"Running, with {len(models)} models",
            "Gemini (optional)": "A key is set"
            if has_key()
            else "No key in GEMINI_API_KEY or .env. The local encoder needs none.",
        }
        summary.html(table([{"Part": part, "State": text} for part, text in rows.items()]))

    if app.settings.encoder == GEMINI:
        draw("called when a page needs it")
        return
    draw("not ready yet; the lexical methods work without it")
    if prepared(app, scale_space(app.space), methods):
        draw("ready")
