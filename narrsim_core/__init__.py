"""narrsim: is this the same story, and why?

The public API is what `__all__` lists. Every other module is internal, and may change.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from narrsim_core import data
    from narrsim_core.api import (
        Corpus,
        Method,
        NarrsimError,
        Scores,
        Story,
        Vectors,
        compare,
        load,
        read,
        scores,
        search,
        study,
        variants,
        versions,
    )

# NumPy, torch and the encoder take turns on the same cores. Idle threads that spin for long make
# a comparison several times slower whenever another job runs.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
# Both libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__version__ = "1.0.0"
__all__ = [
    "Corpus",
    "Method",
    "NarrsimError",
    "Scores",
    "Story",
    "Vectors",
    "compare",
    "data",
    "load",
    "read",
    "scores",
    "search",
    "study",
    "variants",
    "versions",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "data":
        return import_module("narrsim_core.data")
    return getattr(import_module("narrsim_core.api"), name)


def __dir__() -> list[str]:
    return __all__
