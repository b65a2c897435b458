"""Tables that map a name to a JSON value."""

import json
from typing import Any

from slogdesk.store.database import Database


class KeyedTable:
    def __init__(self, database: Database, table: str) -> None:
        self._database = database
        self._table = table

    def get(self, key: str, default: Any = None) -> Any:
        stored = self._database.value(f"SELECT value FROM {self._table} WHERE key = ?", [key])
        return default if stored is None else json.loads(stored)

    def names(self) -> list[str]:
        return self._database.column(f"SELECT key FROM {self._table} ORDER BY id")

    def all(self) -> dict[str, Any]:
        rows = self._database.rows(f"SELECT key, value FROM {self._table} ORDER BY id")
        return {key: json.loads(value) for key, value in rows}

    def set(self, key: str, value: object) -> None:
        with self._database.transaction():
            self._database.write(
                f"""INSERT INTO {self._table} (key, value) VALUES (?, ?)
                ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value != excluded.value""",
                [key, json.dumps(value, ensure_ascii=False)],
            )

    def remove(self, key: str) -> None:
        with self._database.transaction():
            self._database.write(f"DELETE FROM {self._table} WHERE key = ?", [key])
