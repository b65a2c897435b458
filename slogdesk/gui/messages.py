"""Message boxes. They show plain text, and return at once instead of running an event loop of their own."""

import contextlib
import platform
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from slogdesk.paths import settings_folder

_LOG_BYTES = 1_000_000
_FAILURE = "failure"


def show_error(parent: QWidget | None, message: str) -> None:
    # A held key would otherwise stack up copies of one message.
    if not any(box.text() == message for box in open_boxes()):
        _box(parent, QMessageBox.Icon.Warning, message).open()


def show_notice(parent: QWidget | None, message: str) -> None:
    _box(parent, QMessageBox.Icon.Information, message).open()


def confirm(parent: QWidget | None, question: str, action: str, then: Callable[[], object]) -> None:
    """Call `then` if the user presses the button named `action`. Cancel is the default."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    box.addButton(action, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def show_failure(parent: QWidget | None, error: BaseException) -> None:
    """Report a bug. The details on screen hold its message; the log does not, since a message may quote a text."""
    versions = f"SlogDesk {version('slogdesk')}, Python {platform.python_version()}, {platform.platform()}\n"
    _log(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {versions}{_frames(error)}\n")
    if any(box.objectName() == _FAILURE for box in open_boxes()):
        return
    details = versions + "".join(traceback.format_exception(error))
    box = _box(parent, QMessageBox.Icon.Critical, "SlogDesk met an unexpected error. Your earlier work is saved.")
    box.setObjectName(_FAILURE)
    box.setInformativeText(
        f"The details may quote your texts, so read them before you pass them on. The log holds none: {log_path()}"
    )
    box.setDetailedText(details)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
    box.open()


def open_boxes() -> list[QMessageBox]:
    return [box for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox) and box.isVisible()]


def log_path() -> Path:
    return settings_folder() / "errors.log"


def _frames(error: BaseException) -> str:
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "".join("".join(traceback.format_tb(link.__traceback__)) + f"{type(link).__name__}\n" for link in chain)


def _log(entry: str) -> None:
    path = log_path()
    # A full disk must not hide the error that is being reported.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        full = path.exists() and path.stat().st_size > _LOG_BYTES
        with path.open("w" if full else "a", encoding="utf-8") as log:
            log.write(entry)


def _box(parent: QWidget | None, icon: QMessageBox.Icon, message: str) -> QMessageBox:
    box = QMessageBox(QApplication.activeModalWidget() or parent)
    box.setWindowTitle("SlogDesk")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(message)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
