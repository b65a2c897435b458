"""A list of names to tick."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class Checklist(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(1)

    @property
    def names(self) -> list[str]:
        return [self.item(at).text() for at in range(self.count())]

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for at, name in enumerate(self.names) if self.item(at).checkState() == Qt.CheckState.Checked)

    def set_names(self, names: Iterable[str], ticked: Collection[str]) -> None:
        """Emit no signal, and keep the cursor if the names are the same."""
        with QSignalBlocker(self):
            if (names := list(names)) != self.names:
                self.clear()
                for name in names:
                    self.addItem(QListWidgetItem(name))
                self.setCurrentRow(0)
            for at, name in enumerate(names):
                self.item(at).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
