"""Any sentence-transformers model, from the Hugging Face Hub or a folder."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from narrsim_core.encoders import hub
from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.errors import NarrsimError
from narrsim_core.progress import report
from narrsim_core.store.cache import code_version, key

_MARGIN = 8  # Room for the tokens that mark a text's ends, and for a word cut at a window's edge.
_E5 = re.compile(r"\be5-(small|base|large)(?!.*instruct)", re.IGNORECASE)


class SentenceTransformerEncoder(Encoder):
    """Runs in float32, on a GPU when there is one. It never runs a model's own code."""

    backend = "sentence-transformers, float32"

    def __init__(self, name: str) -> None:
        self.name = name
        self._folder = Path(name) if Path(name).is_dir() else None
        self._prefix = "query: " if _E5.search(name) else None  # As e5's cards ask, for similarity.
        self._lock = threading.Lock()
        self._model: Any = None

    @property
    def identity(self) -> str:
        if self._folder:
            files = sorted(file for file in self._folder.rglob("*") if file.is_file())
            content = key([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
        else:
            content = hub.revision(_repository(self.name))
        return f"{self}/{content}/{code_version('encoders/transformer.py', libraries=('transformers',))}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        with self._lock:
            model = self._load()
            parts = [self._windows(text) for text in texts]
            flat = [window for windows in parts for window in windows]
            vectors = model.encode(
                flat, prompt=self._prefix, normalize_embeddings=True, show_progress_bar=False
            )
        weighted = vectors * np.array([[len(window) + 1] for window in flat], dtype=np.float32)
        starts = np.cumsum([0, *map(len, parts[:-1])])
        return unit(np.add.reduceat(weighted.astype(np.float32), starts))

    def _windows(self, text: str) -> list[str]:
        room = (self._model.max_seq_length or 512) - _MARGIN - len(self._prefix or "")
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
            try:
                self._model = _open(self.name) if self._folder else _from_hub(_repository(self.name))
            except NarrsimError:
                raise
            except Exception as error:  # The hub client and the loaders share no error class.
                raise hub.unavailable(self.name, error) from error
        return self._model


def _repository(name: str) -> str:
    """The model that sentence-transformers takes a name with no owner to mean."""
    if "/" in name:
        return name
    from sentence_transformers.util.misc import ORIGINAL_TRANSFORMER_MODELS

    return name if name.lower() in ORIGINAL_TRANSFORMER_MODELS else f"sentence-transformers/{name}"


def _from_hub(repository: str) -> Any:
    """A model that is whole on this machine loads without a word to the Hub."""
    from huggingface_hub import try_to_load_from_cache

    commit = hub.revision(repository)
    if try_to_load_from_cache(repository, "modules.json", revision=commit):
        with suppress(OSError, TypeError, ValueError):  # An interrupted download.
            return _open(repository, revision=commit, local_files_only=True)
    hub.check_reachable(repository, "config.json", commit)
    return _open(repository, revision=commit)


def _open(source: str, **options: Any) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    return SentenceTransformer(source, trust_remote_code=False, **options)
