"""Any sentence-transformers model, from the Hugging Face Hub or a folder."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from narrsim_core.encoders.base import Encoder, unavailable, unit
from narrsim_core.progress import report
from narrsim_core.store.cache import code_version, key

_MARGIN = 8  # Room for the tokens that mark a text's ends, and for a word cut at a window's edge.


class SentenceTransformerEncoder(Encoder):
    """Runs in float32, on a GPU when there is one. It never runs a model's own code."""

    backend = "sentence-transformers, float32"

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._model: Any = None

    @property
    def identity(self) -> str:
        folder = Path(self.name)
        files = sorted(file for file in folder.rglob("*") if file.is_file()) if folder.is_dir() else []
        content = key([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
        return f"{self}/{content}/{code_version('encoders/transformer.py', libraries=('transformers',))}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        with self._lock:
            model = self._load()
            parts = [self._windows(text) for text in texts]
            flat = [window for windows in parts for window in windows]
            vectors = model.encode(flat, normalize_embeddings=True, show_progress_bar=False)
        weighted = vectors * np.array([[len(window) + 1] for window in flat], dtype=np.float32)
        starts = np.cumsum([0, *map(len, parts[:-1])])
        return unit(np.add.reduceat(weighted.astype(np.float32), starts))

    def _windows(self, text: str) -> list[str]:
        room = (self._model.max_seq_length or 512) - _MARGIN
        if len(text.encode()) <= room:
            return [text]
        encoded = self._model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        cuts = [start for start, _ in encoded["offset_mapping"][room::room]]
        return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]

    def _load(self) -> Any:
        if self._model is None:
            report("Loading the encoder")
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar

            disable_progress_bar()
            try:
                self._model = SentenceTransformer(self.name, trust_remote_code=False)
            except Exception as error:  # The hub client and the loaders share no error class.
                raise unavailable(self.name, error) from error
        return self._model
