"""Which test a saved row belongs to. If its cells point to two, it belongs to neither."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from meatnose.dataset.names import spelling_key
from meatnose.dataset.unit_names import is_rounded, matching_units
from meatnose.errors import MeatnoseError
from meatnose.field.changes import NAME, Subject, has_held
from meatnose.field.journal import Journal
from meatnose.field.verdicts import VerdictRow

# Cells that can tell apart two tests with the same number.
_TELLING = ("boot", "uptime_s", "recording", "verdict", "time")
_REMEDY = "Type in the test's own row, and sort only the whole table."


class Identifier:
    def __init__(self, journal: Journal, names: Mapping[str, str]) -> None:
        self._journal, self._names = journal, dict(names)
        self._meant: dict[str, list[str]] = {}

    def find(self, cells: Mapping[str, str]) -> VerdictRow:
        """For a row with no key: one that was added by hand, or an earlier release's."""
        test, unit = cells.get("test", ""), cells.get("unit") or cells.get("unit_name", "")
        if not test.isdecimal() or len(test) > 18:
            raise MeatnoseError(f"{test!r} is not the number of a test.")
        meant = self._units_meant_by(unit)
        rows = [row for row in self._journal.rows(test=int(test)) if row.unit in meant]
        counters = (cells.get("boot"), cells.get("uptime_s"))
        if all(counters) and (len(rows) > 1 or "".join(map(str, counters)).isdecimal()):
            rows = [row for row in rows if (str(row.boot), str(row.uptime_s)) == counters]
        if len(rows) == 1:
            return rows[0]
        if rows:
            raise MeatnoseError(
                f"Several tests have the number {test}. Type in the test's own row."
            )
        raise MeatnoseError(f"No test {test}{f' of unit {unit}' if unit else ''} has been pulled.")

    def check(self, cells: Mapping[str, str], row: VerdictRow, is_copy: bool) -> None:
        """Raise an error if any cell names another test. `is_copy` if two rows have its key."""
        if said := self._contradiction(cells, row, is_copy):
            unit = self._names.get(row.unit, row.unit)
            raise MeatnoseError(
                f"It says {said}, but {'its key is that' if 'key' in cells else 'the rest is'} "
                f"of test {row.test} of unit {unit}. {_REMEDY}"
            )

    def _contradiction(self, cells: Mapping[str, str], row: VerdictRow, is_copy: bool) -> str:
        test, unit, name = (cells.get(heading, "") for heading in ("test", "unit", "unit_name"))
        # A spreadsheet may show 1234 as 1,234 or 1234.00.
        digits = re.sub(r"[.,]0{1,2}$|\D", "", test)
        if test and (not digits or digits.lstrip("0") != str(row.test).lstrip("0")):
            return f"test {test}"
        meant = self._units_meant_by(unit)
        if unit and row.unit not in meant and (meant or not is_rounded(unit)):
            return f"unit {unit}"
        if name and not self._may_be_called(row.unit, name, is_copy):
            return f"unit {name}"
        for heading in _TELLING:
            cell = cells.get(heading)
            if cell and cell != str(getattr(row, heading)):
                namesakes = self._journal.rows(test=row.test)
                if any(cell == str(getattr(other, heading)) for other in namesakes):
                    return f"{heading} {cell}, as another test {row.test} does"
        return ""

    def _may_be_called(self, unit: str, name: str, is_copy: bool) -> bool:
        if meant := self._units_meant_by(name):
            return unit in meant
        if unit not in self._names and not is_copy:
            return True  # The name was given in another copy of the data set.
        written = (self._journal.fact("names") or {}).get(unit, "")
        is_former = has_held(self._journal.history(Subject(unit)), NAME, name)
        return is_former or spelling_key(written) == spelling_key(name)

    def _units_meant_by(self, cell: str) -> list[str]:
        if cell not in self._meant:
            named = matching_units(cell, self._units, self._names)
            self._meant[cell] = named or units_rounded_to(cell, self._units)
        return self._meant[cell]

    @cached_property
    def _units(self) -> list[str]:
        return self._journal.units()


def units_rounded_to(cell: str, units: list[str]) -> list[str]:
    """The identities that a spreadsheet may have taken for a number and shown as this."""
    found = []
    for unit in units:
        with suppress(ValueError):
            shown, digits = float(cell.replace(",", ".")), len(cell.upper().partition("E")[0]) - 2
            precision = min(max(digits, 0), 14)
            if f"{float(unit):.{precision}e}" == f"{shown:.{precision}e}":
                found.append(unit)
    return found
