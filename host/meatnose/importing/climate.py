"""Telling the climate from gas channels, where no known name does."""

import re

import numpy as np

from meatnose.importing.column import Column
from meatnose.importing.headings import Role, role_of
from meatnose.importing.shapes import holds_still
from meatnose.importing.table import Table

_DEGREES = re.compile(r"\W*(deg ?|o)?[CF]\W*|Cel")
# The least, the most and the widest swing of what a room or a sensor chamber reads.
_ANY_CLIMATE = (10, 100, 90)
_STEADY_CLIMATE = (10, 100, 12)
_ROOM_C = (10, 50, 8)
_DAMP_RH = (50, 100, 50)
_PRESSURES = ((85, 108, 0.3), (850, 1080, 3), (85_000, 108_000, 300))  # kPa, hPa and Pa
_HIGHEST_VOLTS = 5.5


def find_climate(table: Table) -> None:
    """Give roles to the open columns that are plainly the climate, and stop at a doubtful one."""
    for column in table.all(None):
        if _DEGREES.fullmatch(column.numbers.unit):
            column.role = Role.TEMPERATURE
        elif role_of(column.numbers.unit) is Role.UNUSED:  # a pressure
            column.role = Role.UNUSED
    for column in table.all(None):
        # A bare percentage that holds still may be a share of pork.
        is_share = "%" in column.numbers.unit + column.name and not holds_still(column.known)
        if "RH" in column.numbers.unit or (is_share and _is_beside(column, table)):
            column.role = Role.HUMIDITY
    gas = [column for column in table.columns if column.role in (None, Role.GAS)]
    found = [role for role in (Role.TEMPERATURE, Role.HUMIDITY) if table.one(role)]
    apart = _apart_from_gas(table.all(None), gas)
    if not found and len(apart) == 2 and apart[0].number + 1 == apart[1].number:
        cooler, damper = sorted(apart, key=lambda column: np.median(column.known))
        if not cooler.is_named and _stays_in(_ROOM_C, cooler) and _stays_in(_DAMP_RH, damper):
            cooler.role, damper.role = found = [Role.TEMPERATURE, Role.HUMIDITY]
    for column in table.all(None):
        # A column with an unknown name needs two signs to be doubted. A nameless one needs one.
        signs = (column in apart) + _stands_out(_ROOM_C, column, gas)
        beside = _is_beside(column, table) and _stands_out(_STEADY_CLIMATE, column, gas)
        if len(found) < 2 and (signs > column.is_named or (beside and column.name)):
            raise column.doubt("reads like the climate", "temperature", "humidity", "gas")
        are_counts = not (column.known % 1).any() and (column.known < 1 << 16).all()
        if found and not are_counts and any(_stands_out(each, column, gas) for each in _PRESSURES):
            raise column.doubt("reads like the air pressure", "gas")


def _is_beside(column: Column, table: Table) -> bool:
    climate = table.all(Role.TEMPERATURE) + table.all(Role.HUMIDITY)
    return any(abs(column.number - other.number) == 1 for other in climate)


def _apart_from_gas(unknown: list[Column], gas: list[Column]) -> list[Column]:
    """No sensor reads 27.4 beside others in whole counts, or 27 beside others in volts."""
    suspects = [column for column in unknown if _stays_in(_ANY_CLIMATE, column)]
    others = [column.known for column in gas if suspects and column not in suspects]
    have_fractions = any((column.known % 1).any() for column in suspects)
    are_counts = have_fractions and not any((values % 1).any() for values in others)
    are_volts = all((np.abs(values) <= _HIGHEST_VOLTS).all() for values in others)
    return suspects if others and (are_counts or are_volts) else []


def _stands_out(band: tuple[float, float, float], column: Column, gas: list[Column]) -> bool:
    """Whether it stays in the band, unless all the gas channels do so too."""
    return _stays_in(band, column) and not all(_stays_in(band, each) for each in gas)


def _stays_in(band: tuple[float, float, float], column: Column) -> bool:
    """Nine readings in ten are enough, since a failed one gives 0 or an error code."""
    least, most, swing = band
    values = column.known
    if np.count_nonzero((values >= least) & (values <= most)) <= 0.9 * len(values):
        return False
    return bool(np.ptp(np.percentile(values, [10, 90])) <= swing)
