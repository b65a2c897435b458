"""The status bar: passing messages, and the progress of long work with a way to cancel it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from slogdesk.gui.widgets import Line, button, label, named, panel, row
from slogdesk.gui.workers import Task

_MESSAGE_MS = 15_000
_STEPS = 1000  # A progress bar holds 32 bits, and a count of bytes may not fit.


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self._tasks: list[Task] = []
        self.message = Line()
        self.stage = label(kind="muted")
        self.stage.setMaximumWidth(480)
        self.bar = named(QProgressBar(), "Progress")
        self.bar.setFixedWidth(180)
        self.cancel = button("Cancel", self.cancel_latest, "link")
        self._progress = panel(row(self.stage, self.bar, self.cancel, spacing=10))
        # Keeping its room stops the views from jumping whenever work starts.
        self.setMinimumHeight(self.cancel.sizeHint().height() + 8)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self._progress)
        self._progress.hide()
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(self.message.clear)

    def say(self, message: str) -> None:
        self.message.setText(message)
        self._expiry.start()

    def follow(self, task: Task) -> None:
        self._tasks.append(task)
        task.progressed.connect(self._show)
        task.ended.connect(partial(self._drop, task))
        self._show()

    def forget_tasks(self) -> None:
        self._tasks.clear()
        self._show()

    def cancel_latest(self) -> None:
        if self._tasks:
            self._tasks[-1].cancel()
            self._show()

    def _drop(self, task: Task) -> None:
        if task in self._tasks:
            self._tasks.remove(task)
        self._show()

    def _show(self) -> None:
        self._progress.setVisible(bool(self._tasks))
        if not self._tasks:
            return
        task = self._tasks[-1]
        stage = f"{task.stage} {task.done:,}/{task.total:,}" if task.total else f"{task.stage}…"
        if len(self._tasks) > 1:
            stage += f" (and {len(self._tasks) - 1} more)"
        self.stage.setText("Cancelling…" if task.stop.is_set() else stage)
        self.cancel.setEnabled(not task.stop.is_set())
        self.bar.setMaximum(_STEPS if task.total else 0)
        self.bar.setValue(_STEPS * task.done // task.total if task.total else 0)
