"""Finding the table among a sheet's first rows: its width, its header and its title."""

import re
from dataclasses import dataclass, field
from itertools import islice, pairwise

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import is_value, is_words, tidy
from meatnose.importing.headings import Role, role_of
from meatnose.importing.sheet import Row

_SAMPLE_ROWS = 40
# Opening a port lets a few old lines through before the board restarts and prints its header.
_STALE_ROWS = 5
_TITLE = re.compile(r"(?=.*([^\W\d]|%))\w[\w%+.-]*(?<!\.)( [\w%+()-]+){0,2}")
# A title has up to three words, not counting its shares: "Sapi 75% + Babi 25%".
_SHARE = re.compile(r" ?(?:[+/:] )?(?<![\w.])\d+(?:\.\d+)? ?%(?: [+/:])?")
_FIGARO_MODEL = re.compile(r"2[46]\d\d|8\d\d")
_STATED_LABEL = re.compile(r"(?:label|class|kelas)\s*[:= ]\s*(.+)", re.IGNORECASE)


@dataclass
class Layout:
    width: int
    filled_columns: list[int]  # those that most rows fill
    value_columns: list[int]  # those that hold numbers or times
    spaced: bool
    start: int = 0  # the position of the first row of readings
    header: Row | None = None
    units: list[str] = field(default_factory=list)
    title: str | None = None

    @property
    def filled_width(self) -> int:
        return self.filled_columns[-1] + 1

    def aligned(self, cells: list[str]) -> list[str]:
        """Put each heading over its column, in a table that extra tabs have lined up."""
        names = [cell for cell in cells if cell]
        if len(cells) == self.width or len(names) != len(self.filled_columns):
            return cells
        places = dict(zip(self.filled_columns, names, strict=True))
        return [places.get(column, "") for column in range(self.width)]

    def fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.filled_width and not any(map(is_value, cells[self.width :]))

    def holds_readings(self, cells: list[str]) -> bool:
        if not self.fits(cells):
            return False
        held = [cells[column] for column in self.value_columns if column < len(cells)]
        lead = sum(map(is_value, held)) - sum(map(is_words, held))
        return lead > 0 or (lead == 0 and any(held) and not is_words(held[0]) and not _rule(held))

    def title_in(self, cells: list[str]) -> str | None:
        """The class that a row names, if that is all it does."""
        filled = [cell for cell in cells if cell]
        text = " ".join(filled).strip("-=*_ ")
        if stated := _STATED_LABEL.fullmatch(text):
            return tidy(stated[1]) if len(filled) <= 2 or self.spaced else None
        is_short = _TITLE.fullmatch(text) or _TITLE.fullmatch(_SHARE.sub("", text).strip())
        return tidy(text) if (len(filled) == 1 or self.spaced) and is_short else None


def known_names(cells: list[str]) -> int:
    return sum(role_of(cell) is not None for cell in cells if is_words(cell))


def row_weight(cells: list[str], spaced: bool) -> float:
    """A row's vote on the table's form. Values count, so that many short settings cannot win."""
    values = sum(map(is_value, cells))
    # Any message can be cut at spaces, so there a row that is mostly words hardly counts.
    return values / 1000 if spaced and values <= sum(map(is_words, cells)) else values


def find_layout(head: list[Row], separator: str, columns_given: bool) -> Layout | None:
    """None if there is no table of numbers."""
    layout = _measure(head, separator == " ")
    if layout is None:
        return None
    places = (place for place, row in enumerate(head) if layout.holds_readings(row.cells))
    readings = list(islice(places, _STALE_ROWS + 2))
    if len(readings) < 2:
        return None
    layout.start = readings[0]
    header = _best_header(layout, head[: layout.start])
    if header is None:
        worded = (row for row in head[layout.start :] if not is_value(row.cells[-1]))
        later = [row for row in worded if known_names(row.cells) > 1 and layout.fits(row.cells)]
        header = _best_header(layout, later)
        after = [place for place in readings if header and head[place].line > header.line]
        if after and len(readings) - len(after) <= _STALE_ROWS:
            layout.start = after[0]
    if header is None and _is_numbered_header(layout, *(head[at].cells for at in readings[:2])):
        header, layout.start = head[readings[0]], readings[1]
    above = head[: layout.start]
    header = header or _inline_header(layout, *(head[at] for at in readings[:2]))
    if header is None and not columns_given:
        _refuse_misfit_header(layout, above)
    if header in above[:-1] and _could_head(layout, under := above[above.index(header) + 1]):
        layout.units = under.cells
        above.remove(under)
    layout.header = header
    layout.title = _title(layout, [row for row in above if row is not header])
    return layout


