"""Text encoders, chosen by name, and their cached vectors."""

import re
import threading
from pathlib import Path

from narrsim_core.encoders.base import Encoder
from narrsim_core.errors import InputError
from narrsim_core.settings import DEFAULT_ENCODER

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GEMINI = "gemini"
FLOAT32 = ":float32"
SUGGESTED = {
    DEFAULT_ENCODER: "MiniLM (fast)",
    "sentence-transformers/all-mpnet-base-v2": "MPNet (larger, slow)",
    MULTILINGUAL: "Multilingual MiniLM",
    GEMINI: "Gemini (sends text to Google)",
}

_loaded: dict[str, Encoder] = {}
_lock = threading.Lock()


def get_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """The encoder called `name`. Its model loads on first use; `NAME:float32` shuns the int8 path."""
    if name == GEMINI:
        from narrsim_core.encoders.gemini import GeminiEncoder

        return GeminiEncoder()
    from narrsim_core.encoders.quantised import QuantisedMiniLM, is_faster_here
    from narrsim_core.encoders.transformer import SentenceTransformerEncoder

    with _lock:
        if name not in _loaded:
            fast = name == DEFAULT_ENCODER and is_faster_here()
            _loaded[name] = (
                QuantisedMiniLM() if fast else SentenceTransformerEncoder(name.removesuffix(FLOAT32))
            )
        return _loaded[name]


def check_hub_name(name: str) -> str:
    """`name`, if it can only mean a model on the Hugging Face Hub: pages accept no path or host."""
    is_model = re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", name, re.ASCII) and not Path(name).exists()
    if name != GEMINI and not is_model:
        raise InputError(f"Give the encoder's name on the Hugging Face Hub, such as {DEFAULT_ENCODER}.")
    return name
