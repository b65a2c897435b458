"""What the window remembers for its user, whatever the project."""

from pathlib import Path

from PySide6.QtCore import QSettings

from slogdesk.paths import settings_folder

READ_FOLDER, SAVE_FOLDER = "folder", "save_folder"
_RECENT_KEPT = 8


def preferences() -> QSettings:
    return QSettings(str(settings_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    stored = preferences().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def remember_project(path: Path) -> None:
    for key in (READ_FOLDER, SAVE_FOLDER):
        preferences().setValue(key, str(path.absolute().parent))
    paths = dict.fromkeys([path.absolute(), *recent_projects()])
    preferences().setValue("recent", [str(path) for path in paths][:_RECENT_KEPT])