def _rule(cells: list[str]) -> bool:
    """A line drawn across the table."""
    return not re.search(r"\w", "".join(cells))


def _measure(head: list[Row], spaced: bool) -> Layout | None:
    by_width: dict[int, list[list[str]]] = {}
    for row in head:
        if any(map(is_value, row.cells)):
            by_width.setdefault(len(row.cells), []).append(row.cells)
    if not by_width:
        return None

    def merit(rows: list[list[str]]) -> tuple[bool, float]:
        """A run of rows with no words is the table, however many messages there are."""
        cells = rows[len(rows) // 2]
        is_bare = len(rows) > _STALE_ROWS and len(cells) > 1 and not any(map(is_words, cells))
        return is_bare, len(rows) * row_weight(cells, spaced)

    rows = max(by_width.values(), key=merit)
    whole = list(zip(*rows, strict=True))
    columns = [cells[-_SAMPLE_ROWS:] for cells in whole]
    value_columns = [
        place
        for place, cells in enumerate(columns)
        if sum(map(is_value, cells)) >= max(1, sum(map(is_words, cells)))
        # Labels may be numbers at one point and words at another: beef, 25, 50.
        and not any(map(is_words, {a for a, b in pairwise(whole[place]) if a == b}))
    ]
    filled = [at for at, cells in enumerate(columns) if 2 * sum(map(bool, cells)) > len(cells)]
    return Layout(len(columns), filled, value_columns, spaced) if value_columns and filled else None


def _could_head(layout: Layout, row: Row) -> bool:
    cells = layout.aligned(row.cells)
    if len(cells) <= layout.value_columns[-1] or _rule(cells):
        return False
    beyond = cells[layout.width : layout.width + 1]
    if any(cell and role_of(cell) is not Role.UNUSED for cell in beyond):
        return False
    held = [cells[column] for column in layout.value_columns]
    return 2 * sum(map(is_words, held)) + bool(known_names(cells)) > len(held)


def _best_header(layout: Layout, rows: list[Row]) -> Row | None:
    """Of several rows of words, the header has most names that are known, or that differ."""
    candidates = [row for row in reversed(rows) if _could_head(layout, row)]
    return max(
        candidates, key=lambda row: (known_names(row.cells), len({*row.cells} - {""})), default=None
    )


def _is_numbered_header(layout: Layout, first: list[str], second: list[str]) -> bool:
    """Whether a first row names its channels by number: "time,2600,2602", or pandas' "0,1,2"."""
    held = [first[column] for column in layout.value_columns if column < len(first)]
    if any(cell.replace("_", "").isalpha() or role_of(cell) for cell in held if is_words(cell)):
        return True
    numbers = [cell for cell in first if cell.isdecimal()]
    if len(numbers) > 1 and all(map(_FIGARO_MODEL.fullmatch, held)):
        return not any(map(_FIGARO_MODEL.fullmatch, second))
    counts = any(numbers == [str(start + n) for n in range(len(numbers))] for start in (0, 1))
    alike = all(cell.isdecimal() and len(cell) < 3 for cell in second if is_value(cell))
    return counts and len(numbers) == sum(map(is_value, first)) > 1 and not alike


def _inline_header(layout: Layout, first: Row, second: Row) -> Row | None:
    """The names in rows such as "MQ2,411,MQ4,288", moved over their values."""
    names = ["-"] * layout.width
    if min(len(first.cells), len(second.cells)) < layout.width:
        return None
    for column in layout.value_columns:
        name = first.cells[column - 1]
        if column == 0 or not is_words(name) or name != second.cells[column - 1]:
            return None
        names[column] = name.rstrip(":=")
    return Row(first.line, names) if len(layout.value_columns) > 1 else None


def _refuse_misfit_header(layout: Layout, above: list[Row]) -> None:
    for row in reversed(above):
        names = sum(map(bool, row.cells))
        wordy = row is above[-1] and not layout.spaced and sum(map(is_words, row.cells)) > 2
        if wordy or known_names(row.cells) > 1:
            raise MeatnoseError(
                f"line {row.line} looks like a header of {names} names, but the rows under it "
                f"have {layout.width} cells. If commas are both its separator and its decimal "
                "mark, save the file again with semicolons. If not, name every column with "
                "--columns."
            )


def _title(layout: Layout, rows: list[Row]) -> str | None:
    """The class named above the table: in so many words, or by a title that stands alone."""
    texts = [row.cells for row in rows if not _rule(row.cells)]
    stated = [cells for cells in texts if _STATED_LABEL.match(" ".join(cells))]
    candidates = stated or texts
    return layout.title_in(candidates[0]) if len(candidates) == 1 else None
