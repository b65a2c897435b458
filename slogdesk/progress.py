"""How long work reports on itself, and how it is stopped."""

from typing import Protocol


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


class Progress(Protocol):
    """Long work calls this often, because each call is also the chance to cancel."""

    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None: ...


def silent(stage: str, done: int = 0, total: int | None = None) -> None:
    """The progress callback of a caller that shows none."""
