"""The tags of texts."""

import json
from collections.abc import Iterable

from slogdesk.records import Tag, TypeKind
from slogdesk.store.database import IN_IDS, Database, id_list, to_json
from slogdesk.store.types import TypeTable

_COLUMNS = "role_id, event_id, start, end, text, also, optional, by_wording, author, extra"
_SELECT = """SELECT text_id, tags.id, role.name, event.name, start, end, text, also, optional, by_wording, author, extra
    FROM tags JOIN types role ON role.id = role_id LEFT JOIN types event ON event.id = event_id"""


class TagTable:
    def __init__(self, database: Database, types: TypeTable) -> None:
        self._database = database
        self._types = types

    def of_text(self, text_id: int) -> list[Tag]:
        """In the order they were made."""
        return self.of_texts([text_id]).get(text_id, [])

    def of_texts(self, text_ids: Iterable[int]) -> dict[int, list[Tag]]:
        """A text with no tags is left out."""
        return self._read(f"text_id {IN_IDS}", [id_list(text_ids)])

    def at(self, text_id: int, start: int, end: int) -> list[Tag]:
        return self._read("text_id = ? AND start = ? AND end = ?", [text_id, start, end]).get(text_id, [])

    def get(self, tag_ids: Iterable[int]) -> dict[int, list[Tag]]:
        """Return these tags, by the id of their text."""
        return self._read(f"tags.id {IN_IDS}", [id_list(tag_ids)])

    def counts(self, kind: TypeKind) -> dict[str, int]:
        """The number of tags of each type that has any, commonest first."""
        return dict(
            self._database.rows(
                f"""SELECT name, tags FROM (SELECT {kind}_id AS type_id, count(*) AS tags FROM tags GROUP BY 1)
                JOIN types ON types.id = type_id ORDER BY tags DESC, types.id"""
            )
        )

    def add(self, tags: Iterable[tuple[int, Tag]]) -> list[int]:
        """Add (text id, tag) pairs, and any types that are new."""
        insert = f"INSERT INTO tags (text_id, {_COLUMNS}) VALUES ({', '.join('?' * 11)})"
        pairs = list(tags)
        values = self._values(tag for _, tag in pairs)
        return [self._database.write(insert, (text_id, *row)) for (text_id, _), row in zip(pairs, values, strict=True)]

    def update(self, tag: Tag) -> None:
        [row] = self._values([tag])
        self._database.write(f"UPDATE tags SET ({_COLUMNS}) = ({', '.join('?' * 10)}) WHERE id = ?", (*row, tag.id))

    def remove(self, tag_ids: Iterable[int]) -> None:
        self._database.write(f"DELETE FROM tags WHERE id {IN_IDS}", [id_list(tag_ids)])

    def remove_repeats(self, type_id: int) -> None:
        """Keep one of the tags that a merging of types has made the same."""
        self._database.write(
            f"""DELETE FROM tags WHERE ?1 IN (role_id, event_id) AND id NOT IN
            (SELECT min(id) FROM tags WHERE ?1 IN (role_id, event_id) GROUP BY text_id, {_COLUMNS})""",
            [type_id],
        )

    def _values(self, tags: Iterable[Tag]) -> list[tuple[object, ...]]:
        ensure = self._types.ensurer()
        return [
            (
                *(ensure(TypeKind.ROLE, tag.role), ensure(TypeKind.EVENT, tag.event or None), tag.start, tag.end),
                *(tag.text, to_json(tag.also), tag.optional, tag.by_wording, tag.author, to_json(dict(tag.extra))),
            )
            for tag in tags
        ]

    def _read(self, condition: str, parameters: list[object]) -> dict[int, list[Tag]]:
        found: dict[int, list[Tag]] = {}
        rows = self._database.rows(f"{_SELECT} WHERE {condition} ORDER BY text_id, tags.id", parameters)
        for text_id, id_, role, event, start, end, text, also, optional, by_wording, author, extra in rows:
            also, extra = tuple(json.loads(also)) if also else (), json.loads(extra) if extra else {}
            tag = Tag(role, start, end, text, event, also, bool(optional), bool(by_wording), author, extra, id_)
            found.setdefault(text_id, []).append(tag)
        return found
