"""`slogdesk undo`."""

from typing import Annotated

import typer

from slogdesk.cli.console import ProjectPath, say
from slogdesk.errors import UserError


def command(
    path: ProjectPath, redo: Annotated[bool, typer.Option("--redo", help="Redo what was last undone.")] = False
) -> None:
    """Undo the last action, whether it was taken in the window or by a command."""
    from slogdesk.project.project import Project

    with Project.open(path) as project:
        label = project.history.redo() if redo else project.history.undo()
    if label is None:
        raise UserError(f"{path} has nothing to {'redo' if redo else 'undo'}.")
    say(f"{'Redid' if redo else 'Undid'}: {label}")
