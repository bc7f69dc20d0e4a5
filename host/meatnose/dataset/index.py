"""index.csv: one row a recording.

People open this file in spreadsheets. So its numbers are whole, which no locale misreads; a
column keeps the order, which sorting would lose; and columns that they add are kept.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, field_serializer

from meatnose.dataset.frame_file import FILE_NAME
from meatnose.dataset.names import unify_labels
from meatnose.dataset.recording import Purpose, Recording
from meatnose.dataset.unit_names import is_rounded, rounded_identity
from meatnose.errors import MeatnoseError
from meatnose.files.spreadsheet import Sheet, YesOrNo, as_saved, parse_row, write_csv

# A recording's field in seconds: its column, and that column's steps in a second.
_DURATIONS = {
    "period_s": ("period_us", 1_000_000),
    "delay_s": ("delay_ms", 1000),
    "sample_s": ("sample_ms", 1000),
    "purge_s": ("purge_ms", 1000),
}


class _Row(BaseModel):
    model_config = ConfigDict(extra="forbid")

    order: PositiveInt
    name: str = Field(min_length=1)
    label: str | None = None
    specimen: str | None = None
    day: str | None = None
    pork_percent: int | None = Field(None, ge=0, le=100)
    frames: PositiveInt
    period_us: PositiveInt
    delay_ms: NonNegativeInt
    sample_ms: NonNegativeInt
    purge_ms: NonNegativeInt
    unit: str | None = None
    test: NonNegativeInt | None = None
    recorded_at: datetime | None = None
    protocol: str | None = None
    purpose: Purpose | None = None
    haar_level: NonNegativeInt
    simulated: YesOrNo
    partial: YesOrNo
    left_out: YesOrNo = False
    note: str | None = None
    source: str | None = None
    file: str = Field(pattern=f"^{FILE_NAME}$")

    @field_serializer("recorded_at")
    def _as_text(self, value: datetime | None) -> str | None:
        return value.isoformat() if value else None


COLUMNS = tuple(_Row.model_fields)


@dataclass(frozen=True)
class Entry:
    order: int
    recording: Recording
    file: str
    user_cells: dict[str, str]


def make_entry(order: int, recording: Recording, file: str, user_cells: dict[str, str]) -> Entry:
    """The entry as it will be read back, so that nothing unreadable is ever written."""
    cells = _cells(Entry(order, recording, file, user_cells))
    return _parse(cells | user_cells, f"Recording {recording.name!r}")


def parse_index(sheet: Sheet, path: Path) -> dict[str, Entry]:
    """The entries by name, in the order in which they were added."""
    for column in _Row.model_fields:
        if column not in sheet.headings:
            raise MeatnoseError(f"{path} has lost its column {column!r}.")
    labels = unify_labels(row["label"] for row in sheet.rows)
    parsed = (
        _parse(row | {"label": labels[row["label"]]}, f"{path}, recording {row['name']!r}")
        for row in sheet.rows
    )
    entries: dict[str, Entry] = {}
    for entry in sorted(parsed, key=lambda entry: entry.order):
        if entries.setdefault(entry.recording.name, entry) is not entry:
            raise MeatnoseError(f"{path} has two recordings called {entry.recording.name!r}.")
    return entries


def write_index(path: Path, entries: Iterable[Entry]) -> None:
    entries = list(entries)
    added = dict.fromkeys(column for entry in entries for column in entry.user_cells)
    header = [*_Row.model_fields, *added]
    rows = (
        _Row(**_cells(entry)).model_dump()
        | {column: as_saved(cell) for column, cell in entry.user_cells.items()}
        for entry in entries
    )
    write_csv(path, header, ([row.get(column) for column in header] for row in rows))


def _cells(entry: Entry) -> dict[str, Any]:
    cells = {field.name: getattr(entry.recording, field.name) for field in fields(Recording)}
    for field, (column, steps) in _DURATIONS.items():
        cells[column] = round(cells.pop(field) * steps)
    return cells | {"order": entry.order, "file": entry.file}


def _parse(cells: Mapping[str, Any], place: str) -> Entry:
    known = {column: cells[column] for column in COLUMNS if cells[column] != ""}
    values = dict(parse_row(_Row, known, place))
    if is_rounded(values["unit"] or ""):
        raise rounded_identity(values["unit"], place)
    for field, (column, steps) in _DURATIONS.items():
        values[field] = values.pop(column) / steps
    if moment := values["recorded_at"]:
        values["recorded_at"] = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    order, file = values.pop("order"), values.pop("file")
    added = {column: cell for column, cell in cells.items() if column not in COLUMNS}
    return Entry(order, Recording(**values), file, added)
