"""Starting the window. This module loads without Qt, so that it can say what Qt lacks."""

from pathlib import Path

from slogdesk.errors import UserError


def run_window(path: Path | None) -> int:
    """Show the project, or else the start page, until the window is closed. Return the exit status."""
    try:
        from slogdesk.gui.application import run
    except ImportError as error:
        raise UserError(
            f"The window cannot start: {error}. Install Qt's system libraries, as packaging/run does. "
            "The commands work without them: see `slogdesk --help`."
        ) from error
    return run(path)
