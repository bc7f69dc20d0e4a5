"""verdicts.csv: a view of the journal, in which people can type."""

import re
from collections.abc import Iterable, Mapping, Sequence

from meatnose.field.verdicts import STRUCTURED, VerdictRow
from meatnose.files.spreadsheet import as_saved, csv_line, encode_lines

TABLE_FILE = "verdicts.csv"
# At version 1 the table was the only copy. A release that takes it for that refuses later ones.
# Version 3 put the columns in another order, and numbers a row's revisions in another way.
VERSION = 3
# What a person looks for and types comes first, in the order of the paper form.
_FIRST = (
    *("test", "verdict", "place", "seller", "result", "label", "pork_percent", "specimen", "note"),
    *("time", "unit"),
)
_HIDDEN = (*STRUCTURED, "key", "revision")
_SHOWN = (*_FIRST, *(name for name in VerdictRow.model_fields if name not in (*_FIRST, *_HIDDEN)))
HEADINGS = ("unit_name", *_SHOWN, "version", "key")
# A row's key, and the revision of its entries when the table was written.
STAMP = re.compile(r"(k[0-9a-f]{16})-([0-9]{1,18})")


def table_line(row: VerdictRow) -> str:
    """All but the unit's name. The journal keeps this, so that a long table is quick to write."""
    cells = row.model_dump()
    return csv_line([*(cells[name] for name in _SHOWN), VERSION, f"{row.key}-{row.revision}"])


def encode_table(
    rows: Iterable[tuple[str, str, Mapping[str, str]]],
    names: Mapping[str, str],
    own_headings: Sequence[str],
) -> bytes:
    """Each row is its line, its unit and the user's own cells."""
    beginnings = {unit: csv_line([name, ""]) for unit, name in names.items()}
    no_cells = "," * len(own_headings)
    lines = [csv_line([*HEADINGS, *own_headings])]
    for line, unit, own in rows:
        cells = (as_saved(own.get(heading, "")) for heading in own_headings)
        ending = csv_line(["", *cells]) if own else no_cells
        lines.append(beginnings.get(unit, ",") + line + ending)
    return encode_lines(lines)


def own_heading(heading: str, column: int) -> str:
    return heading or f"column {column + 1}"
