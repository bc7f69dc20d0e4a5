"""Reading and writing the changes to entries."""

from collections.abc import Iterator
from dataclasses import replace

from meatnose.field.changes import Change, Conflict, Subject, standing
from meatnose.field.journal import schema
from meatnose.field.journal.base import JournalBase
from meatnose.field.journal.schema import CHANGE_COLUMNS, StoredChange

_LAST_NUMBER = (1 << 63) - 1
_SELECT_CHANGES = f"SELECT {', '.join(CHANGE_COLUMNS)} FROM changes"
_OF_A_UNIT = f"{_SELECT_CHANGES} WHERE key IS NULL AND recording IS NULL AND unit = ?"
_OF_A_TEST = (
    f"{_SELECT_CHANGES} WHERE key = ?"
    f" UNION ALL {_SELECT_CHANGES} WHERE key IS NULL AND recording = ?"
)
_INSERT_CHANGE = (
    f"INSERT INTO changes ({', '.join(CHANGE_COLUMNS[1:])}, is_merged)"
    f" VALUES ({', '.join('?' * len(CHANGE_COLUMNS))})"
)


class ChangeQueries(JournalBase):
    def add_change(self, change: Change, is_merged: bool = False) -> Change:
        """Returns it with its number."""
        added = self._query(_INSERT_CHANGE, *schema.store_change(change), is_merged)
        self.mark_unarchived(change.subject)
        return replace(change, number=added.lastrowid or 0)

    def history(self, subject: Subject) -> list[Change]:
        """In the order in which this journal got them."""
        return [schema.parse_change(each) for each in self.stored_history(subject)]

    def stored_history(self, subject: Subject) -> list[StoredChange]:
        """A merge compares and copies most histories without reading them."""
        if not subject.key and not subject.recording:
            return sorted(self._query(_OF_A_UNIT, subject.unit))
        return sorted(self._query(_OF_A_TEST, subject.key, subject.recording))

    def copy_history(self, key: str, history: list[StoredChange]) -> None:
        """Add another journal's changes, as those of our verdict with this key."""
        for _, time, unit, test, _, _, *rest in history:
            self._query(_INSERT_CHANGE, time, unit, test, key, None, *rest, True)

    def undoable(self, first: int = 1, last: int = _LAST_NUMBER) -> list[Change]:
        """The changes with these numbers that have not been undone."""
        return self._changes("can_undo AND number BETWEEN ? AND ?", first, last)

    def latest_undoable(self) -> list[Change]:
        """Of those made in this copy, so that a bare `undo` takes back nobody else's entry."""
        own = "can_undo AND is_merged IS NOT 1"
        return self._changes(f"number = (SELECT MAX(number) FROM changes WHERE {own})")

    def all_changes(self) -> Iterator[Change]:
        return map(schema.parse_change, self._query(_SELECT_CHANGES))

    def changes_from(self, sheet: str) -> list[Change]:
        return self._changes("sheet = ?", sheet)

    def subjects_without_verdicts(self) -> list[Subject]:
        """The recordings and units that have a history."""
        stored = "SELECT DISTINCT unit, test, key, recording FROM changes WHERE key IS NULL"
        return [Subject(*each) for each in self._query(stored)]

    def _changes(self, condition: str, *values: object) -> list[Change]:
        stored = self._query(f"{_SELECT_CHANGES} WHERE {condition} ORDER BY number", *values)
        return [schema.parse_change(each) for each in stored]

    def mark_undone(self, change: Change) -> None:
        self._query("UPDATE changes SET can_undo = 0 WHERE number = ?", change.number)
        self.mark_unarchived(change.subject)

    def mark_disputed(self, change: Change) -> None:
        """`conflicts` looks only at the histories that have such a change."""
        self._query("UPDATE changes SET is_disputed = 1 WHERE number = ?", change.number)

    def conflicts(self) -> list[Conflict]:
        disputed = self._query(
            "SELECT DISTINCT c.unit, c.test, c.key, COALESCE(v.recording, c.recording)"
            " FROM changes AS c LEFT JOIN verdicts AS v ON v.key = c.key"
            " WHERE is_disputed ORDER BY 1, 2, 3, 4"
        )
        subjects = map(Subject._make, disputed.fetchall())
        return [each for of in subjects for each in standing(of, self.history(of)).conflicts]
