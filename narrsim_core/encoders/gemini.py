"""Google's `gemini-embedding-001` at 2048 dimensions. The key is read when needed and never kept."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from dotenv import dotenv_values

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.errors import BackendError
from narrsim_core.store.cache import code_version, key

MODEL = "gemini-embedding-001"
SIZE = 2048
TEXTS_PER_CALL = 100
TIMEOUT_SECONDS = 60.0
ATTEMPTS = 6
FIRST_WAIT_SECONDS = 2.0

_KEY_NAMES = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
_TOKENS = 2000  # The service cuts a text at 2,048 without a word.
_RESUME = "Finished corpus texts are kept, so running it again resumes."


def has_key() -> bool:
    """Whether a key is set, in the environment or in `.env` in the working folder."""
    return _key() is not None


class GeminiEncoder(Encoder):
    """Sends texts to Google, or to the address in `GOOGLE_GEMINI_BASE_URL`."""

    name = "gemini"
    backend = f"{MODEL}, Google's service"
    batch = TEXTS_PER_CALL
    remote = True

    @property
    def identity(self) -> str:
        return f"{self}/{key(os.environ.get('GOOGLE_GEMINI_BASE_URL'))}/{code_version('encoders/gemini.py')}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        parts = [list(_windows(text)) for text in texts]
        flat = [window for windows in parts for window in windows]
        rows = [
            row for i in range(0, len(flat), TEXTS_PER_CALL) for row in _call(flat[i : i + TEXTS_PER_CALL])
        ]
        weighted = unit(np.array(rows, dtype=np.float32)) * np.array([[len(w)] for w in flat], np.float32)
        return unit(np.add.reduceat(weighted, np.cumsum([0, *map(len, parts[:-1])])))


def _key() -> str | None:
    for source in (os.environ, dotenv_values(Path(".env"), interpolate=False)):
        for name in _KEY_NAMES:
            if value := (source.get(name) or "").strip():
                return value
    return None


def _windows(text: str) -> Iterator[str]:
    """Stretches that fit the token limit by a generous estimate, cut at spaces where there are any."""
    start, cost = 0, 0.0
    for place, character in enumerate(text):
        cost += 1 / 3 if character == " " or (character.isascii() and character.isalpha()) else 1
        if cost >= _TOKENS or (cost >= 0.95 * _TOKENS and character == " "):
            yield text[start : place + 1]
            start, cost = place + 1, 0.0
    if text[start:].strip() or not start:
        yield text[start:] if text.strip() else "."  # The service refuses an empty text.


def _call(texts: list[str]) -> list[list[float]]:
    if (secret := _key()) is None:
        raise BackendError(
            "Gemini needs a key. Set GEMINI_API_KEY in the environment or in a .env file, or choose a "
            "local encoder."
        )
    import httpx2
    from google import genai
    from google.genai import errors, types

    retries = types.HttpRetryOptions(
        attempts=ATTEMPTS, initial_delay=FIRST_WAIT_SECONDS, jitter=FIRST_WAIT_SECONDS / 2
    )
    options = types.HttpOptions(timeout=int(1000 * TIMEOUT_SECONDS), retry_options=retries)
    config = types.EmbedContentConfig(task_type="SEMANTIC_SIMILARITY", output_dimensionality=SIZE)
    contents: list[types.ContentUnion] = [types.Content(parts=[types.Part(text=text)]) for text in texts]
    # No error is chained or quoted: a server's message, or a refused header, can hold the key.
    try:
        with genai.Client(api_key=secret, vertexai=False, http_options=options) as client:
            reply = client.models.embed_content(model=MODEL, contents=contents, config=config)
    except errors.APIError as error:
        raise BackendError(_advice(error.code)) from None
    except httpx2.TimeoutException:
        raise BackendError(f"Gemini did not answer within {TIMEOUT_SECONDS:g} seconds. {_RESUME}") from None
    except (httpx2.HTTPError, ValueError) as error:
        raise BackendError(
            f"The call to Gemini failed ({type(error).__name__}). Check your connection and key. {_RESUME}"
        ) from None
    rows = [item.values or [] for item in reply.embeddings or []]
    sound = [row for row in rows if len(row) == SIZE and np.isfinite(row).all()]
    if not len(rows) == len(sound) == len(texts):
        raise BackendError(f"Gemini sent {len(sound)} usable vectors for {len(texts)} texts. {_RESUME}")
    return rows


def _advice(status: int) -> str:
    if status == 429:
        return f"Gemini's rate limit or quota was reached. Wait a while, or raise the quota. {_RESUME}"
    if status in (400, 401, 403):
        return (
            f"Gemini refused the request (HTTP {status}). Check the key in GEMINI_API_KEY or GOOGLE_API_KEY."
        )
    return f"Gemini failed (HTTP {status}). Try again later. {_RESUME}"
