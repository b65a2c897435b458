import errno
import gzip
import os

import pytest

from slogdesk.errors import UserError
from slogdesk.formats.atomic import atomic_folder, atomic_text
from slogdesk.project.project import Project


def write_text(path, text):
    with atomic_text(path) as file:
        file.write(text)


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_text(tmp_path / "a.json", "old")
    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(UserError, match=r"a\.json: No space left"):
        write_text(tmp_path / "a.json", "new")

    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.json", "old")]


def test_a_failure_half_way_leaves_no_file(tmp_path):
    with pytest.raises(KeyError), atomic_text(tmp_path / "a.json") as file:
        file.write("half")
        raise KeyError

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["work.json", "work.json-wal", "link"])
def test_a_project_is_never_overwritten_whatever_its_name(tmp_path, name):
    Project.create(tmp_path / "work.json").close()
    (tmp_path / "link").symlink_to(tmp_path / "work.json")

    with pytest.raises(UserError, match="is a project"):
        write_text(tmp_path / name, "{}")


def test_a_private_file_stays_private_and_a_gz_name_is_gzipped(tmp_path):
    (path := tmp_path / "a.jsonl.gz").touch(0o600)

    write_text(path, "é\r\n")

    assert (gzip.decompress(path.read_bytes()), path.stat().st_mode & 0o777) == ("é\r\n".encode(), 0o600)


def test_a_missing_folder_and_a_folder_in_use_are_named(tmp_path):
    write_text(tmp_path / "a.txt", "mine")

    with pytest.raises(UserError, match="there is no folder"):
        write_text(tmp_path / "gone" / "a.json", "")
    with pytest.raises(UserError, match="already exists"), atomic_folder(tmp_path):
        pass
