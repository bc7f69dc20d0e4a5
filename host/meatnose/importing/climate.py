"""Telling temperature and humidity from gas channels, where no known name does."""

import re
from collections.abc import Sequence

import numpy as np

from meatnose.dataset.recording import Floats
from meatnose.importing.headings import Role
from meatnose.importing.numbers import NumberReader
from meatnose.importing.shapes import is_stepwise
from meatnose.importing.table import Column

_DEGREES = re.compile(r"\W*(deg ?|o)?[CF]\W*")
# What a room or a sensor chamber reads in °C, °F or %RH.
_LOWEST, _HIGHEST = 10, 100
_WARMEST_C = 50
_WIDEST_SWING_C = 8
_HIGHEST_VOLTS = 5.5


def is_in_degrees(column: Column, numbers: NumberReader) -> bool:
    return bool(_DEGREES.fullmatch(numbers.read(column).unit))


def is_humidity(column: Column, temperature: Column | None, numbers: NumberReader) -> bool:
    """By its unit. A bare percentage that holds still may be a share of pork."""
    values, unit, _ = numbers.read(column)
    is_beside = temperature is not None and abs(column.number - temperature.number) == 1
    return "RH" in unit or ("%" in unit + column.name and is_beside and not is_stepwise(values))


def plain_pair(
    unknown: Sequence[Column], gas: Sequence[Column], numbers: NumberReader
) -> dict[int, Role]:
    """Roles by column number, for two nameless neighbours that can hardly be anything else."""
    pair = _apart_from_gas(unknown, gas, numbers)
    if len(pair) != 2 or pair[0].number + 1 != pair[1].number or pair[0].is_named:
        return {}
    cooler, damper = sorted(pair, key=lambda column: np.median(_known(column, numbers)))
    if _is_room_temperature(cooler, numbers) and np.median(_known(damper, numbers)) > _WARMEST_C:
        return {cooler.number: Role.TEMPERATURE, damper.number: Role.HUMIDITY}
    return {}


def doubtful_column(
    unknown: Sequence[Column], gas: Sequence[Column], numbers: NumberReader
) -> Column | None:
    """A column that could as well be the climate as a gas channel."""
    rooms = [column for column in gas if _is_room_temperature(column, numbers)]
    apart = _apart_from_gas(unknown, gas, numbers)
    # One sign is enough where there is no name. What every column does singles none out.
    signs = {each: (each in apart) + (each in rooms and len(rooms) < len(gas)) for each in gas}
    return next((each for each in gas if signs[each] > each.is_named), None)


def _apart_from_gas(
    unknown: Sequence[Column], gas: Sequence[Column], numbers: NumberReader
) -> list[Column]:
    """No sensor reads 27.4 beside others in whole counts, or 27 beside others in volts."""
    suspects = [each for each in gas if each in unknown and _lies_below(_HIGHEST, each, numbers)]
    others = [_known(column, numbers) for column in gas if column not in suspects]
    have_fractions = any((_known(column, numbers) % 1).any() for column in suspects)
    are_counts = have_fractions and not any((values % 1).any() for values in others)
    are_volts = all((np.abs(values) <= _HIGHEST_VOLTS).all() for values in others)
    return suspects if others and (are_counts or are_volts) else []


def _known(column: Column, numbers: NumberReader) -> Floats:
    values = numbers.read(column).values
    return values[~np.isnan(values)]


def _lies_below(highest: float, column: Column, numbers: NumberReader) -> bool:
    """Not always, since a failed reading gives 0 or an error code."""
    values = _known(column, numbers)
    return int(np.count_nonzero((values >= _LOWEST) & (values <= highest))) > 0.9 * len(values)


def _is_room_temperature(column: Column, numbers: NumberReader) -> bool:
    if not _lies_below(_WARMEST_C, column, numbers):
        return False
    low, high = np.percentile(_known(column, numbers), [10, 90])
    return bool(high - low <= _WIDEST_SWING_C)
