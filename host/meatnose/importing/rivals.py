"""Choosing one column where several could serve the same role."""

import numpy as np

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import date_in, read_quantity
from meatnose.importing.column import Column
from meatnose.importing.headings import Role, words_of
from meatnose.importing.table import Table

_USUAL_CLIMATE = {Role.TEMPERATURE: (5, 50), Role.HUMIDITY: (5, 100)}
_CLIMATE_AGREEMENT = 15  # Two sensors in the same air differ by less, in °C or in %RH.


def choose_among_rivals(table: Table) -> None:
    for role in Role:
        if len(rivals := table.all(role)) < 2 or role in (Role.GAS, Role.INDEX, Role.UNUSED):
            continue
        if role is Role.TIME and rivals[0].name and rivals[0].name == rivals[1].name:
            raise MeatnoseError(
                f"{rivals[1]} begins what looks like a second table beside the first. Import "
                f"one table at a time. --columns {rivals[1].number}-=- keeps only the first."
            )
        kept = next((each for each in rivals if each.given), None) or _best(rivals, role)
        for column in rivals:
            if column is not kept:
                is_date = role is Role.TIME and column.mostly(date_in)
                column.role = Role.DATE if is_date else Role.UNUSED


def _best(rivals: list[Column], role: Role) -> Column:
    if role in (Role.TIME, Role.DATE):
        ticks = {column: _advances(column) for column in rivals}
        # A column that seldom moves holds each recording's start, whatever its name.
        fine = [each for each in rivals if 2 * ticks[each] >= max(ticks.values())]
        return max(fine, key=lambda each: (words_of(each.name) == "time s", ticks[each]))
    named = [each for each in rivals if words_of(each.name) == role]
    if named or role not in _USUAL_CLIMATE:
        return (named or rivals)[0]
    levels = {each: float(np.median(each.known)) for each in rivals if len(each.known)}
    low, high = _USUAL_CLIMATE[role]
    first, *others = (
        [each for each in levels if low <= levels[each] <= high] or levels or rivals[:1]
    )
    for other in others:
        if abs(levels[first] - levels[other]) > _CLIMATE_AGREEMENT:
            raise MeatnoseError(
                f"{first} and {other} could both be the {role}, but they disagree. Say which "
                f"one measures the air, with --columns {first.number}={role} or "
                f"--columns {other.number}={role}."
            )
    return first


def _advances(column: Column) -> int:
    """On how many rows a clock moves on. A duration, which goes up and down, counts for little."""
    if column.mostly(read_quantity):
        return abs(int(np.sign(np.diff(column.known)).sum()))
    return int(np.count_nonzero(column.cells[1:] != column.cells[:-1]))
