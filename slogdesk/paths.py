"""Where SlogDesk finds its own files, and keeps those of its user."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs

PROJECT_SUFFIX = ".slog"


def resource(name: str) -> Path:
    return Path(str(files("slogdesk.resources"))) / name


def samples_folder() -> Path:
    return Path(str(files("slogdesk.sample_projects")))


def cache_folder() -> Path:
    """Holds what can be fetched again, such as the parser model."""
    return Path(os.environ.get("SLOGDESK_CACHE") or platformdirs.user_cache_path("slogdesk", appauthor=False))


def settings_folder() -> Path:
    """Holds the window's settings and the error log."""
    return Path(os.environ.get("SLOGDESK_SETTINGS") or platformdirs.user_config_path("slogdesk", appauthor=False))
