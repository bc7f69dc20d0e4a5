"""A column's cells, and the numbers in them, whichever way their locale spells them."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import is_missing, read_quantity
from meatnose.importing.headings import Role, is_placeholder

Cells = NDArray[Any]

_SAMPLE_ROWS = 60
_MEANINGS = {
    "time_s": "the time in seconds",
    "time_ms": "the time in milliseconds",
    "gas": "a gas sensor's reading",
    "label": "the class of the sample",
    "recording": "the number of the recording",
    "temperature": "the air's temperature",
    "humidity": "the air's humidity",
}


class Numbers(NamedTuple):
    values: Floats  # NaN where a cell is not a number
    unit: str
    unreadable: list[int]  # the rows whose cell is neither a number nor empty


@dataclass(eq=False)
class Column:
    number: int  # from 1
    heading: str  # as the file has it
    cells: Cells
    lines: NDArray[np.int64]
    unit: str = ""  # from a row of units
    given: str = ""  # by --columns: a name, or Role.GAS to keep the heading
    separator: str = ""
    decimal: str | None = None
    role: Role | None = None

    @property
    def name(self) -> str:
        return self.given if self.given and self.given is not Role.GAS else self.heading

    @property
    def is_named(self) -> bool:
        return not is_placeholder(self.name)

    def __str__(self) -> str:
        name = self.heading if self.name == "-" else self.name
        return f"column {self.number} ({name})" if name else f"column {self.number}"

    def without(self, rows: NDArray[np.bool_]) -> "Column":
        return replace(self, cells=self.cells[~rows], lines=self.lines[~rows])

    def cell(self, row: int) -> str:
        return f"line {self.lines[row]}, {self} holds {self.cells[row][:40]!r}"

    def doubt(self, symptom: str, *likely: str) -> MeatnoseError:
        """Each piece of advice states when it holds, since the wrong one gives a misread."""
        advice = [
            f"If it is {_MEANINGS[each]}, give --columns {self.number}={each}." for each in likely
        ]
        otherwise = "Otherwise" if likely else "Mend its cells, or"
        last = f"{otherwise} drop it with --columns {self.number}=-."
        return MeatnoseError(" ".join([f"{self} {symptom}.", *advice, last]))

    @cached_property
    def sample(self) -> list[str]:
        """Cells from all along the column, without the missing ones."""
        spaced = self.cells[:: 1 + len(self.cells) // _SAMPLE_ROWS].tolist()
        cells = spaced if all(spaced) else self.cells[self.cells != ""].tolist()
        return [cell for cell in cells[:: 1 + len(cells) // _SAMPLE_ROWS] if not is_missing(cell)]

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(cell)) for cell in self.sample) > len(self.sample)

    @cached_property
    def numbers(self) -> Numbers:
        numbers = None
        if self.decimal == "point" or (np.strings.find(self.cells, ".") < 0).all():
            with suppress(ValueError):
                numbers = Numbers(self.cells.astype(np.float64), self.unit, [])
        numbers = numbers or self._read_by_cell()
        numbers.values[np.isinf(numbers.values)] = np.nan
        return numbers

    @cached_property
    def known(self) -> Floats:
        return self.numbers.values[~np.isnan(self.numbers.values)]

    def strict_values(self) -> Floats:
        if unreadable := self.numbers.unreadable:
            raise MeatnoseError(
                f"{self.cell(unreadable[0])}, which is not a number. Mend or empty the cell, "
                f"or drop the column with --columns {self.number}=-."
            )
        return self.numbers.values

    def _read_by_cell(self) -> Numbers:
        cells: list[str] = self.cells.tolist()
        # 1.234 may mean 1234 in a file with semicolons, or in a column that also holds 987.
        trust_points = self.separator != ";" and not any(
            re.fullmatch(r"[5-9]\d\d", cell) for cell in set(cells)
        )
        values: dict[str, float] = {}
        unit = ""
        for cell in dict.fromkeys(cells):
            if is_missing(cell):
                values[cell] = math.nan
            elif quantity := read_quantity(cell):
                decimal = self.decimal or ("point" if trust_points and "." in cell else None)
                if quantity.ambiguous and decimal is None:
                    raise MeatnoseError(
                        f"{self.cell(cells.index(cell))}, which could be "
                        f"{quantity.with_point:g} or {quantity.with_comma:g}. "
                        "Give --decimal point or --decimal comma."
                    )
                if unit and quantity.unit and quantity.unit != unit:
                    raise MeatnoseError(
                        f"{self.cell(cells.index(cell))}, but the cells above are in {unit}. "
                        "A column needs one unit."
                    )
                unit = unit or quantity.unit
                values[cell] = quantity.value(decimal)
        unreadable = [row for row, cell in enumerate(cells) if cell not in values]
        read = np.array([values.get(cell, math.nan) for cell in cells])
        return Numbers(read, unit or self.unit, unreadable)


def settle_decimal(columns: list[Column], given: str | None) -> None:
    """A cell such as 27,4 shows the file's decimal mark, unless another shows the opposite."""
    cells = {cell for column in columns for cell in column.sample}
    suspects = (cell for cell in cells if "," in cell or cell.count(".") > 1)
    point = any(math.isnan(each.with_comma) for each in filter(None, map(read_quantity, cells)))
    comma = any(math.isnan(each.with_point) for each in filter(None, map(read_quantity, suspects)))
    for column in columns:
        column.decimal = given or (None if point == comma else "point" if point else "comma")
