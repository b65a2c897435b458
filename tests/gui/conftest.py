import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QVBoxLayout, QWidget

from slogdesk.gui.messages import open_boxes
from slogdesk.gui.session import Session
from slogdesk.gui.theme import theme
from slogdesk.gui.window import Window
from slogdesk.gui.workers import THREAD_NAME

PATIENCE_MS = 120_000


@pytest.fixture(autouse=True)
def tidy_window_system(qapp, private_settings):
    """Fail a test that leaves a worker running, or a message that it did not read."""
    theme().apply()
    # As in the real window, only the GUI thread may collect garbage, since that destroys Qt objects.
    gc.disable()
    yield
    unread = [f"{box.text()}\n{box.detailedText()}" for box in open_boxes()]
    for widget in qapp.topLevelWidgets():
        if widget.parent() is None:
            widget.close()
            widget.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect(1)
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith(THREAD_NAME)] == []
    assert unread == []


@pytest.fixture
def session(qtbot, project):
    host = QWidget()
    host.setLayout(QVBoxLayout())
    host.resize(1280, 640)
    session = Session(project, host)
    yield session
    session.close()


@pytest.fixture
def settle(qtbot):
    """Wait until a session has announced every change and its workers are idle."""

    def settle(session):
        def idle():
            QApplication.processEvents()
            session.catch_up()
            return not session.workers.tasks

        qtbot.waitUntil(idle, timeout=PATIENCE_MS)

    return settle


@pytest.fixture
def shown(qtbot, session, settle):
    """Show a view or a dialog, give it the keyboard, and wait for its background work."""

    def shown(widget):
        if widget.windowType() != Qt.WindowType.Dialog:
            session.window.layout().addWidget(widget)
            session.window.show()
        widget.show()
        widget.activateWindow()
        qtbot.waitUntil(widget.isActiveWindow)
        settle(session)
        return widget

    return shown


@pytest.fixture
def new_window(qtbot, settle, tmp_path, monkeypatch):
    """Open the whole window at 1280×720, on a project file or else on the start page."""
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path / "documents")
    windows = []

    def new_window(path=None):
        windows.append(window := Window())
        window.resize(1280, 690)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.open_project(path) if path else window.show_start_page()
        if window.workspace:
            settle(window.workspace.session)
        return window

    yield new_window
    for window in windows:
        window.close()


@pytest.fixture
def press(qtbot):
    """Press keys such as "Ctrl+Z" on whatever has the keyboard."""

    def press(*keys):
        for key in keys:
            qtbot.waitUntil(lambda: QApplication.focusWidget() is not None)
            qtbot.keySequence(QApplication.focusWidget(), key)
            QApplication.processEvents()

    return press


@pytest.fixture
def answer(qtbot):
    """Wait for a message box, click the button of this name or else close it, and return its text."""

    def answer(caption=None):
        qtbot.waitUntil(lambda: bool(open_boxes()), timeout=PATIENCE_MS)
        box = open_boxes()[-1]
        text = box.text()
        if caption is None:
            box.reject()
        else:
            [button] = [button for button in box.buttons() if button.text().replace("&", "") == caption]
            qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        return text

    return answer


@pytest.fixture
def choose(monkeypatch):
    """Say which paths the user picks in the next file dialog. Giving none cancels it."""
    answers = []

    def pick(dialog):
        dialog.selectedFiles = [str(path) for path in answers.pop(0)].copy
        return bool(dialog.selectedFiles())

    monkeypatch.setattr(QFileDialog, "exec", pick)
    return lambda *paths: answers.append(paths)
