"""A small dialog of labelled fields, which stays open and says why if its action is refused."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from slogdesk.errors import UserError
from slogdesk.gui.widgets import button, column, label


class FormDialog(QDialog):
    """It deletes itself when it closes."""

    def __init__(self, parent: QWidget | None, title: str, action: str, advice: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.error = label(kind="error", wrap=True)
        self.error.hide()
        self.ok = button(action, self._try, "primary")
        buttons = QDialogButtonBox()
        buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(button("Cancel", self.reject), QDialogButtonBox.ButtonRole.RejectRole)
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        lead = [label(advice, "muted", wrap=True)] if advice else []
        self.setLayout(column(*lead, self._form, self.error, None, buttons, margin=16, spacing=12))
        self.ok.setDefault(True)
        self._last: QWidget | None = None

    def add_field(self, caption: str, field: QWidget) -> None:
        field.setAccessibleName(field.accessibleName() or caption)
        self._form.addRow(label(caption), field)
        if self._last is None:
            field.setFocus()
        else:
            self.setTabOrder(self._last, field)
        self._last = field

    def submit(self) -> None:
        """Do the dialog's action, or raise UserError."""
        raise NotImplementedError

    def _try(self) -> None:
        try:
            self.submit()
        except UserError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            self.accept()
