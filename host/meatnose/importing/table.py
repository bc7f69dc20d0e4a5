"""Gathering a sheet's readings into columns, and accounting for every other row."""

import itertools
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import is_value, is_words, tidy
from meatnose.importing.gaps import is_occasional
from meatnose.importing.headings import GROUPING_ROLES, Role, role_of
from meatnose.importing.layout import Layout, find_layout, known_names
from meatnose.importing.options import ImportOptions
from meatnose.importing.sheet import HEAD_ROWS, Key, Outline, Remarks, Row, Sheet, Skimmed
from meatnose.importing.sizes import check_frame_count, check_skimmed

Cells = NDArray[Any]

_CHUNK_ROWS = 2000
_OTHER_COLUMNS = 64  # room beside the gas channels for time, climate, labels and notes
_RATIO = re.compile(r"\d+:\d+$")
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum(me)?|mean|average|avg|median|min(imum)?|max(imum)?|st\.?d(ev)?|count"
    r"|jumlah|rata-rata|mittelwert):?",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Column:
    number: int  # from 1
    name: str
    unit: str
    cells: Cells

    @property
    def is_named(self) -> bool:
        """By more than its place, as pandas numbers columns."""
        return bool(self.name) and not (self.name.isdecimal() and len(self.name) <= 2)

    def __str__(self) -> str:
        return f"column {self.number} ({self.name})" if self.name else f"column {self.number}"


@dataclass
class Table:
    separator: str
    remarks: Remarks
    has_header: bool
    columns: list[Column] = field(default_factory=list)
    lines: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    stamps: Column | None = None  # the times that a serial terminal added
    titles: dict[int, str] = field(default_factory=dict)  # by the first row under each
    repeated_headers: list[int] = field(default_factory=list)  # likewise
    first_text: Row | None = None  # of the lines that were skipped between the readings


def read_table(
    sheet: Sheet, options: ImportOptions, check_channels: Callable[[Table], object]
) -> Table | None:
    """None if the sheet holds no table of numbers.

    `check_channels` sees the start of a long table that may have too many.
    """
    rows = _without_empty(sheet)
    head = list(itertools.islice(rows, HEAD_ROWS))
    layout = find_layout(head, sheet.separator, options.columns is not None)
    if layout is None:
        return None
    if len(layout.value_columns) > limits.DATASET_CHANNELS + _OTHER_COLUMNS and not options.columns:
        raise MeatnoseError(
            f"it has {layout.width:,} columns, and a data set has at most "
            f"{limits.DATASET_CHANNELS} gas channels. Each row must be one frame."
        )
    names = _names(layout, options.columns)
    table = Table(sheet.separator, sheet.remarks, layout.header is not None)
    if layout.title:
        table.titles[0] = layout.title
    for row in head[: layout.start]:
        if row is not layout.header:
            reason = "took as units" if row.cells is layout.units else "skipped above the table"
            table.remarks.add(reason, row.line)
    body = _without_summary(itertools.chain(head[layout.start :], rows), table.remarks)
    chunks = _chunks(_readings(body, layout, table))
    first = next(chunks, [])
    chunks = itertools.chain([first], chunks)
    if len(first) == _CHUNK_ROWS:
        if len(layout.value_columns) > limits.DATASET_CHANNELS:
            check_channels(_filled(table, [first], names, layout))
        _check_size(sheet, layout, first[0].line, names, options)
        if options.breaks != "split":
            chunks = _within_frame_limit(chunks, _key_columns(names, layout), table)
    return _filled(table, chunks, names, layout)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _names(layout: Layout, given: Sequence[str] | None) -> list[str]:
    if given is None:
        names = _padded(layout.aligned(layout.header.cells) if layout.header else [], layout.width)
        return list(map(tidy, names))
    if not max(layout.filled_width, layout.value_columns[-1] + 1) <= len(given) <= layout.width:
        raise MeatnoseError(
            f"--columns has {len(given)} names, but the table has {layout.filled_width} columns. "
            "Name every one, with - for those to drop."
        )
    return [*map(tidy, given), *"-" * (layout.width - len(given))]


def _without_empty(sheet: Sheet) -> Iterator[Row]:
    for row in sheet.rows:
        if any(row.cells):
            yield row
        else:
            sheet.remarks.add("skipped an empty row", row.line)


def _without_summary(rows: Iterable[Row], remarks: Remarks) -> Iterator[Row]:
    above = ""
    for row in rows:
        first = next(filter(None, row.cells))
        # A class could be called "max", but then the first row would say so too.
        if above and first != above and _SUMMARY.fullmatch(first):
            remarks.add("skipped a summary row", row.line)
        else:
            above = first
            yield row


