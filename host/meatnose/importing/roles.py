"""Deciding what each column is: by its name if that says, else by what it holds."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from meatnose import limits
from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing import climate
from meatnose.importing.cells import DATE, TIME, is_words
from meatnose.importing.clock import EPOCH_S
from meatnose.importing.gaps import is_occasional
from meatnose.importing.headings import Role, role_of, words_of
from meatnose.importing.numbers import NumberReader, sample_of
from meatnose.importing.options import ImportOptions
from meatnose.importing.shapes import (
    FEWEST_ROWS,
    is_quiet_sensor,
    is_small,
    is_stepwise,
    only_rises,
    steady_step,
)
from meatnose.importing.table import Column, Table

_LONG_STEP_ROWS = 20
_COUNTER_NAMES = ("no", "nr", "n", "i", "id", "sample", "frame", "count", "number", "reading")


@dataclass
class Roles:
    table: Table
    by_number: dict[int, Role]

    def all(self, role: Role) -> list[Column]:
        return [each for each in self.table.columns if self.by_number[each.number] is role]

    def one(self, role: Role) -> Column | None:
        return next(iter(self.all(role)), None)

    def keep_only(self, role: Role, kept: Column | None) -> None:
        for column in self.all(role):
            if column is not kept:
                self.by_number[column.number] = Role.UNUSED

    @property
    def channels(self) -> list[str]:
        """The gas channels' names, made distinct."""
        names: dict[str, str] = {}
        for place, column in enumerate(self.all(Role.GAS), start=1):
            name = base = column.name or f"s{place}"
            repeat = 1
            while name.casefold() in names:
                repeat += 1
                name = f"{base}_{repeat}"
            names[name.casefold()] = name
        return list(names.values())


def assign_roles(
    table: Table, numbers: NumberReader, options: ImportOptions, needs_label: bool
) -> Roles:
    roles = Roles(table, {})
    texts, unknown = [], []
    for column in table.columns:
        role = _by_name(column, table, numbers)
        if role is None and options.columns is None:
            if not (column.cells != "").any() or _mostly(DATE.fullmatch, column):
                role = Role.UNUSED
            elif _mostly(TIME.fullmatch, column):
                role = Role.TIME
            elif _mostly(is_words, column):
                role = Role.UNUSED
                texts.append(column)
            else:
                unknown.append(column)
        roles.by_number[column.number] = role or Role.GAS
    _vet_unknown_words(roles, texts, needs_label)
    _find_counters(roles, unknown, numbers, options)
    _find_climate(roles, unknown, numbers)
    _vet_unknown_numbers(roles, unknown, numbers)
    _choose_among_rivals(roles)
    count = len(roles.all(Role.GAS))
    if count == 0:
        raise MeatnoseError("no column is a gas channel. Name the columns with --columns.")
    if count > limits.DATASET_CHANNELS:
        raise MeatnoseError(
            f"it has {count} gas channels, and a data set has at most {limits.DATASET_CHANNELS}. "
            "Drop some with --columns."
        )
    return roles


def _mostly(test: Callable[[str], object], column: Column) -> bool:
    sample = sample_of(column)
    return 2 * sum(bool(test(cell)) for cell in sample) > len(sample)


def _by_name(column: Column, table: Table, numbers: NumberReader) -> Role | None:
    words = words_of(column.name)
    if column.name in ("-", "#"):
        return Role.UNUSED if column.name == "-" else Role.INDEX
    if words == "t":
        values = numbers.read(column).values
        ticks = _mostly(TIME.fullmatch, column) or only_rises(values) or steady_step(values)
        return Role.TIME if ticks else Role.TEMPERATURE
    if words == "h" and any(words_of(other.name) == "t" for other in table.columns):
        return Role.HUMIDITY
    role = role_of(column.name)
    if role is Role.TIME and _mostly(DATE.fullmatch, column):
        return Role.UNUSED
    return Role.UNUSED if role not in (None, Role.GAS) and (column.cells == "").all() else role


def _vet_unknown_words(roles: Roles, texts: list[Column], needs_label: bool) -> None:
    """Find the label among the columns of words, and see that ignoring the rest loses nothing."""
    for column in texts:
        cells = column.cells
        if not is_occasional(int((cells == "").sum()), len(cells)):
            continue  # notes
        cells = cells[cells != ""]
        changes = np.count_nonzero(cells[1:] != cells[:-1])
        restless = changes > max(1, len(cells) / 2)
        if restless and not column.name and _mostly(re.compile(r"\d").search, column):
            raise MeatnoseError(
                f"{column} holds cells like {cells[0][:40]!r}, which are not plain numbers. "
                "Mend them, or drop the column with --columns."
            )
        if restless and len(roles.all(Role.GAS)) == 1:
            raise MeatnoseError(
                f"{column} changes from row to row, as if each row were one sensor's. Give each "
                "sensor a column of its own, or drop this one with --columns."
            )
        if roles.one(Role.LABEL) or restless:
            continue
        if len(texts) == 1 and (needs_label or not column.name):
            roles.by_number[column.number] = Role.LABEL
        elif changes and not (roles.one(Role.TIME) or roles.one(Role.RECORDING)):
            raise MeatnoseError(
                f"{column} changes part of the way down, so it may mark several recordings. "
                "With --columns, call it label or recording, or - to drop it."
            )


