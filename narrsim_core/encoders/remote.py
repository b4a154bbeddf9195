"""What Gemini and Ollama share: saying where text goes, and calls that stop on Cancel."""

import ipaddress
import logging
from collections.abc import Awaitable, Callable, Collection, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from narrsim_core.progress import Cancelled, pulse

if TYPE_CHECKING:
    from httpx2 import AsyncClient

T = TypeVar("T")

_PULSE_SECONDS = 0.1


@dataclass(frozen=True)
class Destination:
    """Where the `service` that is chosen for a `role` sends text; `outside` if off this machine."""

    role: str
    service: str
    place: str
    outside: bool
    caution: str = ""

    def notice(self, count: int | None = None) -> str:
        """What to tell the user before `count` texts, or any, are sent."""
        texts = "Stories go" if count is None else "1 text goes" if count == 1 else f"{count:,} texts go"
        return f"{texts} to {self.place}. {self.caution}".strip()


@dataclass
class Unasked(Cancelled):
    """Work has stopped short of sending text to a `destination` that the user has not allowed."""

    destination: Destination


_allowed: ContextVar[Collection[Destination] | None] = ContextVar("allowed", default=None)


@contextmanager
def allowing(destinations: Collection[Destination]) -> Iterator[None]:
    """Inside the block, text goes to no service but these."""
    token = _allowed.set(destinations)
    try:
        yield
    finally:
        _allowed.reset(token)


def announce(destination: Destination) -> None:
    """Call before any text is sent. Warns, once a process, that it is about to leave the machine."""
    if (allowed := _allowed.get()) is not None and destination not in allowed:
        raise Unasked(destination)
    _warn(destination)


@cache
def _warn(destination: Destination) -> None:
    if destination.outside:
        logging.getLogger("narrsim").warning(destination.notice())


def is_this_machine(url: str) -> bool:
    """Whether `url` can only mean this machine. A server's own 0.0.0.0 does."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def call(url: str, request: Callable[["AsyncClient"], Awaitable[T]]) -> T:
    """What `request` gets from the server at `url`. Cancel hangs up, which stops the server's work too.

    Traffic for this machine never goes through a proxy.
    """
    import httpx2
    from anyio.from_thread import start_blocking_portal

    async def run() -> T:
        async with httpx2.AsyncClient(base_url=url, trust_env=not is_this_machine(url)) as client:
            return await request(client)

    pulse()
    with start_blocking_portal() as portal:
        future = portal.start_task_soon(run)
        while not wait([future], _PULSE_SECONDS).done:
            pulse()
    return future.result()
