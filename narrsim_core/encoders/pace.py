"""Keeping under a service's limits for a minute, which depend on the user's tier and are not told."""

import time
from typing import NamedTuple

from narrsim_core.progress import pulse

_MINUTE = 61.0  # A second more, as the service's clock is not ours.
_LESSON_SECONDS = 600.0  # Then the limit is tried again, in case the refusal was a passing one.
_NAP_SECONDS = 0.1


class Usage(NamedTuple):
    """What a call, or a minute of them, counts against the limits."""

    texts: int
    tokens: float


class Pace:
    """Full speed until a call is refused. Then, a minute, what the last one took, or the `lowest` tier's."""

    def __init__(self, lowest: Usage) -> None:
        self._calls: list[tuple[float, Usage]] = []
        self._lowest = self._limit = lowest
        self._limited_until = float("-inf")

    def wait(self, usage: Usage, at_least: float = 0) -> None:
        """Return when a call of this size may go. Cancel ends the wait."""
        earliest = time.monotonic() + at_least
        while time.monotonic() < earliest or not self._has_room(usage):
            pulse()
            time.sleep(_NAP_SECONDS)

    def accepted(self, usage: Usage) -> None:
        """Count a call that went through."""
        now = time.monotonic()
        self._calls = [call for call in self._calls if now - call[0] < _MINUTE] + [(now, usage)]

    def refused(self) -> None:
        """Take the last minute as the limit."""
        used, lowest = self._used(), self._lowest
        self._limit = Usage(max(used.texts, lowest.texts), max(used.tokens, lowest.tokens))
        self._limited_until = time.monotonic() + _LESSON_SECONDS

    def _has_room(self, usage: Usage) -> bool:
        used = self._used()
        if not used.texts or time.monotonic() > self._limited_until:
            return True
        return all(old + new <= most for old, new, most in zip(used, usage, self._limit, strict=True))

    def _used(self) -> Usage:
        recent = [usage for when, usage in self._calls if time.monotonic() - when < _MINUTE]
        return Usage(sum(usage.texts for usage in recent), sum(usage.tokens for usage in recent))