def _find_counters(
    roles: Roles, unknown: list[Column], numbers: NumberReader, options: ImportOptions
) -> None:
    for column in unknown:
        if role := _as_counter(column, numbers.read(column).values, options):
            roles.by_number[column.number] = role
    timed = roles.one(Role.TIME) or roles.table.stamps or options.gives_timing
    if not timed and (counter := roles.one(Role.INDEX)):
        raise MeatnoseError(
            f"{counter} counts the rows, and no column is known to be the time. If this one is, "
            "call it time_s or time_ms in --columns; if not, give --rate or --duration."
        )


def _find_climate(roles: Roles, unknown: list[Column], numbers: NumberReader) -> None:
    for column in unknown:
        if climate.is_in_degrees(column, numbers):
            roles.by_number[column.number] = Role.TEMPERATURE
    for column in unknown:
        if climate.is_humidity(column, roles.one(Role.TEMPERATURE), numbers):
            roles.by_number[column.number] = Role.HUMIDITY
    if not (roles.one(Role.TEMPERATURE) or roles.one(Role.HUMIDITY)):
        roles.by_number |= climate.plain_pair(unknown, roles.all(Role.GAS), numbers)
    if roles.one(Role.TEMPERATURE) and roles.one(Role.HUMIDITY):
        return
    if doubtful := climate.doubtful_column(unknown, roles.all(Role.GAS), numbers):
        level = np.nanmedian(numbers.read(doubtful).values)
        raise _unclear(
            doubtful, f"stays near {level:.0f} like the climate", "temperature, humidity or label"
        )


def _vet_unknown_numbers(roles: Roles, unknown: list[Column], numbers: NumberReader) -> None:
    """Keep clocks and class numbers from passing as gas channels."""
    columns = roles.all(Role.GAS)
    gas = [numbers.read(column).values for column in columns]
    # What every column does singles none out.
    all_ramp = all(only_rises(values) or steady_step(values) for values in gas)
    all_stepwise = all(map(is_stepwise, gas))
    risers = sum(map(only_rises, gas))
    for column, values in zip(columns, gas, strict=True):
        if column not in unknown:
            continue
        is_first = column is columns[0]
        outermost = not column.name and (is_first or column is columns[-1])
        ramps = steady_step(values) or (only_rises(values) and (is_first or risers == 1))
        if ramps and len(values) >= FEWEST_ROWS and not all_ramp:
            raise _unclear(column, "counts like a clock", "time_s or time_ms")
        # A coarse converter's channel is often stepwise too, so it takes a second sign.
        odd = outermost or (column.is_named and is_stepwise(values, _LONG_STEP_ROWS))
        odd = odd and not all_stepwise and not is_quiet_sensor(values, gas, not column.is_named)
        if is_stepwise(values) and (odd or is_small(values)):
            raise _unclear(column, "holds still like a class number", "label or recording")
        if roles.table.has_header and not column.name:
            raise _unclear(column, "has numbers but no name", "time_s or label")


def _as_counter(column: Column, values: Floats, options: ImportOptions) -> Role | None:
    """The role of a column that is beyond doubt a clock or an index."""
    step, least = steady_step(values), np.fmin.reduce(values)
    if not step:
        return None
    placed = column.number == 1 or (step == 1 and len(values) >= FEWEST_ROWS)
    from_zero = placed and (least == 0 or math.isclose(least, step))
    if least >= EPOCH_S[0] or (from_zero and step < 1):
        return Role.TIME
    words = words_of(column.name).split()
    named_so = bool(words) and all(word in _COUNTER_NAMES for word in words)
    counts_milliseconds = options.rate_hz and abs(step * options.rate_hz - 1000) < 100
    return Role.INDEX if from_zero or named_so or counts_milliseconds else None


def _unclear(column: Column, symptom: str, likely: str) -> MeatnoseError:
    return MeatnoseError(
        f"{column} {symptom}, so it may not be a gas channel. Name every column with --columns: "
        f"call this one {likely} if it is that, - to drop it, or by its sensor."
    )


def _choose_among_rivals(roles: Roles) -> None:
    """One column serves each role: the one of that very name, else the first or the finest."""
    for role in set(Role) - {Role.GAS, Role.INDEX, Role.UNUSED}:
        rivals = roles.all(role)
        if len(rivals) > 1:
            if role is Role.TIME:
                if rivals[0].name and rivals[0].name == rivals[1].name:
                    raise MeatnoseError(
                        f"{rivals[1]} begins what looks like a second table beside the first. "
                        "Import one at a time, dropping the others with - in --columns."
                    )
                rivals.sort(key=lambda each: -len(set(each.cells.tolist())))
            exact = "time s" if role is Role.TIME else role
            roles.keep_only(role, max(rivals, key=lambda each: words_of(each.name) == exact))
