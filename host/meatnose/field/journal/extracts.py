"""The small journals that go into history/, and the list of those that this one includes."""

from collections.abc import Callable, Iterable

from meatnose.field.journal import schema
from meatnose.field.journal.base import JournalBase


class Extracts(JournalBase):
    def history_files(self) -> set[str]:
        return {name for (name,) in self._query("SELECT name FROM history_files")}

    def add_history_file(self, name: str) -> None:
        self._query("REPLACE INTO history_files VALUES (?)", name)

    def extract_unarchived(
        self, most: int, describe: Callable[[str], Iterable[str] | None]
    ) -> bytes | None:
        """A small journal of the first items that no history file has, or None if there are none.

        Each test in it has its whole history. `describe` gives the description and the file of a
        recording, which go into its table of unlabelled traces.
        """
        if not self._query("SELECT 1 FROM unarchived").fetchone():
            return None

        def listed(kind: str) -> str:
            first = f"SELECT item FROM unarchived ORDER BY rowid LIMIT {most}"
            return f"SELECT SUBSTR(item, {len(kind) + 2}) FROM ({first}) WHERE item GLOB '{kind} *'"

        recordings = f"SELECT recording FROM part.verdicts UNION {listed('recording')}"
        conditions = {
            "verdicts": f"key IN ({listed('verdict')})",
            "changes": f"key IN ({listed('verdict')}) OR (key IS NULL AND (recording IN"
            f" ({recordings}) OR (recording IS NULL AND unit IN ({listed('unit')}))))",
            "pulls": f"id IN ({listed('pull')})",
            "facts": "name = 'layout'",
            "shelf": "0",
        }
        self._query("ATTACH ':memory:' AS part")
        try:
            self._query(f"PRAGMA part.user_version = {schema.FORMAT.version}")
            for table, condition in conditions.items():
                self._query(
                    f"CREATE TABLE part.{table} AS SELECT * FROM main.{table} WHERE {condition}"
                )
            self._query("CREATE UNIQUE INDEX part.by_name ON shelf (name)")
            for (name,) in self._query(recordings).fetchall():
                if name and (described := describe(name)):
                    self._query("INSERT INTO part.shelf VALUES (?, ?, ?)", name, *described)
            return self._database.connection.serialize(name="part")
        finally:
            self._query("DETACH part")

    def mark_archived(self, most: int, file: str) -> None:
        first = "SELECT rowid FROM unarchived ORDER BY rowid LIMIT ?"
        self._query(f"DELETE FROM unarchived WHERE rowid IN ({first})", most)
        self.add_history_file(file)
