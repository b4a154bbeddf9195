"""The choices that change a score."""

from dataclasses import dataclass

from narrsim_core.errors import InputError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SEED = 20260807
ACTS = range(2, 9)


@dataclass(frozen=True)
class Settings:
    """`encoder` is a sentence-transformers model or `gemini`; the last two are for LENS.

    `extractor` is `local`, `ollama` or `ollama:MODEL`. `checkpoint` is `default`, the name of a
    trained checkpoint or, outside the pages, its path.
    """

    acts: int = 3
    encoder: str = DEFAULT_ENCODER
    extractor: str = "local"
    checkpoint: str = "default"

    def __post_init__(self) -> None:
        if self.acts not in ACTS:
            raise InputError(f"The number of acts must be {ACTS[0]} to {ACTS[-1]}, not {self.acts}.")
