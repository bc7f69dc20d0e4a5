"""The journal's tables, how a verdict and a change are stored in them, and their upgrades.

A verdict's columns are the fields of `VerdictRow`, so a new field needs no code here.
"""

import json
from collections import defaultdict
from datetime import datetime
from typing import Any

from meatnose.field.changes import Change, Subject, make_change
from meatnose.field.journal.database import Database
from meatnose.field.table import HEADINGS, table_line
from meatnose.field.verdicts import STRUCTURED, VerdictRow
from meatnose.files.versions import Document, StoredFormat

FIELDS = tuple(VerdictRow.model_fields)
# A verdict's fields as SQLite holds them, with three more. The `line` is its row of the table. The
# `position` orders the verdicts: it is about the microsecond of its first pull into any copy. A
# verdict `is_restored` if it came from a table, which a spreadsheet may have changed.
VERDICT_COLUMNS = (*FIELDS, "line", "position", "is_restored")
StoredVerdict = dict[str, Any]
StoredChange = tuple[Any, ...]
CHANGE_COLUMNS = (
    *("number", "time", "unit", "test", "key", "recording", "old", "new", "can_undo"),
    *("identity", "replaces", "sheet"),
)

_IDENTITY, _CAN_UNDO = map(CHANGE_COLUMNS.index, ("identity", "can_undo"))

# The definition of each table's primary key, and its other columns.
_TABLES = {
    "verdicts": ("id INTEGER", VERDICT_COLUMNS),
    "changes": ("number INTEGER", (*CHANGE_COLUMNS[1:], "is_merged", "is_disputed")),
    "pulls": ("id INTEGER", ("time", "unit", "status", "position")),
    "shelf": ("name", ("recording", "file")),  # the traces in unlabelled/
    "facts": ("name", ("value",)),
    "history_files": ("name", ()),  # those whose content is in this journal
    "unarchived": ("item", ()),  # what no file in history/ has yet
}
_INDEXES = (
    "UNIQUE INDEX IF NOT EXISTS by_key ON verdicts (key)",
    "INDEX IF NOT EXISTS by_test ON verdicts (test)",
    "INDEX IF NOT EXISTS by_unit ON verdicts (unit)",
    "INDEX IF NOT EXISTS by_position ON verdicts (position, key)",
    "INDEX IF NOT EXISTS by_label ON verdicts (label, pork_percent) WHERE label IS NOT NULL",
    "INDEX IF NOT EXISTS changes_by_key ON changes (key) WHERE key IS NOT NULL",
    "INDEX IF NOT EXISTS changes_by_recording ON changes (recording, unit) WHERE key IS NULL",
    "INDEX IF NOT EXISTS disputed ON changes (number) WHERE is_disputed",
    "INDEX IF NOT EXISTS pulls_by_unit ON pulls (unit, position)",
)


def _make_mergeable(document: Document) -> Document:
    """Version 2 gave changes their identities, and verdicts and pulls their positions."""
    database: Database = document["database"]
    database.query("DROP INDEX changes_by_key")
    for table in ("verdicts", "pulls"):
        position = 0
        for row_id, time in database.query(f"SELECT id, time FROM {table} ORDER BY id").fetchall():
            position = position_after(position, datetime.fromisoformat(time) if time else None)
            database.query(f"UPDATE {table} SET position = ? WHERE id = ?", position, row_id)
    histories: dict[object, list[Change]] = defaultdict(list)
    stored = database.query("SELECT number, time, key, recording, new FROM changes ORDER BY 1")
    for number, time, key, recording, new in stored.fetchall():
        history = histories[key, recording]
        history.append(make_change(Subject(None), {}, json.loads(new), history, time))
        database.query(
            "UPDATE changes SET identity = ?, replaces = ?, sheet = '' WHERE number = ?",
            *(history[-1].identity, " ".join(history[-1].replaces), number),
        )
    database.query(
        "INSERT INTO unarchived SELECT 'verdict ' || key FROM verdicts"
        " UNION SELECT 'pull ' || id FROM pulls"
        " UNION SELECT 'recording ' || recording FROM changes WHERE key IS NULL"
    )
    return document


