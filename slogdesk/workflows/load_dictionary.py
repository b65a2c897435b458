"""Reads concept nodes from a dictionary or from typed patterns, and carries them into a project."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from slogdesk.errors import UserError
from slogdesk.extraction.dictionary import Dictionary, parse_dictionary, read_content
from slogdesk.patterns.typed import read_pattern
from slogdesk.progress import Progress, silent
from slogdesk.project.project import Project
from slogdesk.project.wording import counted
from slogdesk.records import ConceptNode, Learner, Verdict


class NodeFile(NamedTuple):
    nodes: list[ConceptNode]
    word_lists: Mapping[str, Sequence[str]]
    dictionary: Dictionary | None  # None for typed patterns


def read_nodes(path: Path, progress: Progress = silent) -> NodeFile:
    """Typed patterns stand one a line, each perhaps with a tab and its event type. `#` starts a comment line."""
    content = read_content(path)
    if content.lstrip().startswith((b"{", b"[", b"SQLite")) or path.suffix.lower() == ".json":
        dictionary = parse_dictionary(content, str(path))
        return NodeFile(dictionary.concept_nodes(), dictionary.word_lists, dictionary)
    try:
        lines = content.decode().splitlines()
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is neither a dictionary nor a UTF-8 list of typed patterns.") from error
    nodes = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        progress("Reading patterns", number, len(lines))
        if line and not line.startswith("#"):
            typed, _, event = line.partition("\t")
            try:
                pattern, role = read_pattern(typed)
            except UserError as error:
                raise UserError(f"{path}, line {number}: {error}") from error
            node = ConceptNode(pattern, role, event.strip() or None, learner=Learner.TYPED, verdict=Verdict.ACCEPTED)
            nodes[pattern, role] = node
    if not nodes:
        raise UserError(f"{path} holds no patterns. Write one a line, such as: <victim> was murdered")
    return NodeFile(list(nodes.values()), {}, None)


def load_into_project(project: Project, path: Path, progress: Progress = silent) -> str:
    """Accept the file's nodes and add its word lists. Verdicts that people gave here stay. Return a summary."""
    nodes, word_lists, _ = read_nodes(path, progress)
    with project.step(f"Load {path.name}"):
        known = [project.nodes.find(node.pattern, node.role) for node in nodes]
        new = [
            replace(node, author=project.author)
            for node, old in zip(nodes, known, strict=True)
            if old is None or old.author is None
        ]
        project.nodes.judge(new)
        for name, words in word_lists.items():
            project.word_lists.set(name, sorted({*words, *project.word_lists.get(name, ())}))
    summary = f"Accepted {counted(len(new), 'concept node')} from {path.name}."
    if kept := len(nodes) - len(new):
        summary += f" Left alone, because a person had judged or edited them here: {kept}."
    return summary
