"""The manual's pages, and the `slogdesk` commands that they show."""

import re
import shlex
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?P<excused>^ *<!-- not run: .+ -->\s*)?^ *```\w*\n(?P<code>(?s:.*?))^ *```", re.MULTILINE)
_COMMAND = re.compile(r"^ *(?:\$ )?(?:packaging/run |uv run )?slogdesk(?P<rest>(?: .*)?)$", re.MULTILINE)


class Shown(NamedTuple):
    arguments: list[str]
    # Its block comes after the line <!-- not run: reason -->.
    excused: bool


def read(page):
    return page.read_text(encoding="utf-8")


def commands_on(page):
    """A command ends where its line does, or at a comment, a pipe or a redirection."""
    return [
        Shown(list(takewhile(lambda word: word not in ("|", ">"), shlex.split(rest, comments=True))), bool(excused))
        for excused, code in BLOCK.findall(read(page))
        for rest in _COMMAND.findall(code.replace("\\\n", " "))
    ]
