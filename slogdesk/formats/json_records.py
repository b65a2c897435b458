"""Read JSON records."""

from collections.abc import Iterator

from slogdesk.formats import fields, json_values, jsonl
from slogdesk.formats.drafts import BadRecord, Reading
from slogdesk.formats.options import Format
from slogdesk.records import Text


def read(reading: Reading) -> Iterator[Text]:
    for number, written in json_values.records(reading.source):
        with reading.record(f"line {number}"):
            record = fields.record(json_values.parse(written), "the record")
            text = fields.take(record, "text")
            if not isinstance(text, str):
                raise BadRecord("the record has no text.")
            yield reading.finish(jsonl.draft(text, record), Format.JSONL)
