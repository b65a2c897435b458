"""Read texts from any files, folders and archives."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from slogdesk.errors import UserError
from slogdesk.formats import json_records, muc
from slogdesk.formats.archives import Unpacker, is_system_file
from slogdesk.formats.drafts import Draft, Reading, TypeNames
from slogdesk.formats.options import Format, Notes, ReadOptions
from slogdesk.formats.sources import Source
from slogdesk.records import Text

DEFAULTS = ReadOptions()


def read_texts(paths: Sequence[Path], options: ReadOptions = DEFAULTS, notes: Notes | None = None) -> Iterator[Text]:
    """Yield every text in input order, one at a time. None is dropped or renamed."""
    notes, types = notes or Notes(), TypeNames()
    for path in paths:
        if not path.exists():
            raise UserError(f"{path}: there is no such file or folder.")
        found = sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]
        with tempfile.TemporaryDirectory() as folder:
            packed = [Source(p, PurePosixPath(p), str(p)) for p in found if not is_system_file(PurePosixPath(p.name))]
            sources = [file for source in packed for file in Unpacker(source, lambda: Path(folder)).files(source)]
            keys = [s for s in sources if muc.KEY_START.search(s.head().decode(errors="replace"))]
            answers = muc.read_keys(keys)
            for source in sources:
                reading, head = Reading(source, options, notes, types), source.head().decode(errors="replace")
                if muc.HEADING.match(head):
                    yield from muc.read(reading, answers)
                elif source.suffix in (".json", ".jsonl"):
                    yield from json_records.read(reading)
                elif not keys:
                    with reading.record():
                        yield reading.finish(Draft(source.text(), source.place.stem), Format.TEXT)
