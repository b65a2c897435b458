"""Reading widgets as a user sees them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def cells(table, title=None):
    """Return the text of each row, or of one column."""
    rows = table.rows
    lines = [[rows.index(row, at).data() for at in range(rows.columnCount())] for row in range(rows.rowCount())]
    return lines if title is None else [line[[each.title for each in rows.columns].index(title)] for line in lines]


def click(qtbot, widget):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


def click_row(qtbot, table, row, modifier=Qt.KeyboardModifier.NoModifier):
    table.scrollTo(table.rows.index(row, 0))
    middle = table.visualRect(table.rows.index(row, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, middle)


def click_point(qtbot, scatter, point):
    place = scatter.position_of((100 * point.recall, 100 * point.precision))
    qtbot.mouseClick(scatter.viewport(), Qt.MouseButton.LeftButton, pos=place)


def pick(qtbot, choice, caption):
    """Choose from a combo box's list."""
    wanted = choice.findText(caption)
    assert wanted >= 0, [choice.itemText(at) for at in range(choice.count())]
    choice.showPopup()
    choice.view().setCurrentIndex(choice.model().index(wanted, 0))
    qtbot.keyClick(choice.view(), Qt.Key.Key_Return)
    choice.window().activateWindow()
    QApplication.processEvents()


def drawn(scatter):
    return {series.look.name: list(series.places) for series in scatter.series}


def open_dialog(qtbot):
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    qtbot.waitUntil(dialog.isActiveWindow)
    return dialog
