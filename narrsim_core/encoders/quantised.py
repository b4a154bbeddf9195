"""all-MiniLM-L6-v2 in 8-bit integers on ONNX Runtime: faster, and without importing torch.

The model scales its activations by the largest value in a batch, so a batched text's vector would
depend on its neighbours. Each text therefore runs alone, one on each core.
"""

import os
import platform
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from narrsim_core.encoders import hub
from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.errors import StorageError
from narrsim_core.progress import report
from narrsim_core.settings import DEFAULT_ENCODER
from narrsim_core.store.cache import code_version

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_WINDOW = 254  # The model's 256 tokens, less the two that mark a text's ends.


def is_faster_here() -> bool:
    """Whether this processor has the vector instructions that integer kernels need."""
    from numpy._core._multiarray_umath import __cpu_features__

    return bool(__cpu_features__.get("AVX2")) or platform.machine().lower() in ("arm64", "aarch64")


class QuantisedMiniLM(Encoder):
    """The default encoder's fast path."""

    name = DEFAULT_ENCODER
    backend = "ONNX Runtime, int8"

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._model: tuple[Any, Any] | None = None

    @property
    def identity(self) -> str:
        code = code_version("encoders/quantised.py", libraries=("onnxruntime",))
        return f"{self}/{hub.revision(REPOSITORY)}/{code}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        tokenizer, session = self._load()
        opening, closing = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")

        def run(text: str) -> np.ndarray:
            ids = tokenizer.encode(text, add_special_tokens=False).ids
            total = 0
            for start in range(0, len(ids) or 1, _WINDOW):
                window = np.array([[opening, *ids[start : start + _WINDOW], closing]], dtype=np.int64)
                feed = {
                    "input_ids": window,
                    "attention_mask": np.ones_like(window),
                    "token_type_ids": 0 * window,
                }
                total += session.run(None, feed)[0][0].sum(axis=0)
            return np.asarray(total)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return unit(np.stack(list(pool.map(run, texts))))

    def _weights(self) -> str | bytes:
        return hub.fetch(REPOSITORY, FILES[1])

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if self._model is None:
                report("Loading the encoder")
                import onnxruntime
                from tokenizers import Tokenizer

                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                onnxruntime.disable_telemetry_events()  # For Windows, which ignores ORT_DISABLE_TELEMETRY.
                try:
                    tokenizer = Tokenizer.from_file(hub.fetch(REPOSITORY, FILES[0]))
                    session = onnxruntime.InferenceSession(self._weights(), options, ["CPUExecutionProvider"])
                except StorageError:
                    raise
                except Exception as error:  # The hub client and the runtime share no error class.
                    raise hub.unavailable(self.name, error) from error
                tokenizer.no_padding()
                tokenizer.no_truncation()
                self._model = tokenizer, session
            return self._model
