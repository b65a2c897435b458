"""The sample projects. Each is a TOML file of texts with inline tags, and opening one makes a new project from it."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from slogdesk.errors import UserError
from slogdesk.paths import samples_folder
from slogdesk.project.project import Project
from slogdesk.records import Split, Tag, Text, TypeKind

_INLINE_TAG = re.compile(r"\[(?P<phrase>[^][|]+)\|(?P<role>[^][|]+)(?:\|(?P<event>[^][|]+))?\]")


class Sample(NamedTuple):
    name: str
    title: str
    description: str


def list_samples() -> list[Sample]:
    sources = {name: _read(file) for name, file in _files().items()}
    return [Sample(name, source["title"], source["description"]) for name, source in sources.items()]


def create_sample(name: str, path: Path) -> None:
    """Make a new project file that holds the sample. An existing file is refused."""
    files = _files()
    if name not in files:
        raise UserError(f"There is no sample {name!r}. The samples are: {', '.join(files)}.")
    source = _read(files[name])
    # A transaction, not a step: Undo must not empty a sample that was just opened.
    with Project.building(path) as project, project.database.transaction():
        for kind, guidelines in ((TypeKind.ROLE, source["roles"]), (TypeKind.EVENT, source["events"])):
            ids = [project.types.ensure(kind, type_name) for type_name in guidelines]
            for id_, added in zip(ids, project.types.all(kind), strict=True):
                project.types.update(id_, replace(added, guideline=guidelines[added.name]))
        project.texts.add(map(_text, source["texts"]))


def _files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(samples_folder().glob("*.toml"))}


def _read(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _text(entry: dict[str, Any]) -> Text:
    """Turn "[phrase|role]" and "[phrase|role|event]" into tags on the plain text."""
    tags, removed = [], 0
    for match in _INLINE_TAG.finditer(entry["text"]):
        phrase, start = match["phrase"], match.start() - removed
        tags.append(Tag(match["role"], start, start + len(phrase), phrase, match["event"] or entry["event"]))
        removed += len(match[0]) - len(phrase)
    relevant = entry.get("relevant")
    content = _INLINE_TAG.sub(r"\g<phrase>", entry["text"])
    return Text(entry["id"], content, tuple(tags), Split(entry["split"]), relevant, done=relevant is not None)
