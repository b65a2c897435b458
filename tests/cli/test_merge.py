import json

import pytest

from slogdesk.cli.main import run
from slogdesk.project.project import Project
from slogdesk.records import Tag, Text


@pytest.fixture(autouse=True)
def projects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, start, relevant in (("mine", 18, True), ("other", 14, False)):
        content = "Rebels bombed the embassy."
        tagged = Text("n1", content, (Tag("target", start, 25, content[start:25]),), relevant=True, done=True)
        with Project.create(tmp_path / f"{name}.slog") as project, project.step("Set up"):
            project.texts.add([tagged, Text("n2", "Prices rose.", relevant=relevant)])


def test_merge_prints_the_agreement_and_the_conflicts(capsys):
    assert run(["merge", "mine.slog", "other.slog"]) == 0

    lines = capsys.readouterr().out.splitlines()
    assert lines[:7] == [
        "Brought in nothing new. 2 conflicts to settle.",
        "",
        "Agreement of mine.slog and other.slog",
        "  Done by both  1 text",
        "  Tags: target  1 and 1 tags     F 0.00, or 1.00 by overlap",
        "  Relevance     2 texts          kappa 0.00, 1 alike",
        "  Verdicts      0 concept nodes",
    ]
    assert lines[10:12] == ["  mine:   “embassy” as target", "  theirs: “the embassy” as target  [other.slog]"]


def test_conflicts_are_listed_and_settled_by_later_commands(capsys):
    def merge(*arguments):
        assert run(["merge", "mine.slog", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert merge("other.slog", "--dry-run")["agreement"][0]["relevance"] == {"compared": 2, "agreed": 1, "kappa": 0}
    assert merge()["conflicts"] == []
    first, second = merge("other.slog")["conflicts"]

    assert merge("--settle", first["id"], "--keep", "both")["conflicts"] == [second]
    assert merge("--settle", "all", "--keep", "theirs")["conflicts"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.slog"], "nowhere.slog does not exist"),
        (["--settle", "all"], "pass --settle ID and --keep SIDE"),
        (["--settle", "nope", "--keep", "mine"], "has no open conflict 'nope'"),
        (["--settle", "all", "--keep", "both"], "about n2 cannot keep both"),
    ],
)
def test_a_mistake_is_explained_and_settles_nothing(capsys, arguments, message):
    run(["merge", "mine.slog", "other.slog"])

    assert run(["merge", "mine.slog", *arguments]) == 1
    assert message in capsys.readouterr().err

    run(["merge", "mine.slog"])
    assert capsys.readouterr().err == "2 conflicts to settle.\n"
