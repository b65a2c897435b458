import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from slogdesk.errors import UserError
from slogdesk.project.project import Project
from slogdesk.project.text_edits import add_tag, set_relevant
from slogdesk.store import database, opening
from slogdesk.store.texts import TextFilter
from tests.projects import add_texts, contents


def test_two_holders_keep_their_edits_and_see_each_others(project):
    [text] = add_texts(project, "word " * 40)
    revision = project.revision()
    with Project.open(project.path) as other, ThreadPoolExecutor(2) as threads:
        edits = [threads.submit(add_tag, (project, other)[n % 2], text, 5 * n, 5 * n + 4, "x") for n in range(40)]
        for edit in edits:
            edit.result()
        assert len(other.tags.of_text(text)) == len(project.tags.of_text(text)) == 40
    assert project.changes_since(revision)[1].texts == {text}


def test_one_action_gives_one_notice(project):
    texts = add_texts(project, "One.", "Two.", "Three.")
    notices = []
    project.database.listeners.append(lambda: notices.append(project.revision()))
    set_relevant(project, texts, True)
    set_relevant(project, texts, True)
    assert notices == [project.revision()]


def test_a_holder_that_fell_far_behind_is_told_to_reread_everything(project, monkeypatch):
    monkeypatch.setattr(database, "_REVISIONS_KEPT", 2)
    [text] = add_texts(project, "One.")
    revision = project.revision()
    for relevant in (True, False, None):
        set_relevant(project, [text], relevant)
    assert project.changes_since(revision)[1].touch("verdicts")
    assert not project.changes_since(revision + 1)[1].touch("verdicts")


def test_a_full_disk_gives_a_plain_message_and_loses_nothing(project):
    add_texts(project, "[Rebels|perpetrator] left.")
    before = contents(project)
    project.database.rows(f"PRAGMA max_page_count = {project.database.value('PRAGMA page_count')}")
    with pytest.raises(UserError, match="disk is full"):
        add_texts(project, "long " * 100_000)
    assert contents(project) == before
    assert project.history.undo() == "Import"


def test_a_locked_file_gives_a_plain_message_and_works_again_afterwards(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "BUSY_SECONDS", 0.01)
    with Project.create(tmp_path / "a.slog") as project:
        with closing(sqlite3.connect(project.path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(UserError, match="locked by another program"):
                add_texts(project, "One.")
        assert add_texts(project, "One.") == [1]


def test_a_deleted_file_refuses_edits_and_can_still_be_copied(project, tmp_path):
    [text] = add_texts(project, "[Rebels|perpetrator] left.")
    before = contents(project)
    project.path.unlink()
    with pytest.raises(UserError, match="Save a copy"):
        set_relevant(project, [text], False)
    with ThreadPoolExecutor(1) as worker:
        worker.submit(project.save_copy, tmp_path / "rescued.slog").result()
    with Project.open(tmp_path / "rescued.slog") as rescued:
        assert contents(rescued) == before


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("bridge", [1, 2]),
        ("BRIDGE rebels", [1]),
        ('"the bridge and"', [2]),
        ("bomb*", [1]),
        ("bogota", [2]),
        ("AND", [2]),
        ('NEAR( col:umn "', []),
        ("text-3", [3]),
        ("*", []),
    ],
)
def test_a_search_is_words_and_never_syntax(project, search, found):
    add_texts(project, "Rebels bombed the bridge.", "The bridge and Bogotá.", "Nothing.")
    assert project.texts.ids(TextFilter(search=search)) == found


def test_filters_combine(project):
    add_texts(project, "[A|victim|murder] fell.", "[B|target|arson] burned.", "Rain.")
    add_texts(project, "[C|victim|arson] fell.", split="test", done=False)
    assert project.texts.ids(TextFilter(role="victim")) == [1, 4]
    assert project.texts.ids(TextFilter(event="arson", state="done")) == [2]
    assert project.texts.ids(TextFilter(relevance="relevant", split="train")) == [1, 2]
    assert project.texts.ids(TextFilter(state="untagged")) == [3]