def _readings(rows: Iterable[Row], layout: Layout, table: Table) -> Iterator[Row]:
    header = list(filter(None, layout.header.cells)) if layout.header else None
    probe = layout.value_columns[-1]
    count = 0
    torn: list[int] = []
    for row in rows:
        cells = row.cells
        if list(filter(None, cells)) == header:
            table.repeated_headers.append(count)
            table.remarks.add("skipped a repeated header", row.line)
        elif (len(cells) == layout.width and is_value(cells[probe])) or layout.holds_readings(
            cells
        ):
            count += 1
            yield row
        elif cells == layout.units:
            table.remarks.add("took as units", row.line)
        elif layout.title and (title := layout.title_in(cells)):
            table.titles[count] = title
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
                table.first_text = table.first_text or row
    if torn and not is_occasional(len(torn), count + len(torn)):
        raise MeatnoseError(
            f"{len(torn):,} rows, the first on line {torn[0]}, do not have the table's "
            f"{layout.filled_width} cells. That is too many to skip."
        )
    table.remarks.add("skipped a row with too few or too many cells", *torn)


def _chunks(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while chunk := list(itertools.islice(rows, _CHUNK_ROWS)):
        yield chunk


def _key_columns(names: list[str], layout: Layout) -> list[int]:
    """Those that may turn out to tell one recording from the next."""
    worded = set(layout.filled_columns) - set(layout.value_columns)
    return [
        at
        for at, name in enumerate(names)
        if role_of(name) in GROUPING_ROLES or (at in worded and name != "-" and not role_of(name))
    ]


def _check_size(
    sheet: Sheet, layout: Layout, first_line: int, names: list[str], options: ImportOptions
) -> None:
    key_columns = _key_columns(names, layout)
    value_column = max({*layout.value_columns} - {*key_columns}, default=0)
    skimmed = sheet.skim(Outline(first_line, layout.width, value_column, key_columns))
    roles = [role_of(names[each]) for each in key_columns]
    # Of two columns with one role, either may be the one that counts.
    naming = [
        at for at, role in enumerate(roles) if role in GROUPING_ROLES and roles.count(role) == 1
    ]
    keys: Iterator[Key] = (key for key in skimmed if isinstance(key, tuple))
    if layout.title:
        keys = _under_titles(skimmed, layout)
        naming += [-1] * (options.breaks != "join")
    check_skimmed(keys, naming, Role.RECORDING in roles, options.breaks == "split")


def _under_titles(skimmed: Iterable[Skimmed], layout: Layout) -> Iterator[Key]:
    """Each key ends in the place of the latest row that may be a title, and of the latest title."""
    possible = certain = "first"
    for place, row in enumerate(skimmed):
        if isinstance(row, tuple):
            yield (*row, possible, certain)
        elif row is None:
            possible = str(place)
        elif layout.title_in(row):
            certain = str(place)


def _within_frame_limit(
    chunks: Iterator[list[Row]], grouping: list[int], table: Table
) -> Iterator[list[Row]]:
    """Where the skim could not tell, stop once too many rows have shown no new recording."""
    count, previous = 0, None
    for chunk in chunks:
        signs = {(at, *row.cells[at : at + 1]) for at in grouping for row in chunk}
        unchanged = len(signs) == len(grouping) and previous == (signs, len(table.titles))
        count, previous = (count + len(chunk) if unchanged else 0), (signs, len(table.titles))
        check_frame_count(count)
        yield chunk


def _filled(table: Table, chunks: Iterable[list[Row]], names: list[str], layout: Layout) -> Table:
    """The table with these rows, in arrays that take far less memory than lists do."""
    parts = []
    lines = array("q")
    for chunk in chunks:
        lines.extend(row.line for row in chunk)
        texts = [[*_padded(row.cells, layout.width), row.stamp] for row in chunk]
        parts.append(np.array(texts, dtype=np.dtypes.StringDType()))
    if not lines:
        raise MeatnoseError("it has no rows of readings.")
    *cells, stamps = np.concatenate(parts).T
    units = _padded(layout.units, layout.width)
    return replace(
        table,
        columns=[Column(at + 1, name, units[at], cells[at]) for at, name in enumerate(names)],
        lines=np.array(lines),
        stamps=Column(0, "terminal's time stamp", "", stamps) if (stamps != "").any() else None,
    )
