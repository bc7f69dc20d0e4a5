"""One quick pass over a saved table, which keeps the few rows that differ from the journal."""

import json
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from meatnose.errors import MeatnoseError
from meatnose.field.journal import Journal
from meatnose.field.table import HEADINGS, STAMP, own_heading
from meatnose.field.verdicts import ENTERED, OWN
from meatnose.files.spreadsheet import as_saved, read_rows, unprotect

_COMPARED = ("unit", "test", *ENTERED)


@dataclass
class SavedRow:
    number: int  # as a spreadsheet shows it
    logged: dict[str, str]  # the cells that meatnose fills, by heading
    typed: dict[str, str]  # the cells that people fill, by entry

    @property
    def stamp(self) -> tuple[str, int] | None:
        """Its key and its revision."""
        found = STAMP.fullmatch(self.logged.get("key", "").lower())
        return (found[1], int(found[2])) if found else None


@dataclass
class Scan:
    differing: list[SavedRow] = field(default_factory=list)
    labels: list[tuple[int, str]] = field(default_factory=list)  # of every row that has one
    keys: Counter[str] = field(default_factory=Counter)  # how many rows have each
    absent: set[str] = field(default_factory=set)  # the journal's keys that no row has
    own_headings: list[str] = field(default_factory=list)
    # A sum of the rows' stamps. It stays the same while a sheet is open, even if it is sorted.
    signature: int = 0


def scan_table(table: Path, journal: Journal, names: Mapping[str, str]) -> Scan:
    rows = read_rows(table, HEADINGS)
    _, header = next(rows)
    if "key" not in header and "test" not in header:
        raise MeatnoseError(f"{table} has lost its headings 'test' and 'key'.")
    column = {name: at for at, name in enumerate(header) if name in HEADINGS}
    own = {own_heading(name, at): at for at, name in enumerate(header) if name not in HEADINGS}
    compared = [(column[name], at + 2) for at, name in enumerate(_COMPARED) if name in column]
    key_at, label_at, name_at = map(column.get, ("key", "label", "unit_name"))
    unseen = {each[0]: each for each in journal.columns(("key", "own", *_COMPARED))}
    scan = Scan(own_headings=[name for name in own if name in header])
    for number, cells in rows:
        stamp = "" if key_at is None else cells[key_at].strip().lower()
        key = stamp.partition("-")[0]
        scan.signature += zlib.crc32(stamp.encode())
        scan.keys[key] += 1
        if label_at is not None and cells[label_at]:
            scan.labels.append((number, unprotect(cells[label_at])))
        stored = unseen.pop(key, None)
        theirs = {name: as_saved(cells[at]) for name, at in own.items() if cells[at]}
        if (
            stored
            and theirs == (json.loads(stored[1]) if stored[1] else {})
            and (name_at is None or unprotect(cells[name_at]) == names.get(stored[2], ""))
        ):
            for at, position in compared:
                cell, value = cells[at], stored[position]
                if (cell or value is not None) and unprotect(cell) != str(value):
                    break
            else:
                continue
        plain = {name: str(unprotect(cells[at])) for name, at in column.items()}
        typed = {name: plain.pop(name) for name in ENTERED if name in plain}
        typed |= {OWN + name: str(theirs.get(name, "")) for name in own}
        logged = {name: cell.strip() for name, cell in plain.items() if cell.strip()}
        scan.differing.append(SavedRow(number, logged, typed))
    scan.absent = set(unseen)
    return scan
