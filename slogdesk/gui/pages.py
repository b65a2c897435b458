"""The parts of a busy view: panes that can be resized, and tabs that are filled only while they are in sight."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from slogdesk.gui.session import Session
from slogdesk.gui.widgets import named
from slogdesk.progress import Progress

T = TypeVar("T")


def split(orientation: Qt.Orientation, *panes: tuple[QWidget, int]) -> QSplitter:
    """Each pane comes with its share of the room."""
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for at, (pane, _) in enumerate(panes):
        splitter.addWidget(pane)
        splitter.setStretchFactor(at, 1)
    # Sizes beyond any screen are scaled down in proportion.
    splitter.setSizes([100 * share for _, share in panes])
    return splitter


def add_tabs(tabs: QTabWidget, name: str, *pages: tuple[QWidget, str]) -> None:
    named(tabs, name)
    named(tabs.tabBar(), name)
    for page, title in pages:
        page.setContentsMargins(0, 6, 0, 0)
        tabs.addTab(page, title)


class Page(QWidget, Generic[T]):
    """A tab whose contents are worked out in the background."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.project = session.project
        self._stale = True
        self._loader = session.refresher(self, self.fill, self.explain)

    def work(self) -> Callable[[Progress], T] | None:
        """Return what a worker should do, or None if there is nothing to work on yet."""
        raise NotImplementedError

    def fill(self, result: T) -> None:
        raise NotImplementedError

    def explain(self, message: str) -> None:
        self.session.say(message)

    def invalidate(self) -> None:
        self._stale = True
        self._loader.cancel()
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._load()

    def _load(self) -> None:
        if self._stale and self.isVisible() and (work := self.work()):
            self._stale = False
            self._loader.request(work)
