"""Tell a file's format from its content. The suffix counts only where content cannot tell."""

import re
from enum import Enum
from typing import NamedTuple

from slogdesk.formats import archives, columns, conll, docbin, muc
from slogdesk.formats.atomic import SQLITE_HEADER
from slogdesk.formats.options import BadInput, Format
from slogdesk.formats.sources import Source


class Companion(Enum):
    """A file that is read with another."""

    MUC_KEY = "a MUC answer key"


class Unreadable(NamedTuple):
    """Refused if the user named it, and passed over in a folder."""

    reason: str


Kind = Format | Companion | Unreadable

_BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".json", ".ndjson"], Format.JSONL),
    **dict.fromkeys([".csv", ".tsv", ".tab"], Format.CSV),
    **dict.fromkeys([".html", ".htm", ".xhtml"], Format.HTML),
    **dict.fromkeys([".conll", ".iob", ".iob2", ".bio", ".bilou"], Format.CONLL),
}
_BINARY_SUFFIXES = {".docx": Format.WORD, ".pdf": Format.PDF, ".xlsx": Format.EXCEL, ".spacy": Format.DOCBIN}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAVE_AS = "Save it as .docx, .xlsx, PDF or plain text."
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_JSON = re.compile(r'[\s\[]*\{\s*"[^"\r\n]*"\s*:')
_HTML = re.compile(r"\s*(?>(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*)<(?:!doctype\s+html|html|head|body)\b", re.I | re.DOTALL)


def recognise(source: Source) -> Kind:
    if source.suffix == ".ann":
        return Format.BRAT
    return _binary_kind(source) or _text_kind(source)


def _binary_kind(source: Source) -> Kind | None:
    head = source.head()
    if head.startswith(SQLITE_HEADER):
        return Unreadable("it is a project or another database. To bring in another project's work, use merge.")
    if head.lstrip().startswith(b"%PDF-"):
        return Format.PDF
    if head.startswith(archives.ZIP):
        parts = archives.office_parts(source)
        if any(part.startswith("word/") for part in parts):
            return Format.WORD
        if any(part.startswith("xl/") for part in parts) or b"opendocument.spreadsheet" in head:
            return Format.EXCEL
        return Unreadable(f"this kind of office file cannot be read. {_SAVE_AS}")
    if head.startswith(_OLD_OFFICE) and source.suffix.startswith(".xl"):
        return Format.EXCEL
    if head.startswith((_OLD_OFFICE, b"{\\rtf")):
        return Unreadable(f"it is in an old office format, or has a password. {_SAVE_AS}")
    return Format.DOCBIN if docbin.looks_like(head) else None


def _text_kind(source: Source) -> Kind:
    opening = source.opening()
    if source.encoding is None or len(_CONTROLS.findall(opening)) > len(opening) / 8:
        reason = "it is not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252, nor in a known format."
        if source.suffix in (*_BY_SUFFIX, ".txt"):
            raise BadInput(f"{source.shown}: {reason} Save it as UTF-8.")
        return _BINARY_SUFFIXES.get(source.suffix, Unreadable(reason))
    if _JSON.match(opening):
        return Format.JSONL
    if _HTML.match(opening):
        return Format.HTML
    if muc.HEADING.match(opening):
        return Format.MUC
    if muc.KEY_START.search(opening):
        return Companion.MUC_KEY
    if any(map(_is_header, opening.splitlines()[:5])):
        return Format.CSV
    if conll.looks_like(opening):
        return Format.CONLL
    return (_BY_SUFFIX | _BINARY_SUFFIXES).get(source.suffix, Format.TEXT)


def _is_header(line: str) -> bool:
    others = ("id", "relevant", "label")
    return columns.names_column(line, "text") and any(columns.names_column(line, name) for name in others)
