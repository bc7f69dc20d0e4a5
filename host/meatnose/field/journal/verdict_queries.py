"""Reading and writing verdicts."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count
from typing import Any

from meatnose.dataset import Recording
from meatnose.field.changes import Subject
from meatnose.field.journal import schema
from meatnose.field.journal.base import JournalBase
from meatnose.field.journal.schema import FIELDS, VERDICT_COLUMNS, StoredVerdict
from meatnose.field.verdicts import VerdictRow, verdict_key
from meatnose_firmware.screening.verdict import DECIDED

_IN_ORDER = "ORDER BY position, key"
_SELECT_VERDICTS = f"SELECT {', '.join(VERDICT_COLUMNS)} FROM verdicts"
_INSERT_VERDICT = (
    f"INSERT INTO verdicts ({', '.join(VERDICT_COLUMNS)})"
    f" VALUES ({', '.join('?' * len(VERDICT_COLUMNS))})"
)
# Two tests with the same counters are the same test only if these agree too.
_TELLING = ("time", "outcome", "predicted", "model", "temperature", "humidity")


class VerdictQueries(JournalBase):
    def rows(self, **equal: object) -> list[VerdictRow]:
        """The verdicts whose fields have these values, such as `test=142`, in the order pulled."""
        return self._rows(" AND ".join(f"{name} = ?" for name in equal) or "1", *equal.values())

    def row(self, key: str) -> VerdictRow | None:
        stored = self.stored_verdict(key)
        return schema.parse_verdict(stored) if stored else None

    def days(self) -> list[str]:
        """The local days that have tests, as ISO dates and in order."""
        stored = "SELECT DISTINCT SUBSTR(time, 1, 10) FROM verdicts WHERE time NOT NULL ORDER BY 1"
        return [day for (day,) in self._query(stored)]

    def rows_of_day(self, day: str | None) -> list[VerdictRow]:
        """None stands for the tests that have no time."""
        return self._rows("SUBSTR(time, 1, 10) IS ?", day)

    def verdict_of(self, trace: Recording) -> VerdictRow | None:
        return next(iter(self.rows(test=trace.test, recording=trace.name)), None)

    def _rows(self, condition: str, *values: object) -> list[VerdictRow]:
        statement = f"SELECT {', '.join(FIELDS)} FROM verdicts WHERE {condition} {_IN_ORDER}"
        return [
            schema.parse_verdict(dict(zip(FIELDS, stored, strict=True)))
            for stored in self._query(statement, *values)
        ]

    def columns(self, fields: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        """Some fields of every verdict, as they are stored. It is far quicker than `rows`."""
        return self._query(f"SELECT {', '.join(fields)} FROM verdicts {_IN_ORDER}")

    def verdicts_to_count(
        self, key: str | None = None, only_confirmed: bool = False, unit: str | None = None
    ) -> Iterator[tuple[Any, ...]]:
        """What the counts need of each verdict. Controls go with the confirmed tests."""
        confirmed = "COALESCE(label, result, control) IS NOT NULL" if only_confirmed else "1"
        return self._query(
            "SELECT unit, test, COALESCE(time, ''), COALESCE(model, ''), simulated, trial, finds,"
            " place, seller, COALESCE(specimen, key), label, pork_percent, result, control,"
            " outcome, reason, channel, adulterated, predicted, passed FROM verdicts"
            f" WHERE key = COALESCE(?, key) AND unit = COALESCE(?, unit) AND {confirmed}"
            f" {_IN_ORDER}",
            key,
            unit,
        )

    def predicted_sides(self) -> Iterator[tuple[str | None, str, int]]:
        """Each word that a model finds, a label that it has named, and whether it found it."""
        return self._query(
            "SELECT DISTINCT finds, predicted, adulterated FROM verdicts"
            " WHERE adulterated IS NOT NULL AND predicted IS NOT NULL"
        )

    def count_verdicts(self) -> int:
        return int(self._query("SELECT COUNT(*) FROM verdicts").fetchone()[0])

    def units(self) -> list[str]:
        both = "SELECT DISTINCT unit FROM verdicts UNION SELECT unit FROM pulls"
        return [unit for (unit,) in self._query(both)]

    def test_numbers(self, unit: str) -> set[int]:
        return {test for (test,) in self._query("SELECT test FROM verdicts WHERE unit = ?", unit)}

    def models_that_name_classes(self) -> set[str]:
        naming = "SELECT DISTINCT model FROM verdicts WHERE outcome = ? AND adulterated IS NULL"
        return {model for (model,) in self._query(naming, DECIDED)}

    def first_days_of_models(self) -> dict[str, str]:
        """The ISO day of each model's first verdict, or of an earlier pull that found it."""
        pulled = self._query(
            "SELECT JSON_EXTRACT(status, '$.model'), MIN(time) FROM pulls GROUP BY 1"
        ).fetchall()
        tested = self._query("SELECT model, MIN(time) FROM verdicts GROUP BY 1").fetchall()
        days = sorted((time[:10], model) for model, time in pulled + tested if model and time)
        return {model: day for day, model in reversed(days)}

    def label_counts(self) -> Iterator[tuple[str, int | None, int]]:
        """Each label and share of pork, with the number of verdicts that have them."""
        return self._query(
            "SELECT label, pork_percent, COUNT(*) FROM verdicts WHERE label IS NOT NULL"
            " GROUP BY 1, 2"
        )

    def baselines_by_day(self, unit: str, first_day: str) -> Iterator[tuple[str, list[Any]]]:
        """Each day, with the baseline of each of its tests."""
        days = self._query(
            "SELECT SUBSTR(time, 1, 10), GROUP_CONCAT(baseline) FROM verdicts"
            " WHERE unit = ? AND time >= ? AND baseline IS NOT NULL GROUP BY 1 ORDER BY 1",
            unit,
            first_day,
        )
        return ((day, json.loads(f"[{joined}]")) for day, joined in days)

    def shifts_by_day(self, unit: str, first_day: str) -> dict[str, list[int | None]]:
        """Those of each day's last control that passed."""
        controls = self._query(
            "SELECT SUBSTR(time, 1, 10), shifts FROM verdicts"
            " WHERE unit = ? AND time >= ? AND passed AND shifts IS NOT NULL ORDER BY time",
            unit,
            first_day,
        )
        return {day: json.loads(shifts) for day, shifts in controls}

    def lines(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        for line, unit, own in self.columns(("line", "unit", "own")):
            yield line, unit, json.loads(own) if own else {}

    def own_headings(self) -> list[str]:
        """Those of the table as it was last saved, and any other that has a cell."""
        headings = dict.fromkeys(self.fact("own_headings") or ())
        for (own,) in self._query("SELECT DISTINCT own FROM verdicts WHERE own IS NOT NULL"):
            headings |= json.loads(own)
        return list(headings)

    # Writing verdicts

    def add(self, row: VerdictRow, is_restored: bool = False) -> tuple[VerdictRow, bool]:
        """The stored row, and whether it is new. A restored row comes from a table."""
        telling = vars(row) | {"time": row.time and row.time.isoformat(" ")}
        key, stored = self.find_verdict(telling)
        if stored:
            return schema.parse_verdict(stored), False
        row = row.model_copy(update={"key": key})
        last = self._query("SELECT MAX(position) FROM verdicts").fetchone()[0] or 0
        position = schema.position_after(last, row.time if is_restored else datetime.now())
        self.insert(schema.store_verdict(row) | {"position": position, "is_restored": is_restored})
        return row, True

    def update(self, row: VerdictRow) -> None:
        self.overwrite(schema.store_verdict(row))

    def find_verdict(self, wanted: StoredVerdict) -> tuple[str, StoredVerdict | None]:
        """The key that a test has here or would get, and its verdict if it is here.

        An erased unit counts from 1 again, so two tests can have the same counters.
        """
        for attempt in count():
            key = verdict_key(wanted, attempt)
            stored = self.stored_verdict(key)
            if not stored or all(_same(name, wanted[name], stored[name]) for name in _TELLING):
                break
        return key, stored

    # Verdicts as they are stored, which a merge copies without knowing their fields

    def stored_verdicts(self) -> Iterator[StoredVerdict]:
        stored = self._query(f"{_SELECT_VERDICTS} {_IN_ORDER}")
        return (dict(zip(VERDICT_COLUMNS, each, strict=True)) for each in stored)

    def stored_verdict(self, key: str) -> StoredVerdict | None:
        stored = self._query(f"{_SELECT_VERDICTS} WHERE key = ?", key).fetchone()
        return dict(zip(VERDICT_COLUMNS, stored, strict=True)) if stored else None

    def insert(self, verdict: StoredVerdict) -> None:
        self._query(_INSERT_VERDICT, *map(verdict.__getitem__, VERDICT_COLUMNS))
        self._note_change_of(verdict["key"])

    def overwrite(self, verdict: StoredVerdict) -> None:
        """Set these columns of the verdict with this key."""
        columns = {name: value for name, value in verdict.items() if name != "key"}
        statement = f"UPDATE verdicts SET {' = ?, '.join(columns)} = ? WHERE key = ?"
        self._query(statement, *columns.values(), verdict["key"])
        self._note_change_of(verdict["key"])

    def _note_change_of(self, key: str) -> None:
        self._query("UPDATE facts SET value = 'false' WHERE name = 'table_is_current'")
        self.mark_unarchived(Subject(None, key=key))


def _same(field: str, one: Any, other: Any) -> bool:
    if one == other or one is None or other is None:
        return True
    # Two computers may be in different time zones.
    return field == "time" and datetime.fromisoformat(one) == datetime.fromisoformat(other)
