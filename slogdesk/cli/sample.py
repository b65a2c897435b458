"""`slogdesk sample`."""

from typing import Annotated

import typer

from slogdesk.cli.console import ProjectPath, say


def command(
    name: Annotated[str, typer.Argument(help="incidents, joint-ventures or microelectronics.")], path: ProjectPath
) -> None:
    """Make a new project from one of the samples."""
    from slogdesk.workflows.samples import create_sample

    create_sample(name, path)
    say(f"Made {path}. Its texts are fiction, and model-labelled.")
