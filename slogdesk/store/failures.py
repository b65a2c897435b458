"""Which SQLite errors are trouble on the user's machine. The others are bugs, and keep their traceback."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slogdesk.errors import UserError

_LOCKED = "is locked by another program. Nothing was changed; try again when that program has finished."
_CAUSES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_PROTOCOL: _LOCKED,
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Earlier work is safe; free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Earlier work is safe; check the disk and its free space.",
    sqlite3.SQLITE_READONLY: "or its folder is read-only. Copy it to a folder that you can write to.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and is not read-only.",
    sqlite3.SQLITE_PERM: "cannot be opened, because permission was denied.",
    sqlite3.SQLITE_NOTADB: "is not a SlogDesk project.",
    sqlite3.SQLITE_CORRUPT: "is damaged. It was left untouched; open a copy or a backup instead.",
    sqlite3.SQLITE_TOOBIG: "cannot hold a value of more than a gigabyte.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        # Python keeps such bytes of a command's argument or a file's name as halves of characters.
        shown = error.object[max(error.start - 40, 0) : error.end + 40]
        raise UserError(f"{path} cannot store {shown!a}, which is not valid UTF-8. Nothing was changed.") from error
    except sqlite3.Error as error:
        # The low byte of an extended code is its primary code.
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise UserError(f"{path} {cause}") from error
