"""A key to a chart's series. It paints their names, which pyqtgraph's own legend would read as HTML."""

from collections.abc import Iterator, Sequence

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from slogdesk.gui.plots.series import Look
from slogdesk.gui.theme import theme

_SAMPLE = 22
_GAP = 10
_LONGEST_NAME = 220


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.looks: Sequence[Look] = ()
        self.setAccessibleName("Legend")
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def set_looks(self, looks: Sequence[Look]) -> None:
        if looks != self.looks:
            self.looks = looks
            self.setAccessibleDescription(", ".join(look.name for look in looks))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(_LONGEST_NAME, self.fontMetrics().height())

    def heightForWidth(self, width: int) -> int:
        return max((area.bottom() + 1 for _, area in self._arranged(width)), default=0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for look, area in self._arranged(self.width()):
                middle = area.center().y() + 1
                painter.setPen(look.line_pen())
                painter.drawLine(area.left(), middle, area.left() + _SAMPLE - 4, middle)
                painter.save()
                painter.translate(area.left() + _SAMPLE / 2 - 2, middle)
                drawSymbol(painter, look.symbol, min(look.size, 11), look.symbol_pen(), look.brush())
                painter.restore()
                painter.setPen(QColor(theme().colours.muted))
                name = self.fontMetrics().elidedText(look.name, Qt.TextElideMode.ElideMiddle, _LONGEST_NAME)
                painter.drawText(area.adjusted(_SAMPLE, 0, _GAP, 0), Qt.AlignmentFlag.AlignVCenter, name)

    def _arranged(self, width: int) -> Iterator[tuple[Look, QRect]]:
        metrics = self.fontMetrics()
        left = top = 0
        for look in self.looks:
            needed = _SAMPLE + min(metrics.horizontalAdvance(look.name), _LONGEST_NAME)
            if left and left + needed > width:
                left, top = 0, top + metrics.height() + 2
            yield look, QRect(left, top, needed, metrics.height() + 2)
            left += needed + _GAP
