"""The Ollama server at `OLLAMA_HOST`, by its HTTP API.

Ollama's own client cannot refuse an overlong prompt, drops the field that marks a cloud model, and
fails on import under some proxy settings.
"""

import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from narrsim_core.encoders.remote import Destination, call, is_this_machine
from narrsim_core.errors import BackendError

_PORT = 11434
_CLOUD = "ollama.com"
_NO_SERVER = (
    "No Ollama server answers. Start one with: ollama serve (OLLAMA_HOST sets its address). "
    "Or choose the local extractor."
)


@dataclass(frozen=True)
class Model:
    """An installed model. The server passes a cloud model's prompts on to `remote_host`."""

    name: str
    digest: str
    remote_host: str


def address() -> str:
    """`OLLAMA_HOST` as a URL, read as Ollama reads it: the scheme, host and port may each be left out."""
    given = os.environ.get("OLLAMA_HOST", "").strip(" \"'")
    try:
        url = urlsplit(given if "://" in given else f"http://{given}")
        port = url.port or ("://" not in given and _PORT)
    except ValueError as error:
        raise BackendError("OLLAMA_HOST is not an address. Write it like 127.0.0.1:11434.") from error
    login, at, _ = url.netloc.rpartition("@")
    host = f"[{url.hostname}]" if ":" in (url.hostname or "") else url.hostname or "127.0.0.1"
    return f"{url.scheme}://{login}{at}{host}{f':{port}' if port else ''}{url.path.rstrip('/')}"


def models(timeout: float) -> list[Model]:
    """The installed models, by name."""
    listed = request("/api/tags", None, timeout).get("models") or []
    found = (Model(entry["model"], entry["digest"], entry.get("remote_host", "")) for entry in listed)
    return sorted(found, key=lambda model: model.name)


def find(name: str, installed: list[Model]) -> Model | None:
    """The model that the server takes `name` to mean. It ignores case."""
    wanted = (name.lower(), f"{name.lower()}:latest")
    return next((model for model in installed if model.name.lower() in wanted), None)


def destination(name: str, installed: list[Model] | None = None) -> Destination:
    """Where prompts for the model `name` end up. Of a silent server's models, only the tags are known."""
    url = address()
    try:
        model = find(name, models(timeout=1.0) if installed is None else installed)
    except BackendError:
        model = None
    tag = name.lower().partition(":")[2]
    if (model and model.remote_host) or tag == "cloud" or tag.endswith("-cloud"):
        host = (model and urlsplit(model.remote_host).hostname) or _CLOUD
        caution = "It is a cloud model: the Ollama server passes them on."
        return Destination("extractor", "Ollama", f"{host}, which runs {name}", True, caution)
    outside = not is_this_machine(url)
    where = f"at {urlsplit(url).hostname}" if outside else "on this machine"
    return Destination("extractor", "Ollama", f"the Ollama server {where}", outside)


def request(path: str, body: dict[str, Any] | None, timeout: float) -> dict[str, Any]:
    """The server's reply to a POST of `body`, or to a GET without one."""
    import httpx2

    secret = os.environ.get("OLLAMA_API_KEY")
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    method = "GET" if body is None else "POST"
    try:
        response = call(
            address(),
            lambda client: client.request(method, path, json=body, headers=headers, timeout=timeout),
        )
        reply = dict(response.json())
    except httpx2.TimeoutException as error:
        raise BackendError(
            f"Ollama did not answer within {timeout:g} seconds. Choose a smaller model, or extract locally."
        ) from error
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, TypeError) as error:
        raise BackendError(_NO_SERVER) from error
    if not response.is_success:
        cause = str(reply.get("error", response.status_code))[:200]
        raise BackendError(f"Ollama refused the request ({cause}). Check the model with: ollama list")
    return reply
