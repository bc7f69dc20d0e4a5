"""Gathering a sheet's readings into columns, and accounting for every other row."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import is_value, is_words, tidy
from meatnose.importing.column import Column, settle_decimal
from meatnose.importing.headings import GROUPING_ROLES, Role, role_of
from meatnose.importing.layout import Layout, find_layout, known_names
from meatnose.importing.naming import given_names
from meatnose.importing.options import ImportOptions
from meatnose.importing.sheet import HEAD_ROWS, Remarks, Row, Sheet, is_occasional
from meatnose.importing.sizes import check_channel_count, check_frame_count

_CHUNK_ROWS = 250  # Larger ones keep the garbage collector busy.
_SKIM_AFTER_CHUNKS = 4  # A file is skimmed for its length only if it starts with a long recording.
_OPEN_COLUMNS = 16  # This many unknown columns may prove to be clocks, counters or the climate.
_TEXT = np.dtypes.StringDType()  # takes a fraction of the memory of Python's strings
_RATIO = re.compile(r"\d+:\d+$")
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum(me)?|mean|average|avg|median|min(imum)?|max(imum)?|st\.?d(ev)?|count"
    r"|jumlah|rata-rata|mittelwert):?",
    re.IGNORECASE,
)


@dataclass
class Table:
    remarks: Remarks
    columns: list[Column] = field(default_factory=list)
    stamps: Column | None = None  # the times that a serial terminal added
    titles: dict[int, str] = field(default_factory=dict)  # by line
    repeated_headers: list[int] = field(default_factory=list)
    first_text_line: int | None = None  # of those that were skipped between the readings

    @property
    def lines(self) -> NDArray[np.int64]:
        return self.columns[0].lines

    def all(self, role: Role | None) -> list[Column]:
        return [column for column in self.columns if column.role is role]

    def one(self, role: Role) -> Column | None:
        return next(iter(self.all(role)), None)

    def row_under(self, line: int) -> int:
        return int(np.searchsorted(self.lines, line))

    def skip(self, rows: NDArray[np.bool_], remark: str) -> None:
        if rows.any():
            self.remarks.add(remark, *self.lines[rows].tolist())
            self.columns = [column.without(rows) for column in self.columns]
            self.stamps = self.stamps and self.stamps.without(rows)


def read_table(sheet: Sheet, options: ImportOptions) -> Table | None:
    """None if the sheet holds no table of numbers."""
    head = list(itertools.islice(_without_empty(sheet), HEAD_ROWS))
    layout = find_layout(head, sheet.separator, options.names_every_column)
    if layout is None:
        return None
    header = layout.aligned(layout.header.cells) if layout.header else []
    headings = [tidy(cell) for cell in _padded(header, layout.width)]
    given, units = given_names(headings, layout, options), _padded(layout.units, layout.width)
    names = [name or heading for name, heading in zip(given, headings, strict=True)]
    roles = [role_of(names[at]) for at in layout.value_columns if names[at] != "-"]
    if not options.channels:
        check_channel_count(roles.count(Role.GAS) + max(0, roles.count(None) - _OPEN_COLUMNS))
    table = Table(sheet.remarks, titles={0: layout.title} if layout.title else {})
    for row in head[: layout.start]:
        if row is not layout.header:
            reason = "took as units" if row.cells is layout.units else "skipped above the table"
            table.remarks.add(reason, row.line)
    rows = _readings(itertools.chain(head[layout.start :], sheet.rows), layout, table)
    chunks = iter(lambda: list(itertools.islice(rows, _CHUNK_ROWS)), [])
    if "split" not in (options.breaks, options.cycles):
        chunks = _within_frame_limit(chunks, names, layout, table, sheet)
    numbers, stamps, parts = [], [], []
    for chunk in chunks:
        numbers.append(np.array([row.line for row in chunk]))
        stamps += [row.stamp for row in chunk]
        parts.append(np.array([row.cells for row in chunk], _TEXT))
    if not parts:
        return None
    lines = np.concatenate(numbers)
    table.columns = [
        Column(at + 1, headings[at], cells, lines, units[at], given[at], sheet.separator)
        for at, cells in enumerate(np.concatenate(parts).T)
    ]
    settle_decimal(table.columns, options.decimal)
    if any(stamps):
        table.stamps = Column(0, "terminal's time stamp", np.array(stamps, _TEXT), lines)
    return table


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _without_empty(sheet: Sheet) -> Iterator[Row]:
    for row in sheet.rows:
        if any(row.cells):
            yield row
        else:
            sheet.remarks.add("skipped an empty row", row.line)


def _readings(rows: Iterable[Row], layout: Layout, table: Table) -> Iterator[Row]:
    """The rows that hold readings, each as wide as the table."""
    width, probe = layout.width, layout.value_columns[-1]
    header = layout.header.cells if layout.header else []
    above, count = [""], 0
    torn: list[int] = []
    for row in rows:
        cells = row.cells
        is_whole = len(cells) == width and (cells[probe].isdecimal() or is_value(cells[probe]))
        # Nearly every row passes this test, which is far quicker than those that follow.
        is_usual = is_whole and (cells[0][:1].isdigit() or cells[0] == above[0] != "")
        if is_usual and row.ended and cells != header:
            yield row
            above, count = cells, count + 1
        elif not (first := next(filter(None, cells), "")):
            table.remarks.add("skipped an empty row", row.line)
        # A class could be called "max", but then the row above would hold that word too.
        elif count and first not in above and _SUMMARY.fullmatch(first):
            table.remarks.add("skipped a summary row", row.line)
        elif [*filter(None, cells)] == [*filter(None, header)]:
            table.repeated_headers.append(row.line)
            table.remarks.add("skipped a repeated header", row.line)
        elif not row.ended and len(cells) == len(above) and _cut_short(cells[-1], above[-1]):
            table.remarks.add("skipped a last line that was cut off", row.line)
        elif is_whole or layout.holds_readings(cells):
            yield Row(row.line, _padded(cells, width), row.stamp)
            above, count = cells, count + 1
        elif cells == layout.units:
            table.remarks.add("took as units", row.line)
        elif layout.title and (title := layout.title_in(cells)):
            table.titles[row.line] = title
            table.remarks.add("took as a title", row.line)
        elif len(cells) >= layout.filled_width and known_names(cells) > max(1, len(cells) // 2):
            raise MeatnoseError(
                f"line {row.line} is a second header with other names. "
                "Save each table as a file of its own."
            )
        elif sum(map(is_value, cells)) > sum(map(is_words, cells)) and not _RATIO.match(cells[0]):
            torn.append(row.line)
        else:
            table.remarks.add("skipped text", row.line)
            if re.search(r"\w", "".join(cells)):
                table.first_text_line = table.first_text_line or row.line
    if torn and not is_occasional(len(torn), count + len(torn)):
        raise MeatnoseError(
            f"{len(torn):,} rows, the first on line {torn[0]}, do not have the table's "
            f"{layout.filled_width} cells. That is too many to skip, so mend or delete them."
        )
    table.remarks.add("skipped a row with too few or too many cells", *torn)


def _cut_short(cell: str, above: str) -> bool:
    """Whether a last number has lost digits, as 64 under 641 has, but not 99 under 101."""
    whole = re.match(r"\d+", above)
    return bool(whole and (not cell or (cell.isdecimal() and float(cell) * 5 < float(whole[0]))))


def _within_frame_limit(
    chunks: Iterable[list[Row]], names: list[str], layout: Layout, table: Table, sheet: Sheet
) -> Iterator[list[Row]]:
    """Pass the chunks on, and stop reading as soon as one recording is sure to be too long."""
    worded = set(layout.filled_columns) - set(layout.value_columns)
    grouping = [
        at
        for at, name in enumerate(names)
        if role_of(name) in GROUPING_ROLES or (at in worded and name != "-" and not role_of(name))
    ]
    count, previous = 0, None
    for number, chunk in enumerate(chunks):
        signs = {(at, row.cells[at]) for at in grouping for row in chunk}
        unchanged = len(signs) == len(grouping) and previous == (signs, len(table.titles))
        count, previous = (count + len(chunk) if unchanged else 0), (signs, len(table.titles))
        check_frame_count(count)
        if (
            number == _SKIM_AFTER_CHUNKS
            and count == number * _CHUNK_ROWS
            and sheet.skim
            and not table.titles
        ):
            check_frame_count(sheet.skim(layout.value_columns[-1], dict(signs)))
        yield chunk
