"""How long work tells a job or a terminal where it is, and learns that it should stop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):  # noqa: N818
    """Raised out of `report` once the user has cancelled the work."""


@dataclass(frozen=True)
class Step:
    """`done` of `total` units of one stage; `values` is one point on a live curve."""

    label: str
    done: int = 0
    total: int = 0
    values: Mapping[str, float] = field(default_factory=dict)


_listener: ContextVar[Callable[[Step], None] | None] = ContextVar("listener", default=None)
_latest: ContextVar[Step | None] = ContextVar("latest", default=None)


@contextmanager
def listening(listener: Callable[[Step], None] | None) -> Iterator[None]:
    """Send every step reported inside the block to `listener`, or to nobody."""
    token = _listener.set(listener)
    _latest.set(None)
    try:
        yield
    finally:
        _listener.reset(token)


def report(label: str, done: int = 0, total: int = 0, **values: float) -> None:
    """Report a step. Labels are our own words: they never hold users' text."""
    if listener := _listener.get():
        _latest.set(Step(label, done, total))
        listener(Step(label, done, total, values))


def pulse() -> None:
    """Report the latest step again, so that a wait can be cancelled and its progress bar stays."""
    if listener := _listener.get():
        listener(_latest.get() or Step("Waiting"))


def track(items: Sequence[T], label: str) -> Iterator[T]:
    """Iterate over `items`, reporting each."""
    for done, item in enumerate(items):
        report(label, done, len(items))
        yield item


def batches(total: int, size: int, label: str) -> Iterator[slice]:
    """Cut `range(total)` into slices of `size`, reporting each."""
    for start in range(0, total, size):
        report(label, start, total)
        yield slice(start, min(start + size, total))
