"""Background jobs: shared by key, cancellable, and independent of any page."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, TypeVar

from narrsim_core.errors import NarrsimError
from narrsim_core.progress import Cancelled, Step, listening

T = TypeVar("T")

_running: dict["Job[Any]", None] = {}  # In the order of their start.


def running() -> list["Job[Any]"]:
    """Every job of this process that has not ended, whoever holds its result."""
    return list(_running.copy())


class Job(Generic[T]):
    """`work` on a thread of its own. It ends with a `result`, an `error`, or `cancelled`.

    `watchers` are those who wait for it, and `origin` is where they can find it again.
    """

    result: T

    def __init__(self, title: str, work: Callable[[], T]) -> None:
        self.title = title
        self.step = Step("Starting")
        self.curve: list[Mapping[str, float]] = []
        self.error: str | None = None
        self.cancelled: Cancelled | None = None
        self.watchers: set[Hashable] = set()
        self.origin: tuple[str, Mapping[str, str]] | None = None
        self.started = time.monotonic()
        self._stage_start = (self.started, 0)
        self._stop = threading.Event()
        self._done = threading.Event()
        _running[self] = None
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def running(self) -> bool:
        """Whether the work is still going on."""
        return not self._done.is_set()

    @property
    def stopping(self) -> bool:
        """Whether the work has been told to stop."""
        return self._stop.is_set()

    @property
    def seconds_left(self) -> float | None:
        """An estimate for the current stage, once it has made some progress."""
        (started, first), step = self._stage_start, self.step
        if step.done <= first:
            return None
        return (time.monotonic() - started) * (step.total - step.done) / (step.done - first)

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the end, and tell whether it came in time."""
        return self._done.wait(seconds)

    def cancel(self) -> None:
        """Stop at the next reported step. What was cached stays."""
        self._stop.set()

    def _listen(self, step: Step) -> None:
        if self._stop.is_set():
            raise Cancelled
        if step.label != self.step.label or step.done < self.step.done:
            self._stage_start = (time.monotonic(), step.done)
        self.step = step
        if step.values:
            self.curve.append(step.values)

    def _run(self, work: Callable[[], T]) -> None:
        try:
            with listening(self._listen):
                self.result = work()
        except Cancelled as reason:
            self.cancelled = reason.with_traceback(None)
        except NarrsimError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.error = f"{self.title} failed ({type(error).__name__}). The terminal has the details."
        finally:
            del _running[self]
            self._done.set()


class Jobs:
    """Jobs by key. The results of the last `capacity` finished ones stay in memory."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Job[Any] | None:
        """The job under `key`, if there is one."""
        return self._jobs.get(key)

    def start(self, key: Hashable, title: str, work: Callable[[], T]) -> Job[T]:
        """The job under `key`, started now unless someone has asked for it before."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = Job(title, work)
            self._jobs.move_to_end(key)
            finished = [name for name, job in self._jobs.items() if not job.running]
            for name in finished[: -self._capacity]:
                del self._jobs[name]
            return self._jobs[key]

    def forget(self, key: Hashable) -> None:
        """Drop a job, so that the next request runs it again."""
        with self._lock:
            if job := self._jobs.pop(key, None):
                job.cancel()
