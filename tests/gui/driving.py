"""Using the window as a person does."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def click(parent, name):
    """Click the one visible button with this accessible name."""
    [found] = [
        each for each in parent.findChildren(QAbstractButton) if each.accessibleName() == name and each.isVisible()
    ]
    QTest.mouseClick(found, LEFT, pos=QPoint(8, found.height() // 2))
    QApplication.processEvents()


def click_row(table, row, modifier=PLAIN):
    index = table.rows.index(row, 1)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(index).center())


def cells(table):
    model = table.model()
    columns = [column for column in range(model.columnCount()) if not table.isColumnHidden(column)]
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


def point_of(canvas, words, at=0):
    return canvas.point_of(canvas.text.index(words) + at).toPoint()


def click_words(canvas, words):
    QTest.mouseClick(canvas.viewport(), LEFT, PLAIN, point_of(canvas, words))


def drag(canvas, start, end, modifier=PLAIN):
    QTest.mousePress(canvas.viewport(), LEFT, modifier, start)
    QTest.mouseEvent(QTest.MouseAction.MouseMove, canvas.viewport(), Qt.MouseButton.NoButton, modifier, end)
    QTest.mouseRelease(canvas.viewport(), LEFT, modifier, end)


def selected(canvas):
    return canvas.selection and canvas.text[slice(*canvas.selection)]


def type_in(words):
    QTest.keyClicks(QApplication.focusWidget(), words)


def pick(choice, caption):
    choice.setCurrentIndex(choice.findText(caption))
    assert choice.currentText() == caption
    choice.activated.emit(choice.currentIndex())


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPointF(20, 20), Qt.DropAction.CopyAction, data, LEFT, PLAIN))


def dialog():
    QApplication.processEvents()
    return QApplication.activeModalWidget()


def tags(project, text_id=1):
    return [(tag.text, tag.role, tag.event) for tag in project.tags.of_text(text_id)]
