"""What every encoder offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np


class Encoder(ABC):
    """Texts in, unit vectors out. No text is ever cut: a long one is encoded in parts."""

    name: str
    backend: str  # What really runs, as shown to the user.
    batch = 256  # Texts between two writes to the cache.
    remote = False  # Whether text leaves the machine.

    @property
    @abstractmethod
    def identity(self) -> str:
        """Changes whenever the vectors could. Must not need the model."""

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 unit row for each of `texts`, of which there is at least one."""

    def __str__(self) -> str:
        return f"{self.name} ({self.backend})"


def unit(vectors: np.ndarray) -> np.ndarray:
    """`vectors` scaled to length 1 along the last axis; a zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