# An upgrade gets the `Database` under "database", inside a transaction. Every table and column
# of the current version is there already, and the new ones are empty.
FORMAT = StoredFormat("version", [_make_mergeable])


def version_of(database: Database) -> int:
    """0 for a journal that has not been created yet."""
    return int(database.query("PRAGMA user_version").fetchone()[0])


def is_current(database: Database) -> bool:
    if version_of(database) != FORMAT.version:
        return False
    stored = database.query("SELECT value FROM facts WHERE name = 'layout'").fetchone()
    return bool(stored == (_LAYOUT,))


def upgrade(database: Database) -> None:
    """Create the journal, or bring it to this release's version and fields."""
    if version := version_of(database):
        FORMAT.version_of({FORMAT.key: version}, database.file)
    for table, (key, columns) in _TABLES.items():
        database.query(f"CREATE TABLE IF NOT EXISTS {table} ({key} PRIMARY KEY)")
        present = {each[1] for each in database.query(f"PRAGMA table_info({table})")}
        for column in columns:
            if column not in present:
                database.query(f"ALTER TABLE {table} ADD COLUMN {column}")
    if version:
        FORMAT.upgrade({FORMAT.key: version, "database": database}, database.file)
    add_indexes(database)
    for row_id, *values in database.query(f"SELECT id, {', '.join(FIELDS)} FROM verdicts"):
        line = table_line(parse_verdict(dict(zip(FIELDS, values, strict=True))))
        database.query("UPDATE verdicts SET line = ? WHERE id = ?", line, row_id)
    database.query(
        "REPLACE INTO facts VALUES ('layout', ?), ('table_is_current', 'false')", _LAYOUT
    )
    database.query(f"PRAGMA user_version = {FORMAT.version}")


def add_indexes(database: Database) -> None:
    for index in _INDEXES:
        database.query(f"CREATE {index}")


def position_after(previous: int, moment: datetime | None) -> int:
    """A clock that is wrong changes no order within one journal."""
    seconds = min(moment.timestamp(), datetime.now().timestamp()) if moment else 0
    return max(previous + 1, int(seconds * 1e6))


def store_verdict(row: VerdictRow) -> StoredVerdict:
    """All but its position and whether it was restored."""
    values = vars(row) | {"time": row.time and row.time.isoformat(" "), "line": table_line(row)}
    for name in STRUCTURED:
        values[name] = _as_json(values[name]) if values[name] else None
    return values


def parse_verdict(stored: StoredVerdict) -> VerdictRow:
    """An empty column gives its field's default, as it must for a field that is newer."""
    values = {name: value for name, value in stored.items() if value is not None}
    for name in STRUCTURED:
        if name in values:
            values[name] = json.loads(values[name])
    return VerdictRow.model_validate(values)


def store_change(change: Change) -> list[object]:
    """All of `CHANGE_COLUMNS` but the number."""
    texts = {"old": _as_json(change.old), "new": _as_json(change.new)}
    values = vars(change) | texts | {"replaces": " ".join(change.replaces)}
    return [values[name] for name in CHANGE_COLUMNS[1:]]


def marks_of(history: list[StoredChange]) -> set[tuple[str, bool]]:
    """Each change's identity, and whether it can be undone. The rest is alike in all copies."""
    return {(each[_IDENTITY], each[_CAN_UNDO]) for each in history}


def parse_change(stored: StoredChange) -> Change:
    number, time, unit, test, key, recording, old, new, can_undo, identity, replaces, sheet = stored
    return Change(
        *(number, time, unit, test, key, recording, json.loads(old), json.loads(new)),
        *(bool(can_undo), identity, tuple(replaces.split()), sheet),
    )


_as_json = json.JSONEncoder(separators=(",", ":")).encode
# The stored lines hold only while the fields and the table's headings are these.
_LAYOUT = _as_json([VERDICT_COLUMNS, HEADINGS])
