"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable
from typing import Protocol

# Called inside one long piece of work, which has no progress to report but should still be open to cancelling.
Pulse = Callable[[], None]


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


class Progress(Protocol):
    """Long work calls this often, because each call is also the chance to cancel."""

    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None: ...


def silent(stage: str, done: int = 0, total: int | None = None) -> None:
    """The progress callback of a caller that shows none."""


def no_pulse() -> None:
    """The pulse of work that no one will cancel."""
