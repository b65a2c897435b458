"""What a chart draws."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen


@dataclass(frozen=True, slots=True)
class Look:
    """Each series has its own symbol or kind of line, so that colour is never the only cue."""

    name: str
    colour: str
    symbol: str | None = None  # as pyqtgraph names it
    size: int = 7
    hollow: bool = False
    line: Qt.PenStyle = Qt.PenStyle.NoPen
    opacity: float = 1.0

    def line_pen(self) -> QPen:
        return self._pen(1.4 if self.line == Qt.PenStyle.SolidLine else 1.9, self.line)

    def symbol_pen(self) -> QPen:
        return self._pen(self.size / 7, Qt.PenStyle.SolidLine if self.hollow else Qt.PenStyle.NoPen)

    def brush(self) -> QBrush:
        return QBrush() if self.hollow else QBrush(self._colour())

    def _pen(self, width: float, style: Qt.PenStyle) -> QPen:
        pen = QPen(QBrush(self._colour()), width, style)
        pen.setCosmetic(True)
        return pen

    def _colour(self) -> QColor:
        colour = QColor(self.colour)
        colour.setAlphaF(self.opacity)
        return colour


@dataclass(frozen=True, slots=True)
class Series:
    look: Look
    places: Sequence[tuple[float, float]]
    # What each place stands for. A series without these cannot be pointed at.
    subjects: Sequence[object] = ()
