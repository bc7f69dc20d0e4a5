"""What each unit said of itself at each pull."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from meatnose.field.changes import now
from meatnose.field.journal import schema
from meatnose.field.journal.base import JournalBase
from meatnose.field.verdicts import VerdictRow
from meatnose.link.status import Status


class Pull(NamedTuple):
    """As it is stored."""

    time: str
    unit: str
    status: str
    position: int


class PullQueries(JournalBase):
    def add_pull(self, status: Status) -> None:
        last = self._query("SELECT MAX(position) FROM pulls WHERE unit = ?", status.unit).fetchone()
        position = schema.position_after(last[0] or 0, datetime.now())
        self.merge_pull(Pull(now(), status.unit, status.model_dump_json(), position))

    def merge_pull(self, pull: Pull) -> None:
        """Add it, unless it is here already."""
        same = "SELECT 1 FROM pulls WHERE time = ? AND unit = ? AND status = ? AND position = ?"
        if not self._query(same, *pull).fetchone():
            statement = f"INSERT INTO pulls ({', '.join(Pull._fields)}) VALUES (?, ?, ?, ?)"
            self._mark_unarchived(f"pull {self._query(statement, *pull).lastrowid}")

    def pulls(self) -> Iterator[Pull]:
        return map(Pull._make, self._query(f"SELECT {', '.join(Pull._fields)} FROM pulls"))

    def last_pulls(self) -> dict[str, tuple[datetime, Status]]:
        latest = "SELECT MAX(position), unit, time, status FROM pulls GROUP BY unit"
        return {
            unit: (datetime.fromisoformat(time), Status.model_validate_json(status))
            for _, unit, time, status in self._query(latest)
        }

    def statuses_with_sides(self) -> Iterator[Status]:
        """One pull for each model whose labels a unit has listed, oldest first."""
        pulls = self._query(
            "SELECT status, MAX(position) FROM pulls WHERE JSON_EXTRACT(status, '$.sides') != '{}'"
            " GROUP BY JSON_EXTRACT(status, '$.model') ORDER BY 2"
        )
        return (Status.model_validate_json(stored) for stored, _ in pulls)

    def counters_at_pulls(self, unit: str) -> list[tuple[str, int, bool]]:
        """Each pull's time, the unit's last test number, and whether its log was full."""
        return self._query(
            "SELECT time, JSON_EXTRACT(status, '$.test'),"
            " NOT JSON_EXTRACT(status, '$.verdicts_free') FROM pulls"
            " WHERE unit = ? ORDER BY position",
            unit,
        ).fetchall()

    def status_after(self, row: VerdictRow) -> Status | None:
        """What the unit told at the first pull after the test, if it still had that model."""
        pulls = self._query("SELECT status FROM pulls WHERE unit = ? ORDER BY position", row.unit)
        statuses = (Status.model_validate_json(stored) for (stored,) in pulls)
        return next((s for s in statuses if s.test >= row.test and s.model == row.model), None)
