"""Asking for files and folders. A dialog starts in the project's folder, or where the last of its kind ended."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFileDialog, QWidget

from slogdesk.gui.preferences import READ_FOLDER, SAVE_FOLDER, preferences

DICTIONARIES = ("Dictionaries and typed patterns (*.json *.txt)", "All files (*)")


def choose_file(parent: QWidget, title: str, filters: Sequence[str] = ()) -> Path | None:
    """Filters read like "Projects (*.slog)"."""
    return next(iter(_ask(_dialog(parent, title, filters, QFileDialog.FileMode.ExistingFile))), None)


def choose_files(parent: QWidget, title: str, filters: Sequence[str] = ()) -> list[Path]:
    return _ask(_dialog(parent, title, filters, QFileDialog.FileMode.ExistingFiles))


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_ask(_dialog(parent, title, (), QFileDialog.FileMode.Directory))), None)


def choose_target(
    parent: QWidget, title: str, name: str, filters: Sequence[str] = (), *, replaces: bool = True
) -> Path | None:
    """Ask where to save. A name typed without a suffix gets that of the chosen filter.

    A caller that refuses to replace a file says so, and the dialog then does not offer to.
    """
    dialog = _dialog(parent, title, filters, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.partition("*.")[2].strip(")")))
    dialog.selectFile(name)
    return next(iter(_ask(dialog)), None)


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _dialog(parent: QWidget, title: str, filters: Sequence[str], mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value(_folder_key(mode), str(Path.home()))))
    dialog.setFileMode(mode)
    if filters:
        dialog.setNameFilters(list(filters))
    return dialog


def _folder_key(mode: QFileDialog.FileMode) -> str:
    """What is saved does not belong among the texts that were last imported."""
    return SAVE_FOLDER if mode is QFileDialog.FileMode.AnyFile else READ_FOLDER


def _ask(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue(_folder_key(dialog.fileMode()), str(paths[0].parent))
    return paths
