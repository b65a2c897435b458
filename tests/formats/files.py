"""Making files for the readers, and summing up what they read."""

import json

import pytest

from slogdesk.errors import UserError
from slogdesk.formats.options import Notes, ReadOptions
from slogdesk.formats.reading import read_texts


def put(path, content):
    """Write bytes, a string as UTF-8, or a list of records as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(*paths, **options):
    return list(read_texts(paths, ReadOptions(**options)))


def read_with_notes(*paths, **options):
    notes = Notes()
    return list(read_texts(paths, ReadOptions(**options), notes)), notes


def refusal(*paths, **options):
    with pytest.raises(UserError) as raised:
        read(*paths, **options)
    return str(raised.value)


def phrases(text):
    return [(tag.role, text.text[tag.start : tag.end]) for tag in text.tags]
