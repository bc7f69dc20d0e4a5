"""What every part of the journal needs: the connection, its facts, and what awaits history/."""

import json
from contextlib import AbstractContextManager
from typing import Any

from meatnose.field.changes import Subject
from meatnose.field.journal import schema
from meatnose.field.journal.database import Database


class JournalBase:
    def __init__(self, database: Database) -> None:
        self._database, self._query = database, database.query
        # While this is off, what is added is known to be in history/ already.
        self.archives = True

    def writing(self) -> AbstractContextManager[None]:
        return self._database.writing()

    def begin_reading(self) -> None:
        self._database.begin_reading()

    def copy_to(self, copy: Database) -> None:
        self._database.connection.backup(copy.connection)

    @property
    def exists(self) -> bool:
        return bool(schema.version_of(self._database))

    @property
    def is_current(self) -> bool:
        return schema.is_current(self._database)

    def upgrade(self) -> None:
        """This also creates a journal that does not exist yet."""
        if not self.is_current:
            schema.upgrade(self._database)

    def fact(self, name: str) -> Any:
        stored = self._query("SELECT value FROM facts WHERE name = ?", name).fetchone()
        return json.loads(stored[0]) if stored else None

    def set_fact(self, name: str, value: object) -> None:
        self._query("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def mark_unarchived(self, subject: Subject) -> None:
        if subject.key:
            self._mark_unarchived(f"verdict {subject.key}")
        elif subject.recording:
            self._mark_unarchived(f"recording {subject.recording}")
        else:
            self._mark_unarchived(f"unit {subject.unit}")

    def _mark_unarchived(self, item: str) -> None:
        if self.archives:
            self._query("INSERT OR IGNORE INTO unarchived VALUES (?)", item)
