"""Small widgets that have accessible names, and in which users' words stay plain text."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QColor, QHelpEvent, QIcon, QKeySequence, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QBoxLayout)
LabelKind = Literal["", "muted", "heading", "strong", "title", "banner", "error", "good"]
Part = QWidget | QLayout | None


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def styled(widget: W, kind: str) -> W:
    """Give the widget one of the kinds in resources/window.qss, before it is shown."""
    widget.setProperty("kind", kind)
    return widget


def label(text: str = "", kind: LabelKind = "", *, wrap: bool = False) -> QLabel:
    made = styled(QLabel(), kind)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so plain text is escaped and then marked as HTML."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """Keep an ampersand in the text of a button, menu or tab from marking a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, clicked: Callable[[], object], kind: Literal["", "primary", "link"] = "", *, tip: str = ""
) -> QPushButton:
    made = named(styled(QPushButton(literal(text)), kind), text.rstrip("…"))
    made.setAutoDefault(False)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: clicked())
    return made


def check_box(text: str, *, checked: bool) -> QCheckBox:
    made = named(QCheckBox(literal(text)), text)
    made.setChecked(checked)
    return made


def action(
    owner: QWidget, text: str, triggered: Callable[[], object], *keys: str | QKeySequence.StandardKey
) -> QAction:
    """Add an action whose keys work while the owner, or anything inside it, has the keyboard."""
    made = QAction(text, owner)
    made.setShortcuts([QKeySequence(key) for key in keys])
    made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    made.triggered.connect(lambda: triggered())
    owner.addAction(made)
    return made


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """None stands for a stretch."""
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def panel(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(10, 10, 44, 44, 12, 12)
    return QIcon(pixmap)


class Line(QLabel):
    """A plain label that is cut short sooner than it would move what is around it. Its tooltip then has it all."""

    def __init__(self, kind: LabelKind = "") -> None:
        super().__init__()
        styled(self, kind)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def shown(self) -> str:
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.shown != self.text():
            QToolTip.showText(event.globalPos(), tooltip(self.text()) + self.toolTip(), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.shown)


class Choice(QComboBox):
    """A combo box of (caption, value) pairs. The values stay Python objects, which Qt's item data would convert."""

    def __init__(self, name: str, options: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        self._options: Sequence[tuple[str, Any]] = ()
        self.set_options(options)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def showPopup(self) -> None:
        """The list is as wide as its captions, however narrow the box."""
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()

    def set_value(self, value: object) -> None:
        """Choose this value, or else the first, without a signal."""
        with QSignalBlocker(self):
            self.setCurrentIndex(next((at for at, option in enumerate(self._options) if option[1] == value), 0))

    def set_options(self, options: Iterable[tuple[str, Any]]) -> None:
        """Keep the chosen value if it is still on offer, and emit no signal."""
        chosen, options = self.value, list(options)
        if options != self._options:
            self._options = options
            with QSignalBlocker(self):
                self.clear()
                self.addItems([caption for caption, _ in options])
            self.set_value(chosen)


def _filled(layout: B, parts: Sequence[Part], margin: int, spacing: int) -> B:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
