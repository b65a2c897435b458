"""The Qt application round the window: its display, its garbage, its signals and its unexpected errors."""

import gc
import os
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

from slogdesk.gui.messages import show_error, show_failure
from slogdesk.gui.theme import theme
from slogdesk.gui.window import Window
from slogdesk.gui.workers import explanation
from slogdesk.paths import resource

_NO_DISPLAY = (
    "The window cannot start, because there is no display that Qt can use. Run SlogDesk on a desktop; "
    "if this is one, install Qt's system libraries, as packaging/run does. "
    "The commands need no display: see `slogdesk --help`."
)
# A repaint takes Python's lock hundreds of times, and by default would wait 5 ms for a worker on each.
_SWITCH_SECONDS = 0.0002
_COLLECT_MS = 500


def run(path: Path | None) -> int:
    application = start_application()
    window = Window()
    sys.excepthook = lambda kind, error, traceback: report(window, error)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, partial(_leave, window)))
    if path is None:
        window.show_start_page()
    else:
        # The view that the user left may need the plots, and the window should not wait for those to appear.
        once = Qt.ConnectionType(
            Qt.ConnectionType.QueuedConnection.value | Qt.ConnectionType.SingleShotConnection.value
        )
        window.painted.connect(partial(window.open_project, path), once)
        window.setWindowTitle(f"{path.stem} — SlogDesk")
    window.show()
    return application.exec()


def start_application() -> QApplication:
    qInstallMessageHandler(_exit_if_fatal)
    application = QApplication(["slogdesk"])
    qInstallMessageHandler(None)
    application.setApplicationName("SlogDesk")
    application.setDesktopFileName("slogdesk")
    application.setWindowIcon(QIcon(str(resource("slogdesk.svg"))))
    theme()
    sys.setswitchinterval(_SWITCH_SECONDS)
    _collect_garbage_here(application)
    return application


def report(window: QWidget, error: BaseException) -> None:
    """Show an exception that reached the event loop, once the painting that it may have broken off has ended."""
    message = explanation(error)
    QTimer.singleShot(
        0, window, partial(show_error, window, message) if message else partial(show_failure, window, error)
    )


def _leave(window: Window) -> None:
    window.close()
    QApplication.exit()


def _exit_if_fatal(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts, with a core dump, as soon as this returns from a fatal message."""
    if kind == QtMsgType.QtFatalMsg:
        print(_NO_DISPLAY, file=sys.stderr, flush=True)
        os._exit(1)


def _collect_garbage_here(owner: QApplication) -> None:
    """Collect on the GUI thread only: a collection that a worker set off would destroy widgets on that thread.

    A full one pauses for long in a large project, so it waits until the user turns to another program.
    """
    gc.disable()
    timer = QTimer(owner, interval=_COLLECT_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
    owner.applicationStateChanged.connect(lambda state: state != Qt.ApplicationState.ApplicationActive and gc.collect())
