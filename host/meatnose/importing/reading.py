"""From one table to its recordings, with an account of how it was understood."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from meatnose.dataset.recording import AIR, Floats, Frames
from meatnose.errors import MeatnoseError
from meatnose.importing.account import ColumnUse
from meatnose.importing.clock import read_clock
from meatnose.importing.column import Column
from meatnose.importing.cutting import Stretch, cut
from meatnose.importing.cycles import check_no_cycle
from meatnose.importing.damage import bridge, rows_with_readings, skip_damaged_rows, skip_strays
from meatnose.importing.headings import Role, is_fahrenheit, role_of
from meatnose.importing.options import ImportOptions
from meatnose.importing.roles import assign_roles
from meatnose.importing.table import Table

# Beyond these a reading is a sensor's error code, such as -127 or -999.
_CLIMATE_RANGES = {Role.TEMPERATURE: (-60, 150), Role.HUMIDITY: (0, 110)}


class Reading(NamedTuple):
    channels: dict[str, Column]
    columns: list[ColumnUse]
    timing: str
    labelling: str
    recordings: list[tuple[dict[str, str], Frames]]  # each with its label, specimen, day and unit


def read_recordings(
    table: Table, options: ImportOptions, stated: dict[str, str], folder_label: str | None
) -> Reading:
    """`stated` holds the label, specimen, day and unit that the options give, if any."""
    unlabelled = "label" not in stated and folder_label is None
    assign_roles(table, options, unlabelled and not table.titles)
    skip_damaged_rows(table)
    clock, timing = _clock(table, options)
    clock = None if clock is None else skip_strays(table, clock)
    label_column = table.one(Role.LABEL)
    titled = unlabelled and not label_column and bool(table.titles) and options.breaks != "join"
    stretches = cut(table, clock, options, titled)
    for field, value in stated.items():
        _check_overruling(field, value, stretches)
    if folder_label and label_column and not label_column.name and "label" not in stated:
        word, *others = {each.fields.get("label", folder_label) for each in stretches}
        if not others and word.casefold() != folder_label.casefold():
            raise label_column.doubt(
                f"says {word!r}, but the folder says {folder_label!r}", "label"
            )
    gas = [column.strict_values() for column in table.all(Role.GAS)]
    if options.cycles != "keep" and not table.one(Role.RECORDING):
        check_no_cycle(gas)
    temperature, humidity = (_climate(table, role) for role in _CLIMATE_RANGES)
    channels = _name_channels(table.all(Role.GAS))
    recordings = []
    for rows, time_s, given in stretches:
        readings = np.column_stack([values[rows] for values in gas])
        # The phases count from the first row, so a recording that has them cannot start later.
        kept = rows_with_readings(readings, may_start_late=not options.phases_s)
        if kept != slice(None):
            lost = np.delete(table.lines[rows], kept).tolist()
            table.remarks.add("skipped a first or last row whose readings are missing", *lost)
            rows, time_s = rows[kept], np.round(time_s[kept] - time_s[kept][0], 6)
        lines = table.lines[rows]
        fields = {"label": folder_label or ""} | given | stated
        if not fields["label"]:
            raise MeatnoseError(
                f"the recording from line {lines[0]} has no label. If a column holds it, give "
                "--columns N=label with that column's number. Otherwise give --label, "
                "--name-pattern or --sheet-pattern, or put each label's logs in a sub-folder."
            )
        if fields["label"].casefold() == AIR:
            fields["label"] = AIR
        readings = readings[kept]
        for at in np.flatnonzero(np.isnan(readings).any(axis=0)):
            what = f"channel {list(channels)[at]}"
            readings[:, at] = bridge(readings[:, at], lines, what, table.remarks)
        frames = Frames(time_s, readings, temperature[rows], humidity[rows])
        recordings.append((fields, frames))
    origin = label_column or (folder_label and "the folder") or (titled and "the title row")
    if "label" in stated:
        origin = f"the options, not {origin}" if origin else "the options"
    columns = list(_column_uses(table, channels))
    return Reading(channels, columns, timing, f"from {origin}", recordings)


def _name_channels(gas: list[Column]) -> dict[str, Column]:
    channels: dict[str, Column] = {}
    for place, column in enumerate(gas, start=1):
        name = base = column.name or f"s{place}"
        repeat = 1
        while name.casefold() in map(str.casefold, channels):
            repeat += 1
            name = f"{base}_{repeat}"
        channels[name] = column
    return channels


def _clock(table: Table, options: ImportOptions) -> tuple[Floats | None, str]:
    column = table.one(Role.TIME) or table.stamps
    timing = "from --rate" if options.rate_hz else "from --duration"
    if column is None:
        return None, timing
    try:
        seconds, form = read_clock(column, table.one(Role.DATE), options)
    except MeatnoseError:
        if options.gives_timing:
            return None, f"{timing}, since {column} cannot be read"
        raise
    if options.gives_timing:
        # The column still shows the order of the rows, and where the log was interrupted.
        return None if np.isnan(seconds).any() else seconds, f"{timing}, not {column}"
    return seconds, f"{column}, {form}"


def _check_overruling(field: str, value: str, stretches: list[Stretch]) -> None:
    found = list(dict.fromkeys(each.fields[field] for each in stretches if field in each.fields))
    if len(found) > 1:
        raise MeatnoseError(
            f"the options give the {field} {value!r}, but the table has several ({found[0]!r}, "
            f"{found[1]!r}). Leave the {field} out of the options, so that each recording "
            "keeps its own."
        )


def _climate(table: Table, role: Role) -> Floats:
    if (column := table.one(role)) is None:
        return np.full(len(table.lines), np.nan)
    values, unit, unreadable = column.numbers
    heading = column.heading if role_of(column.heading) is role else ""
    if role is Role.TEMPERATURE and is_fahrenheit(f"{column.name} {heading} {unit}"):
        values = np.round((values - 32) / 1.8, 3)
        table.remarks.add("converted Fahrenheit to Celsius from here on", table.lines[0])
    lowest, highest = _CLIMATE_RANGES[role]
    doubtful = (values < lowest) | (values > highest)
    doubtful[unreadable] = True
    table.remarks.add(f"took an impossible {role} as unknown", *table.lines[doubtful].tolist())
    return np.where(doubtful, np.nan, values)


def _column_uses(table: Table, channels: dict[str, Column]) -> Iterator[ColumnUse]:
    names = iter(channels)
    for column in table.columns:
        if column.role is Role.GAS:
            detail = "" if column.name else "named by its place"
            yield ColumnUse(column.number, next(names), Role.GAS, detail)
        elif column.name or (column.cells != "").any():
            name = column.heading if column.name == "-" else column.name
            is_guess = column.role in _CLIMATE_RANGES and not column.is_named
            yield ColumnUse(
                column.number, name, str(column.role), "by its values" if is_guess else ""
            )
