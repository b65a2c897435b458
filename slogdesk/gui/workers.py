"""Work done off the GUI thread. Every callback and signal here arrives on the GUI thread."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from slogdesk.errors import UserError
from slogdesk.progress import Cancelled, Progress

T = TypeVar("T")
THREAD_NAME = "slogdesk-worker"
# Threads are kept for reuse, because each one holds its own connection to the project.
_THREADS = 16
_REPORT_SECONDS = 0.1


class Task(QObject):
    """One piece of work. It ends with just one of `succeeded`, `failed` and `cancelled`, and then `ended`."""

    progressed = Signal()
    succeeded = Signal(object)
    failed = Signal(object)
    cancelled = Signal()
    ended = Signal()

    def __init__(self, title: str, parent: QObject) -> None:
        super().__init__(parent)
        self.title = title
        self.stage = title
        self.done = 0
        self.total: int | None = None
        self.running = True
        self.abandoned = False
        self.stop = threading.Event()

    def cancel(self) -> None:
        """Stop the work at its next report of progress."""
        self.stop.set()

    def abandon(self) -> None:
        """Cancel work that has been replaced. Whatever its outcome, only `ended` is emitted."""
        self.abandoned = True
        self.cancel()


class Workers(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self.closed = False
        self._pool = ThreadPoolExecutor(_THREADS, THREAD_NAME)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, title: str, work: Callable[[Progress], object], delay: float = 0) -> Task:
        task = Task(title, self)
        if not self.closed:
            self.tasks.append(task)
            self._pool.submit(self._run, task, work, delay)
        return task

    def post(self, call: Callable[[], object]) -> None:
        """Have the GUI thread make this call. Any thread may ask."""
        self._posted.emit(call)

    def close(self) -> None:
        """Cancel all work and wait for it. No result is delivered afterwards."""
        self.closed = True
        for task in self.tasks:
            task.cancel()
        self._pool.shutdown(cancel_futures=True)
        self.tasks.clear()

    def _run(self, task: Task, work: Callable[[Progress], object], delay: float) -> None:
        last_stage, last_time = "", 0.0

        def progress(stage: str, done: int = 0, total: int | None = None) -> None:
            nonlocal last_stage, last_time
            if task.stop.is_set():
                raise Cancelled
            if stage != last_stage or time.monotonic() - last_time > _REPORT_SECONDS:
                last_stage, last_time = stage, time.monotonic()
                self.post(partial(self._report, task, stage, done, total))

        outcome: Callable[[], object]
        try:
            if task.stop.wait(delay):
                raise Cancelled
            outcome = partial(task.succeeded.emit, work(progress))
        except Cancelled:
            outcome = task.cancelled.emit
        except BaseException as error:
            outcome = partial(task.failed.emit, error)
        self.post(partial(self._end, task, outcome))

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self.closed:
            call()

    def _report(self, task: Task, stage: str, done: int, total: int | None) -> None:
        task.stage, task.done, task.total = stage, done, total
        task.progressed.emit()

    def _end(self, task: Task, outcome: Callable[[], object]) -> None:
        task.running = False
        self.tasks.remove(task)
        if not task.abandoned:
            outcome()
        task.ended.emit()
        task.deleteLater()


def explanation(error: BaseException) -> str | None:
    """Return the plain message for trouble that a user can act on, or None for a bug."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for that. Nothing was lost."
    return None


class Refresher(QObject, Generic[T]):
    """Quiet background work of which only the latest request counts, such as a view's contents.

    One request runs at a time. A newer one cancels it and drops its result.
    """

    busy_changed = Signal(bool)

    def __init__(
        self, parent: QObject, workers: Workers, done: Callable[[T], object], failed: Callable[[BaseException], object]
    ) -> None:
        super().__init__(parent)
        self._workers = workers
        self._done = done
        self._failed = failed
        self._task: Task | None = None
        self._next: Callable[[Progress], T] | None = None
        self._delay = 0.0

    @property
    def busy(self) -> bool:
        return self._task is not None

    def request(self, work: Callable[[Progress], T], delay: float = 0) -> None:
        """A delay, in seconds, lets the window paint first, and spares the work if another key follows."""
        self._next, self._delay = work, delay
        if self._task is None:
            self._start_next()
            self.busy_changed.emit(True)
        else:
            self._task.abandon()

    def cancel(self) -> None:
        self._next = None
        if self._task is not None:
            self._task.abandon()

    def _start_next(self) -> None:
        assert self._next is not None
        task = self._task = self._workers.start("", self._next, self._delay)
        self._next = None
        task.succeeded.connect(partial(self._pass_on, self._done))
        task.failed.connect(partial(self._pass_on, self._failed))
        task.ended.connect(self._ended)

    def _pass_on(self, receiver: Callable[[Any], object], outcome: object) -> None:
        if isValid(self):
            receiver(outcome)

    def _ended(self) -> None:
        self._task = None
        if self._next is None:
            self.busy_changed.emit(False)
        else:
            self._start_next()
