import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from slogdesk.cli.main import run
from tests.projects import add_texts, contents

LATIN_1 = b"v\xedctima".decode(errors="surrogateescape")


def test_the_version_is_shown(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out == f"SlogDesk {version('slogdesk')}\n"


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("patterns", ["--add", f"<{LATIN_1}> was shot"]),
        ("classes", ["--list", "people", LATIN_1]),
    ],
)
def test_an_argument_that_cannot_be_stored_is_refused_plainly(project, capsys, command, options):
    before = contents(project)
    assert run([command, str(project.path), *options]) == 1
    assert "not valid UTF-8" in capsys.readouterr().err
    assert contents(project) == before


@pytest.mark.skipif(os.name == "nt", reason="Making a link needs a privilege.")
def test_a_link_that_leads_nowhere_is_named_and_left_alone(project, tmp_path, capsys):
    add_texts(project, "Prices rose.")
    link, text = tmp_path / "link.slog", tmp_path / "a.txt"
    link.symlink_to(link)
    text.write_text("Prices rose.")
    for arguments in (["import", link, text], ["merge", project.path, link]):
        assert run(list(map(str, arguments))) == 1
        assert str(link) in capsys.readouterr().err
    assert link.is_symlink()


@pytest.mark.skipif(os.name == "nt", reason="It closes the stream as POSIX does.")
def test_with_standard_error_closed_no_message_lands_among_the_results(project):
    command = ["sh", "-c", '"$@" 2>&-', "sh", sys.executable, "-m", "slogdesk", "patterns", project.path]
    assert subprocess.run(command, capture_output=True, check=True).stdout == b""
