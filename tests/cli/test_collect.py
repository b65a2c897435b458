import io
import json

import pytest

from slogdesk.cli.main import run
from tests.web.site import page, serving, story


@pytest.fixture
def site():
    with serving() as running:
        yield running


@pytest.fixture
def collect(tmp_path):
    return lambda *arguments: run(["collect", str(tmp_path / "web.slog"), "--delay", "0", *map(str, arguments)])


@pytest.mark.parametrize("answer", ["", "n\n", "\n"])
def test_without_a_yes_the_queries_are_shown_and_nothing_is_sent(site, collect, capsys, monkeypatch, tmp_path, answer):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))

    assert collect("--names", "ELN,FARC", "--actions", "blew up", "--searxng", site.address) == 1

    messages = capsys.readouterr().err
    assert '  "ELN" "blew up"\n  "FARC" "blew up"\n' in messages
    assert "Nothing was sent" in messages
    assert (site.requests, list(tmp_path.iterdir())) == ([], [])


def test_a_yes_starts_the_run_and_the_counts_are_printed(site, collect, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    server = site.searxng({'"ELN"': [[*site.stories(1, 2), site.address + "/gone"]]})

    assert collect("--names", "ELN", "--searxng", server) == 0

    output = capsys.readouterr()
    assert output.out == "Added 2 unlabelled texts.\n      2  kept\n      1  missing\n"
    assert f"{site.address}/gone: HTTP 404 Not Found" in output.err


def test_a_dry_run_prints_the_queries_made_from_a_file_of_words(site, collect, capsys, tmp_path):
    (tmp_path / "names.txt").write_text("Smith, Jones and Co\n")
    words = ("--names", tmp_path / "names.txt", "--actions", "bought")

    assert collect(*words, "--site", "news.example", "--searxng", site.address, "--dry-run", "--yes") == 0

    assert capsys.readouterr().out.splitlines()[1:] == ['  site:news.example "Smith, Jones and Co" "bought"']
    assert site.requests == []


def test_saved_pages_need_no_yes(collect, capsys, tmp_path):
    (tmp_path / "a.html").write_text(page(story(1)))

    assert collect(tmp_path, "--json") == 0
    assert json.loads(capsys.readouterr().out)["counts"] == {"kept": 1}


def test_resume_goes_on_from_the_limit_until_nothing_is_left(site, collect, capsys):
    assert collect(*site.stories(1, 2, 3), "--limit", 2, "--yes") == 0
    assert "Go on with --resume" in capsys.readouterr().err

    assert collect("--resume", "--yes", "--json") == 0
    assert json.loads(capsys.readouterr().out)["counts"] == {"kept": 1, "seen": 2}

    assert collect("--resume", "--yes") == 1
    assert "has no unfinished collection" in capsys.readouterr().err


def test_a_run_that_reaches_no_page_fails(site, collect, capsys):
    assert collect(site.put("/a", status=500), "--yes") == 1
    assert "No page could be fetched." in capsys.readouterr().err
