"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import as_cell
from meatnose.importing.sheet import HEAD_ROWS, Row, Sheet

_SKIM_BYTES = 1 << 22


def read_workbook(path: Path) -> Iterator[Sheet]:
    """The visible sheets, with formulas as Excel last computed them."""
    with path.open("rb") as file, warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it drops.
        warnings.filterwarnings("ignore", module="openpyxl")
        with _explaining_damage():
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for worksheet in workbook.worksheets:
            if worksheet.sheet_state == "visible":
                yield Sheet(_rows(worksheet), name=worksheet.title, skim=partial(_skim, worksheet))


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever zip, zlib and XML raise.
        raise MeatnoseError(f"it is damaged, locked or not an Excel workbook ({error}).") from None


def _rows(worksheet: Any) -> Iterator[Row]:
    width = 0
    worksheet.reset_dimensions()  # Some programs state too small a size, which would cut it.
    with _explaining_damage():
        for number, row in enumerate(worksheet.iter_rows(), start=1):
            cells = [_text(cell) for cell in row]
            if any(cells):
                # A workbook does not store the empty cells at the end of a row.
                width = max(width, len(cells))
            yield Row(number, cells + [""] * (width - len(cells)))


def _skim(worksheet: Any, column: int, marks: dict[int, str]) -> int:
    """Count a column's numbers in the sheet's XML, for as long as the marks stay the same.

    The size that a sheet states is no proof, since it includes rows that are only formatted.
    """

    def cells_in(place: int, rest: str) -> re.Pattern[bytes]:
        return re.compile(rf'<c r="{get_column_letter(place + 1)}\d+"{rest}'.encode())

    numbers = cells_in(column, r'(?: s="\d+")?(?: t="n")?><v>[^<]')
    marked = [(cells_in(place, "(.*?)(?:</c>|/>)"), set[bytes]()) for place in marks]
    count, rest = 0, b""
    with _explaining_damage(), worksheet._get_source() as xml:
        while count <= limits.RECORDING_FRAMES and (block := xml.read(_SKIM_BYTES)):
            text, _, rest = (rest + block).rpartition(b"</row>")
            for cells, seen in marked:
                seen.update(cells.findall(text)[0 if count else HEAD_ROWS :])
            if any(len(seen) != 1 for _, seen in marked):
                break
            count += len(numbers.findall(text))
    return count


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{as_cell(value.total_seconds())} s"
    if isinstance(value, int | float) and cell.number_format.endswith(("0%", "0 %")):
        return f"{as_cell(round(value * 100, 10))}%"
    return as_cell(value)
