"""A themed pyqtgraph plot with fixed axes, whose points answer to the mouse."""

import html
from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from slogdesk.gui.plots.series import Look, Series
from slogdesk.gui.theme import theme

_REACH = 14  # pixels from a point at which the mouse still means it


class Chart(pg.GraphicsView):  # type: ignore[misc]
    """It places its own parts. A PlotWidget's menus and graphics layouts would each keep a hidden window."""

    _axes: Mapping[str, pg.AxisItem] = {}  # pyqtgraph resizes the view while it is still being made.

    def __init__(self, name: str, x_title: str, y_title: str) -> None:
        super().__init__()
        self.centralWidget.setLayout(None)
        self.series: Sequence[Series] = ()
        self.pointed: tuple[Series, int] | None = None
        self._titles = {"bottom": x_title, "left": y_title}
        self._drawn: dict[Look, tuple[Series, list[pg.GraphicsObject]]] = {}
        self._ticks: tuple[Sequence[int], Sequence[int]] | None = None
        self._grid = pg.PlotCurveItem(connect="pairs")
        self._ring = pg.ScatterPlotItem(symbol="s", size=15, brush=None)
        self._ring.setZValue(1000)
        self.setAccessibleName(name)
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._box.disableAutoRange()
        self._axes = {side: pg.AxisItem(side, linkView=self._box) for side in self._titles}
        for item in (self._box, *self._axes.values()):
            self.addItem(item)
        for item in (self._grid, self._ring):
            self._box.addItem(item, ignoreBounds=True)
        self.restyle()
        theme().changed.connect(self.restyle)

    def describe(self, series: Series, number: int) -> str:
        return str(series.subjects[number])

    def pick(self, series: Series, number: int) -> None:
        """Answer a click on a point."""

    def sizeHint(self) -> QSize:
        return QSize(320, 220)

    def restyle(self) -> None:
        colours = theme().colours
        self.setBackground(colours.base)
        self._grid.setPen(pg.mkPen(colours.hover))
        self._ring.setPen(pg.mkPen(colours.text, width=1.5))
        for side, title in self._titles.items():
            axis = self._axes[side]
            axis.setPen(pg.mkPen(colours.border))
            axis.setTextPen(QColor(colours.muted))
            axis.setStyle(tickLength=0, tickTextOffset=4, hideOverlappingLabels=False)
            axis.label.setFont(self.font())
            axis.setLabel(html.escape(title), color=colours.muted)
            axis.enableAutoSIPrefix(False)
        self.setMinimumSize(170, 9 * self.fontMetrics().height())
        self._place()

    def set_ticks(self, x_ticks: Sequence[int], y_ticks: Sequence[int]) -> None:
        """The axes run from the first tick to the last."""
        if (x_ticks, y_ticks) == self._ticks:
            return
        self._ticks = x_ticks, y_ticks
        (left, *_, right), (bottom, *_, top) = x_ticks, y_ticks
        self._box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0.04)
        for side, ticks in zip(self._titles, self._ticks, strict=True):
            self._axes[side].setTicks([[(tick, f"{tick:,}") for tick in ticks]])
        ends = [(x, y) for x in x_ticks for y in (bottom, top)] + [(x, y) for y in y_ticks for x in (left, right)]
        self._grid.setData(*np.array(ends, dtype=float).T, connect="pairs")

    def show_series(self, series: Sequence[Series]) -> None:
        """Later series lie on top. Only those that changed are drawn again."""
        self.series = series
        self.point_at(None)
        for look in self._drawn.keys() - {each.look for each in series}:
            for item in self._drawn.pop(look)[1]:
                self._box.removeItem(item)
        for layer, each in enumerate(series, start=1):
            old, items = self._drawn.get(each.look) or (None, self._items_for(each.look))
            self._drawn[each.look] = each, items
            for item in items:
                item.setZValue(layer)
                if old is None or old.places != each.places:
                    # Many thresholds share a place, and one symbol there is enough.
                    x, y = np.array(list(dict.fromkeys(each.places)), dtype=float).reshape(-1, 2).T
                    item.setData(x=x, y=y)

    def position_of(self, place: tuple[float, float]) -> QPoint:
        position: QPoint = self.mapFromScene(self._box.mapViewToScene(QPointF(*place)))
        return position

    def point_at(self, target: tuple[Series, int] | None) -> None:
        """Mark a point and say what it stands for."""
        if target == self.pointed:
            return
        self.pointed = target
        if target is None:
            self._ring.clear()
            QToolTip.hideText()
            return
        series, number = target
        x, y = series.places[number]
        self._ring.setData(x=[x], y=[y])
        description = self.describe(series, number)
        self.setAccessibleDescription(description)
        unwrapped = f'<p style="white-space: pre">{html.escape(description)}</p>'
        QToolTip.showText(self.mapToGlobal(self.position_of((x, y))), unwrapped, self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._axes:
            self._place()

    def viewportEvent(self, event: QEvent) -> bool:
        """The scene has no tooltips, and would answer a resting mouse by hiding the point's."""
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_at(self._nearest(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (target := self._nearest(event.position())):
            self.pick(*target)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """pyqtgraph's scene never saw the press."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def _place(self) -> None:
        metrics = self.fontMetrics()
        left, bottom = metrics.horizontalAdvance("100") + metrics.height() + 12, 2 * metrics.height() + 12
        self._axes["left"].setWidth(left)
        self._axes["bottom"].setHeight(bottom)
        inner = QRectF(self.rect()).adjusted(left, 4, -10, -bottom)
        self._box.setGeometry(inner)
        self._axes["left"].setGeometry(0, inner.top(), left, inner.height())
        self._axes["bottom"].setGeometry(left, inner.bottom(), inner.width(), bottom)

    def _items_for(self, look: Look) -> list[pg.GraphicsObject]:
        items = []
        if look.line != Qt.PenStyle.NoPen:
            items.append(pg.PlotCurveItem(pen=look.line_pen(), antialias=True))
        if look.symbol:
            items.append(
                pg.ScatterPlotItem(symbol=look.symbol, size=look.size, pen=look.symbol_pen(), brush=look.brush())
            )
        for item in items:
            self._box.addItem(item, ignoreBounds=True)
        return items

    def _nearest(self, position: QPointF) -> tuple[Series, int] | None:
        """Of points in the same place, the one on top."""
        mouse = self._box.mapSceneToView(self.mapToScene(position.toPoint()))
        best, reach = None, float(_REACH)
        for series in self.series:
            if series.subjects:
                offsets = (np.array(series.places) - (mouse.x(), mouse.y())) / self._box.viewPixelSize()
                distances = np.hypot(*offsets.T)
                if distances.min() <= reach:
                    best, reach = (series, int(distances.argmin())), distances.min()
        return best


def round_ticks(most: int) -> range:
    """At most six steps of a round size, from zero to this number or just past it."""
    step = next(size for power in range(10) for lead in (1, 2, 5) if 6 * (size := lead * 10**power) >= most)
    return range(0, max(most, 1) + step, step)
