"""Takes in what people have typed in verdicts.csv.

Each row's stamp says what its entries were when the table was written. So a cell counts as typed
only if it holds something else, and saving an old copy over the table undoes nothing.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from meatnose.dataset.unit_names import matching_units, unit_names
from meatnose.errors import MeatnoseError
from meatnose.field.entries import JournalEditor, parse_entry
from meatnose.field.journal import Change
from meatnose.field.table import HEADINGS, STAMP, own_heading
from meatnose.field.verdicts import ENTERED, OWN, Entries, VerdictRow
from meatnose.files.spreadsheet import as_saved, read_rows, unprotect

_NAMING = ("key", "unit", "unit_name", "test", "boot", "uptime_s", "version")


@dataclass
class Intake:
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what was typed and not taken in
    missing: int = 0  # verdicts that the table had lost
    outdated: int = 0  # cells that were empty or old, where the journal knows better


def take_in(editor: JournalEditor, table: Path) -> Intake:
    reader = _Reader(editor, table)
    try:
        # Nothing is entered from a table that turns out to be damaged further down.
        typed_rows = reader.rows_that_differ()
    except MeatnoseError as error:
        return Intake(problems=[str(error)])
    for number, naming, typed in typed_rows:
        try:
            reader.take(naming, typed, number)
        except MeatnoseError as error:
            reader.intake.problems.append(f"Row {number}: {error}")
    reader.intake.missing = len(reader.unseen)
    return reader.intake


class _Reader:
    def __init__(self, editor: JournalEditor, table: Path) -> None:
        self._editor, self._journal, self._table = editor, editor.journal, table
        self.intake = Intake()
        stored = self._journal.columns(("key", "own", *ENTERED))
        self.unseen: dict[str, tuple[Any, ...]] = {each[0]: each for each in stored}

    def rows_that_differ(self) -> list[tuple[int, dict[str, str], dict[str, str]]]:
        """Their numbers, the cells that name their test, and those that people fill."""
        rows = read_rows(self._table, HEADINGS)
        _, header = next(rows)
        if "key" not in header and "test" not in header:
            raise MeatnoseError(f"{self._table} has lost its headings 'test' and 'key'.")
        naming = {name: header.index(name) for name in _NAMING if name in header}
        ours = {name: header.index(name) for name in ENTERED if name in header}
        own = {own_heading(name, at): at for at, name in enumerate(header) if name not in HEADINGS}
        compared = [(ours[name], at + 2) for at, name in enumerate(ENTERED) if name in ours]
        key_at, differing = naming.get("key"), []
        for number, cells in rows:
            key = "" if key_at is None else cells[key_at].partition("-")[0]
            stored = self.unseen.pop(key, None)
            theirs = {name: as_saved(cells[at]) for name, at in own.items() if cells[at]}
            if stored and theirs == (json.loads(stored[1]) if stored[1] else {}):
                for at, position in compared:
                    cell, value = cells[at], stored[position]
                    if (cell or value is not None) and unprotect(cell) != str(value):
                        break
                else:
                    continue
            typed: dict[str, str] = {name: str(unprotect(cells[at])) for name, at in ours.items()}
            typed |= {OWN + name: str(theirs.get(name, "")) for name in own}
            named = {name: unprotect(cells[at]).strip() for name, at in naming.items()}
            differing.append((number, named, typed))
        self._journal.set_fact("own_headings", [name for name in own if name in header])
        return differing

    def take(self, naming: Mapping[str, str], typed: Mapping[str, str], number: int) -> None:
        stamp = STAMP.fullmatch(naming.get("key", "").lower())
        row = self._journal.row(stamp[1]) if stamp else None
        revision = int(stamp[2]) if stamp and row else None
        if not row:
            row = self._find(naming)
        self.unseen.pop(row.key, None)
        if not (entries := self._new_entries(row, revision, typed, number)):
            return
        if naming.get("test", "").isdecimal() and naming["test"].lstrip("0") != str(row.test):
            raise MeatnoseError(
                f"It says test {naming['test']}, but its key is that of test {row.test}."
            )
        if change := self._editor.enter(row, entries):
            self.intake.changes.append(change)

    def _new_entries(
        self, row: VerdictRow, revision: int | None, typed: Mapping[str, str], number: int
    ) -> Entries:
        now = row.entries()
        since = []
        if row.revision > (revision or 0):
            since = self._journal.changes_since(row.key, revision or 0)
        entries = {}
        for name, cell in typed.items():
            held = [now.get(name), *(each.old[name] for each in since if name in each.old)]
            if _alike(cell, held[0]) or _alike(cell, now.get(f"{OWN}own {name}") or held[0]):
                continue
            try:
                value = parse_entry(name, cell)
            except MeatnoseError as error:
                self.intake.problems.append(f"Row {number}: {error}")
                continue
            # An emptied cell is more often a slip than a wish, except in the user's own columns.
            may_clear = name.startswith(OWN) and revision is not None
            if any(_alike(value, each) for each in held) or (value is None and not may_clear):
                self.intake.outdated += not _alike(value, held[0])
            else:
                entries[name] = value
        return entries

    def _find(self, naming: Mapping[str, str]) -> VerdictRow:
        """For a row with no key: one that was added by hand, or an earlier release's."""
        test, unit = naming.get("test", ""), naming.get("unit") or naming.get("unit_name", "")
        if not test.isdecimal() or len(test) > 18:
            raise MeatnoseError(f"{test!r} is not the number of a test.")
        rows = self._journal.rows(test=int(test))
        meant = matching_units(unit, self._units, self._names) or units_rounded_to(
            unit, self._units
        )
        rows = [row for row in rows if row.unit in meant]
        counters = (naming.get("boot"), naming.get("uptime_s"))
        if all(counters) and (len(rows) > 1 or "".join(map(str, counters)).isdecimal()):
            rows = [row for row in rows if (str(row.boot), str(row.uptime_s)) == counters]
        if len(rows) == 1:
            return rows[0]
        if rows:
            raise MeatnoseError(
                f"Several tests have the number {test}. Type in the test's own row."
            )
        raise MeatnoseError(f"No test {test}{f' of unit {unit}' * bool(unit)} has been pulled.")

    @cached_property
    def _units(self) -> list[str]:
        return self._journal.units()

    @cached_property
    def _names(self) -> dict[str, str]:
        return unit_names(self._editor.path)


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


def _alike(one: object, other: object) -> bool:
    """Spreadsheets change line ends and outer spaces."""
    return _words(one) == _words(other)


def _words(value: object) -> list[str]:
    return [] if value is None else str(value).split()
