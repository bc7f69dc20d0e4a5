"""The journal as its callers see it, and its list of the traces that wait outside the index."""

from collections.abc import Iterator, Mapping

from meatnose.field.journal.change_queries import ChangeQueries
from meatnose.field.journal.extracts import Extracts
from meatnose.field.journal.pull_queries import PullQueries
from meatnose.field.journal.verdict_queries import VerdictQueries


class Journal(VerdictQueries, ChangeQueries, PullQueries, Extracts):
    def add_unlabelled(self, name: str, described: str, file: str) -> None:
        self._query("REPLACE INTO shelf VALUES (?, ?, ?)", name, described, file)

    def remove_unlabelled(self, name: str) -> None:
        self._query("DELETE FROM shelf WHERE name = ?", name)

    def unlabelled(self, name: str | None) -> tuple[str, str] | None:
        """The description and the file of a trace that waits outside the index."""
        found = self._query("SELECT recording, file FROM shelf WHERE name = ?", name).fetchone()
        return (found[0], found[1]) if found else None

    def list_unlabelled(self) -> Iterator[tuple[str, str | None, int | None, str]]:
        """The name, unit, test and file of each."""
        return self._query(
            "SELECT name, JSON_EXTRACT(recording, '$.unit'), JSON_EXTRACT(recording, '$.test'),"
            " file FROM shelf"
        )

    def rename_recordings(self, names: Mapping[str, str]) -> None:
        """All at once, so that two may swap their names."""
        self._database.connection.create_function("RENAMED", 1, names.get)
        renamed = "recording IS NOT NULL AND RENAMED(recording) IS NOT NULL"
        for row in self._rows(renamed):
            self.update(row.model_copy(update={"recording": names[row.recording or ""]}))
        self._query(f"UPDATE changes SET recording = RENAMED(recording) WHERE {renamed}")
