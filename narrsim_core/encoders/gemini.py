"""Google's `gemini-embedding-001` at 2048 dimensions. The key is read when needed and never kept."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import numpy as np
from dotenv import dotenv_values

from narrsim_core.encoders.base import Encoder, unit
from narrsim_core.encoders.pace import Pace, Usage
from narrsim_core.encoders.remote import Destination, announce, call
from narrsim_core.errors import BackendError
from narrsim_core.store.cache import code_version, key

if TYPE_CHECKING:
    from google.genai.errors import APIError

MODEL = "gemini-embedding-001"
SIZE = 2048
TEXTS_PER_CALL = 100
TOKENS_PER_CALL = 15_000
FREE_MINUTE = Usage(texts=100, tokens=30_000)  # A call that is larger could never pass on that tier.
TIMEOUT_SECONDS = 60.0
ATTEMPTS = 6
FIRST_WAIT_SECONDS = 2.0

_GOOGLE = "https://generativelanguage.googleapis.com"
_KEY_NAMES = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
_TOKENS = 2000  # The service cuts a text at 2,048 without a word.
_RESUME = "Finished corpus texts are kept, so running it again resumes."
_FREE_TIER = (
    "On the free tier, Google may train on the text and people may read it, except for users in the EEA, "
    "Switzerland and the UK."
)
_PASSING = (408, 429, 500, 502, 503, 504)


def has_key() -> bool:
    """Whether a key is set, in the environment or in `.env` in the working folder."""
    return _key() is not None


def destination() -> Destination:
    """Google, or the address in `GOOGLE_GEMINI_BASE_URL`, which may well pass text on to Google."""
    place = "Google" if _address() == _GOOGLE else f"{urlsplit(_address()).hostname}, as a way to Google"
    return Destination("encoder", "Gemini", place, True, _FREE_TIER)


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
        rows = [row for texts in _calls(flat) for row in _embed(texts)]
        weighted = unit(np.array(rows, dtype=np.float32)) * np.array([[len(w)] for w in flat], np.float32)
        return unit(np.add.reduceat(weighted, np.cumsum([0, *map(len, parts[:-1])])))


def _address() -> str:
    return os.environ.get("GOOGLE_GEMINI_BASE_URL") or _GOOGLE


@cache
def _pace(address: str) -> Pace:
    return Pace(FREE_MINUTE)


def _key() -> tuple[str, str] | None:
    """Where the key was found, and the key."""
    for source, where in ((os.environ, ""), (dotenv_values(Path(".env"), interpolate=False), " in .env")):
        for name in _KEY_NAMES:
            if value := (source.get(name) or "").strip():
                return name + where, value
    return None


def _cost(character: str) -> float:
    """Tokens, by a generous estimate."""
    return 1 / 3 if character == " " or (character.isascii() and character.isalpha()) else 1


def _tokens(text: str) -> float:
    return sum(map(_cost, text))


def _windows(text: str) -> Iterator[str]:
    """Stretches that fit the token limit, cut at spaces where there are any."""
    start, cost = 0, 0.0
    for place, character in enumerate(text):
        cost += _cost(character)
        if cost >= _TOKENS or (cost >= 0.95 * _TOKENS and character == " "):
            yield text[start : place + 1]
            start, cost = place + 1, 0.0
    if text[start:].strip() or not start:
        yield text[start:] if text.strip() else "."  # The service refuses an empty text.


def _calls(texts: list[str]) -> Iterator[list[str]]:
    """`texts` in order, in runs that fit one call."""
    start, tokens = 0, 0.0
    for place, cost in enumerate(map(_tokens, texts)):
        if place - start == TEXTS_PER_CALL or tokens + cost > TOKENS_PER_CALL:
            yield texts[start:place]
            start, tokens = place, 0.0
        tokens += cost
    yield texts[start:]


def _embed(texts: list[str]) -> list[list[float]]:
    """One call's vectors, once the rate limit or an outage lets it through."""
    if (found := _key()) is None:
        raise BackendError(
            "Gemini needs a key. Set GEMINI_API_KEY in the environment or in a .env file, or choose a "
            "local encoder."
        )
    from google.genai.errors import APIError

    (source, secret), usage = found, Usage(len(texts), sum(map(_tokens, texts)))
    if not (secret.isascii() and secret.isprintable()):
        raise BackendError(f"{source} holds characters that no key has. Check the key.")
    announce(destination())
    pace, attempt, delay = _pace(_address()), 1, 0.0
    while True:
        pace.wait(usage, at_least=delay)
        try:
            rows = _send(texts, secret)
        except APIError as error:
            if error.code not in _PASSING or attempt == ATTEMPTS or "PerDay" in str(error.details):
                # No error is chained or quoted: a server's message can hold the key.
                raise BackendError(_advice(error, source)) from None
            if error.code == 429:
                pace.refused()
            attempt, delay = attempt + 1, FIRST_WAIT_SECONDS * 2 ** (attempt - 1)
        else:
            pace.accepted(usage)
            return rows


def _send(texts: list[str], secret: str) -> list[list[float]]:
    import httpx2
    from google import genai
    from google.genai import types

    config = types.EmbedContentConfig(task_type="SEMANTIC_SIMILARITY", output_dimensionality=SIZE)
    contents: list[types.ContentUnion] = [types.Content(parts=[types.Part(text=text)]) for text in texts]

    async def request(connection: httpx2.AsyncClient) -> types.EmbedContentResponse:
        options = types.HttpOptions(
            timeout=int(1000 * TIMEOUT_SECONDS),
            httpx_async_client=connection,
            client_args={"trust_env": False},
        )
        with genai.Client(api_key=secret, vertexai=False, http_options=options) as client:
            return await client.aio.models.embed_content(model=MODEL, contents=contents, config=config)

    try:
        reply = call(_address(), request)
    except httpx2.TimeoutException:
        raise BackendError(f"Gemini did not answer within {TIMEOUT_SECONDS:g} seconds. {_RESUME}") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise BackendError(
            f"The call to Gemini failed ({type(error).__name__}). Check your connection or proxy. {_RESUME}"
        ) from None
    rows = [item.values or [] for item in reply.embeddings or []]
    sound = [row for row in rows if len(row) == SIZE and np.isfinite(row).all()]
    if not len(rows) == len(sound) == len(texts):
        raise BackendError(f"Gemini sent {len(sound)} usable vectors for {len(texts)} texts. {_RESUME}")
    return rows


def _advice(error: "APIError", source: str) -> str:
    code, details = error.code, str(error.details)
    if "PerDay" in details:
        return f"Gemini's daily quota is used up. Go on tomorrow, or raise the quota. {_RESUME}"
    if code == 429:
        return f"Gemini's rate limit or quota was reached. Wait a while, or raise the quota. {_RESUME}"
    if error.status == "FAILED_PRECONDITION":
        return (
            "Gemini is not offered in your region, or needs billing there. Turn on billing for your Google "
            "project, or choose a local encoder."
        )
    is_googles = isinstance(error.details, dict) and "error" in error.details  # A proxy's page is not.
    if "API_KEY_INVALID" in details or (code in (401, 403) and is_googles):
        return f"Gemini refused the request (HTTP {code}). Check the key, which is {source}."
    if code not in _PASSING:
        return f"Gemini, or a proxy, refused the request (HTTP {code}). Choose a local encoder if this lasts."
    return f"Gemini failed (HTTP {code}). Try again later. {_RESUME}"
