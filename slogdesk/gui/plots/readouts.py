"""Scores as they are written beside the plots."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from slogdesk.gui.widgets import LabelKind, styled
from slogdesk.scoring.grid import Point


def number(value: float | None, form: str) -> str:
    return "–" if value is None or math.isnan(value) else format(value, form)


def summary(point: Point) -> str:
    if not (interval := point.precision_interval):
        return "No text is flagged"
    return f"Recall {point.recall:.0%}, precision {point.precision:.0%} ({100 * interval[0]:.0f}–{interval[1]:.0%})"


class Line(QLabel):
    """A plain label that is cut short sooner than it would move what is around it."""

    def __init__(self, kind: LabelKind = "") -> None:
        super().__init__()
        styled(self, kind)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)
