"""journal.sqlite: every pulled verdict, each change to its entries, and each pull's status."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from meatnose.errors import MeatnoseError
from meatnose.field.table import TABLE_FILE, table_line
from meatnose.field.verdicts import Entries, Test, VerdictRow
from meatnose.files.versions import StoredFormat
from meatnose.link.status import Status
from meatnose_firmware.screening.verdict import DECIDED

JOURNAL_FILE = "journal.sqlite"
# An upgrade gets the connection under "database", inside a transaction.
FORMAT = StoredFormat("version")

_WAIT_S = 600
_LAST_NUMBER = (1 << 63) - 1
_FIELDS = tuple(VerdictRow.model_fields)
_AS_JSON = ("baseline", "own")
_SCHEMA = (
    f"CREATE TABLE verdicts (id INTEGER PRIMARY KEY, {', '.join(_FIELDS)}, line)",
    "CREATE UNIQUE INDEX by_key ON verdicts (key)",
    "CREATE INDEX by_test ON verdicts (test)",
    "CREATE INDEX by_unit ON verdicts (unit)",
    "CREATE INDEX by_label ON verdicts (label, pork_percent) WHERE label IS NOT NULL",
    "CREATE TABLE changes"
    " (number INTEGER PRIMARY KEY, time, unit, test, key, recording, old, new, can_undo)",
    "CREATE INDEX changes_by_key ON changes (key)",
    "CREATE TABLE pulls (id INTEGER PRIMARY KEY, time, unit, status)",
    "CREATE TABLE shelf (name PRIMARY KEY, recording, file)",
    "CREATE TABLE facts (name PRIMARY KEY, value)",
)
# Two tests with the same counters are the same test only if these agree too.
_TELLING = ("time", "outcome", "predicted", "model", "temperature", "humidity")


@dataclass(frozen=True)
class Change:
    number: int
    time: str
    unit: str
    test: int
    key: str | None  # of a verdict
    recording: str | None  # or else the name of a recording
    old: Entries
    new: Entries
    can_undo: bool

    @property
    def contradicted(self) -> list[str]:
        """The fields that had another value."""
        return [field for field, value in self.old.items() if value not in (None, self.new[field])]


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def _query(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, values)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, which is committed if the block ends without an error."""
        self._query("BEGIN IMMEDIATE")
        with self._database:
            yield

    def begin_reading(self) -> None:
        """Everything that is read from now on is of one moment."""
        self._query("BEGIN")

    @property
    def version(self) -> int:
        """0 until `create` has been committed."""
        return int(self._query("PRAGMA user_version").fetchone()[0])

    def create(self) -> None:
        for statement in _SCHEMA:
            self._query(statement)
        self._query(f"PRAGMA user_version = {FORMAT.version}")

    def upgrade(self, path: Path) -> None:
        if self.version != FORMAT.version:
            FORMAT.upgrade({FORMAT.key: self.version, "database": self._database}, path)
            self._query(f"PRAGMA user_version = {FORMAT.version}")
            self.set_fact("table_is_current", False)

    def rows(self, **equal: object) -> list[VerdictRow]:
        """The verdicts whose fields have these values, such as `test=142`, in the order pulled."""
        return self._rows(" AND ".join(f"{name} = ?" for name in equal) or "1", *equal.values())

    def columns(self, fields: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        """Some fields of every verdict, as they are stored. It is far quicker than `rows`."""
        return self._query(f"SELECT {', '.join(fields)} FROM verdicts ORDER BY id")

    def verdicts_to_count(
        self, key: str | None = None, only_confirmed: bool = False, unit: str | None = None
    ) -> Iterator[tuple[Any, ...]]:
        """What the counts need of each verdict. Controls go with the confirmed tests."""
        confirmed = "COALESCE(label, result, control) IS NOT NULL" if only_confirmed else "1"
        return self._query(
            "SELECT unit, test, COALESCE(time, ''), COALESCE(model, ''), simulated, trial, finds,"
            " place, seller, COALESCE(specimen, key), label, pork_percent, result, control,"
            " outcome, reason, channel, adulterated, predicted FROM verdicts"
            f" WHERE key = COALESCE(?, key) AND unit = COALESCE(?, unit) AND {confirmed}"
            " ORDER BY id",
            key,
            unit,
        )

    def predicted_sides(self) -> Iterator[tuple[str | None, str, int]]:
        """Each word that a model finds, a label that it has named, and whether it found it."""
        return self._query(
            "SELECT DISTINCT finds, predicted, adulterated FROM verdicts"
            " WHERE adulterated IS NOT NULL AND predicted IS NOT NULL"
        )

    def statuses_with_sides(self) -> Iterator[Status]:
        """One pull for each model whose labels a unit has listed, oldest first."""
        pulls = self._query(
            "SELECT status, MAX(time) FROM pulls WHERE json_extract(status, '$.sides') != '{}'"
            " GROUP BY json_extract(status, '$.model') ORDER BY 2"
        )
        return (Status.model_validate_json(stored) for stored, _ in pulls)

    def models_that_name_classes(self) -> set[str]:
        naming = "SELECT DISTINCT model FROM verdicts WHERE outcome = ? AND adulterated IS NULL"
        return {model for (model,) in self._query(naming, DECIDED)}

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

    def _rows(self, condition: str, *values: object) -> list[VerdictRow]:
        statement = f"SELECT {', '.join(_FIELDS)} FROM verdicts WHERE {condition} ORDER BY id"
        return [_parse(stored) for stored in self._query(statement, *values)]

    def row(self, key: str) -> VerdictRow | None:
        return next(iter(self.rows(key=key)), None)

    def units(self) -> list[str]:
        both = "SELECT DISTINCT unit FROM verdicts UNION SELECT unit FROM pulls"
        return [unit for (unit,) in self._query(both)]

    def add(self, row: VerdictRow) -> tuple[VerdictRow, bool]:
        """The stored row, and whether it is new. An erased unit counts from 1 again."""
        for attempt in count():
            counters = repr((row.unit, row.test, row.boot, row.uptime_s, attempt))
            key = f"k{hashlib.sha256(counters.encode()).hexdigest()[:16]}"
            if not (stored := self.row(key)):
                break
            pairs = ((getattr(row, name), getattr(stored, name)) for name in _TELLING)
            if all(ours == theirs or None in (ours, theirs) for ours, theirs in pairs):
                return stored, False
        row = row.model_copy(update={"key": key})
        self._query(f"INSERT INTO verdicts VALUES (NULL, ?{', ?' * len(_FIELDS)})", *_store(row))
        self.set_fact("table_is_current", False)
        return row, True

    def update(self, row: VerdictRow) -> None:
        columns = ", ".join(f"{name} = ?" for name in (*_FIELDS, "line"))
        self._query(f"UPDATE verdicts SET {columns} WHERE key = ?", *_store(row), row.key)
        self.set_fact("table_is_current", False)

    def add_change(self, test: Test, old: Entries, new: Entries, can_undo: bool) -> Change:
        which = (test.key, None) if isinstance(test, VerdictRow) else (None, test.name)
        values = (_now(), test.unit, test.test, *which, json.dumps(old), json.dumps(new), can_undo)
        added = self._query("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", *values)
        return self._changes("number = ?", added.lastrowid)[0]

    def undoable(self, first: int = 1, last: int = _LAST_NUMBER) -> list[Change]:
        """The changes with these numbers that have not been undone."""
        return self._changes("can_undo AND number BETWEEN ? AND ?", first, last)

    def latest_undoable(self) -> list[Change]:
        return self._changes("number = (SELECT MAX(number) FROM changes WHERE can_undo)")

    def changes_since(self, key: str, number: int) -> list[Change]:
        return self._changes("key = ? AND number > ?", key, number)

    def _changes(self, condition: str, *values: object) -> list[Change]:
        stored = self._query(f"SELECT * FROM changes WHERE {condition} ORDER BY number", *values)
        return [
            Change(number, time, unit, test, key, name, json.loads(old), json.loads(new), bool(can))
            for number, time, unit, test, key, name, old, new, can in stored
        ]

    def mark_undone(self, change: Change) -> None:
        self._query("UPDATE changes SET can_undo = 0 WHERE number = ?", change.number)

    def add_pull(self, status: Status) -> None:
        values = (_now(), status.unit, status.model_dump_json())
        self._query("INSERT INTO pulls VALUES (NULL, ?, ?, ?)", *values)

    def last_pulls(self) -> dict[str, tuple[datetime, Status]]:
        latest = "SELECT MAX(id), unit, time, status FROM pulls GROUP BY unit"
        return {
            unit: (datetime.fromisoformat(time), Status.model_validate_json(status))
            for _, unit, time, status in self._query(latest)
        }

    def status_after(self, row: VerdictRow) -> Status | None:
        """What the unit told at the first pull after the test, if it still had that model."""
        pulls = self._query("SELECT status FROM pulls WHERE unit = ? ORDER BY id", row.unit)
        statuses = (Status.model_validate_json(stored) for (stored,) in pulls)
        return next((s for s in statuses if s.test >= row.test and s.model == row.model), None)

    def add_unlabelled(self, name: str, described: str, file: str) -> None:
        self._query("INSERT INTO shelf VALUES (?, ?, ?)", name, described, file)

    def unlabelled(self, name: str | None) -> tuple[str, str] | None:
        """The description and the file of a trace that waits outside the index."""
        found = self._query("SELECT recording, file FROM shelf WHERE name = ?", name).fetchone()
        return (found[0], found[1]) if found else None

    def lines(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        for line, unit, own in self._query("SELECT line, unit, own FROM verdicts ORDER BY id"):
            yield line, unit, json.loads(own) if own else {}

    def own_headings(self) -> list[str]:
        """Those of the table as it was last saved, and any other that has a cell."""
        headings = dict.fromkeys(self.fact("own_headings") or ())
        for (own,) in self._query("SELECT DISTINCT own FROM verdicts WHERE own IS NOT NULL"):
            headings |= json.loads(own)
        return list(headings)

    def fact(self, name: str) -> Any:
        stored = self._query("SELECT value FROM facts WHERE name = ?", name).fetchone()
        return json.loads(stored[0]) if stored else None

    def set_fact(self, name: str, value: object) -> None:
        self._query("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))


@contextmanager
def open_journal(file: Path | None) -> Iterator[Journal]:
    try:
        database = sqlite3.connect(file or ":memory:", timeout=_WAIT_S, isolation_level=None)
        with closing(database):
            yield Journal(database)
    except sqlite3.OperationalError as error:
        raise MeatnoseError(f"{file}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise MeatnoseError(
            f"{file} is damaged ({error}). Restore it from a copy. Failing that, move it away: "
            f"the next command then starts a new one from {TABLE_FILE}."
        ) from None
    finally:
        if file and file.is_file() and not file.stat().st_size:
            file.unlink()  # A migration has failed, and left all as it was.


def _now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")


def _store(row: VerdictRow) -> list[object]:
    values = vars(row) | {"time": row.time and row.time.isoformat(" ")}
    for name in _AS_JSON:
        values[name] = json.dumps(values[name], separators=(",", ":")) if values[name] else None
    return [*(values[name] for name in _FIELDS), table_line(row)]


def _parse(stored: tuple[Any, ...]) -> VerdictRow:
    values = dict(zip(_FIELDS, stored, strict=True))
    for name in _AS_JSON:
        values[name] = json.loads(values[name] or "{}")
    return VerdictRow.model_validate(values)
