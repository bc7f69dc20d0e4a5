"""Excel workbooks."""

import itertools
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import as_cell
from meatnose.importing.sheet import Key, Outline, Row, Sheet

_SKIM_CHARACTERS = 1 << 20
# A cell that holds a number, and the content of any cell apart from its formula.
_NUMBER_CELL = r'<c r="{}\d+"(?![^>]* t="(?:s|str|inlineStr|e)")[^>/]*>'
_CELL_CONTENT = r'<c r="{}\d+"[^>/]*>(?:<f[^>]*>(?:[^<]*</f>)?)?(.*?)</c>'


def read_workbook(path: Path) -> Iterator[Sheet]:
    """The visible sheets, with formulas as Excel last computed them."""
    with path.open("rb") as file, warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it drops.
        warnings.filterwarnings("ignore", module="openpyxl")
        # The size that a sheet states is never asked for. A wrong one would cut the sheet, and
        # where there is none openpyxl parses the whole sheet in search of it.
        sizeless = patch.object(ReadOnlyWorksheet, "_get_size", ReadOnlyWorksheet.reset_dimensions)
        with _explaining_damage(), sizeless:
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for worksheet in workbook.worksheets:
            if worksheet.sheet_state == "visible":
                yield Sheet(_rows(worksheet), partial(_skim, worksheet), name=worksheet.title)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever zip, zlib and XML raise.
        raise MeatnoseError(f"it is damaged, locked or not an Excel workbook ({error}).") from None


def _rows(worksheet: Any) -> Iterator[Row]:
    width = 0
    with _explaining_damage():
        for number, row in enumerate(worksheet.iter_rows(), start=1):
            cells = [_text(cell) for cell in row]
            if any(cells):
                # A workbook does not store the empty cells at the end of a row.
                width = max(width, len(cells))
            yield Row(number, cells + [""] * (width - len(cells)))


def _skim(worksheet: Any, outline: Outline) -> Iterator[Key | None]:
    """By searching the sheet's XML, which openpyxl takes a minute to parse at the limit."""
    number = re.compile(_NUMBER_CELL.format(get_column_letter(outline.value_column + 1)))
    keys = [
        re.compile(_CELL_CONTENT.format(get_column_letter(at + 1))) for at in outline.key_columns
    ]
    first = f'r="{outline.first_line}"'
    for row in itertools.dropwhile(lambda row: first not in row, _xml_rows(worksheet)):
        if number.search(row):
            yield tuple([found[1] if (found := key.search(row)) else "" for key in keys])
        elif "</c>" in row:
            yield None


def _xml_rows(worksheet: Any) -> Iterator[str]:
    rest = ""
    with _explaining_damage(), worksheet._get_source() as xml:
        while "</row>" in (text := rest + xml.read(_SKIM_CHARACTERS).decode("latin-1")):
            *rows, rest = text.split("</row>")
            yield from rows


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{as_cell(value.total_seconds())} s"
    if isinstance(value, int | float) and cell.number_format.endswith(("0%", "0 %")):
        return f"{as_cell(round(value * 100, 10))}%"
    return as_cell(value)
