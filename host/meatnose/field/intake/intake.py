"""Takes in what people have typed in verdicts.csv.

Each row's stamp says what its entries were when the table was written. So a cell counts as typed
only if it holds something else, and saving an old copy over the table undoes nothing.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from meatnose.dataset.unit_names import unit_names
from meatnose.errors import MeatnoseError
from meatnose.field.changes import SHARE, Change, Subject, as_time, changes_since, show_field
from meatnose.field.entries import JournalEditor, SavedTable
from meatnose.field.intake.autofill import filled_labels, series_in
from meatnose.field.intake.identity import Identifier
from meatnose.field.intake.outcome import Intake
from meatnose.field.intake.restoring import verdict_with_key
from meatnose.field.intake.scan import SavedRow, Scan, scan_table
from meatnose.field.table import TABLE_FILE
from meatnose.field.typed_text import parse_entry
from meatnose.field.verdicts import OWN, Entries, VerdictRow

_SHORTEST_DOUBTFUL_SERIES = 3  # of places or sellers, which may really be numbered in a row


@dataclass
class _Typing:
    """What one saved row says of its test that the journal does not."""

    saved: SavedRow
    row: VerdictRow
    new: Entries = field(default_factory=dict)
    # Values that the test has had before. They may be typed again, or be left over in an old copy.
    earlier: Entries = field(default_factory=dict)


def take_in(editor: JournalEditor, table: Path) -> Intake:
    names, saved_at = unit_names(editor.path) | editor.names, table.stat().st_mtime
    try:
        # Nothing is entered from a table that turns out to be damaged further down.
        scan = scan_table(table, editor.journal, names)
    except MeatnoseError as error:
        return Intake(problems=[str(error)])
    if table == editor.path / TABLE_FILE:
        editor.journal.set_fact("own_headings", scan.own_headings)
    return _Reader(editor, scan, names, saved_at).read()


class _Reader:
    def __init__(
        self, editor: JournalEditor, scan: Scan, names: dict[str, str], saved_at: float
    ) -> None:
        self._editor, self._journal, self._scan, self._names = editor, editor.journal, scan, names
        self._saved_at = saved_at
        self._sheet = SavedTable(f"{scan.signature:x}", as_time(datetime.fromtimestamp(saved_at)))
        self._identifier = Identifier(self._journal, names)
        self._intake = Intake()
        self._problems: list[tuple[int, str]] = []

    def read(self) -> Intake:
        rows = [saved for saved in self._scan.differing if self._restore(saved)]
        typings = [typing for saved in rows if (typing := self._compare(saved))]
        self._take_retyped(typings)
        self._refuse_rival_rows(typings)
        self._refuse_autofill(typings)
        for typing in typings:
            self._enter(typing)
        self._intake.problems = [f"Row {at}: {text}" for at, text in sorted(self._problems)]
        self._intake.missing = len(self._scan.absent)
        return self._intake

    def _restore(self, saved: SavedRow) -> bool:
        """Add the row's verdict if the journal lacks it. False if that fails."""
        if not saved.stamp or self._journal.stored_verdict(saved.stamp[0]):
            return True
        trace = self._editor.index.find(saved.logged.get("recording"))
        try:
            row = verdict_with_key(saved.stamp[0], saved.logged, trace, self._units)
        except MeatnoseError as error:
            self._problems.append((saved.number, str(error)))
            return False
        row, is_new = self._journal.add(row, is_restored=True)
        saved.logged["key"] = f"{row.key}-{saved.stamp[1]}"
        self._intake.restored += is_new
        return True

    def _compare(self, saved: SavedRow) -> _Typing | None:
        stamp = saved.stamp
        try:
            row = (stamp and self._journal.row(stamp[0])) or self._identifier.find(saved.logged)
            self._scan.absent.discard(row.key)
            self._identifier.check(saved.logged, row, is_copy=self._scan.keys[row.key] > 1)
        except MeatnoseError as error:
            if self._may_hold_typing(saved):
                self._problems.append((saved.number, str(error)))
            return None
        return self._differences(saved, row, stamp[1] if stamp else None)

    def _may_hold_typing(self, saved: SavedRow) -> bool:
        """A sort that leaves out the key loses nothing in the rows where nobody has typed."""
        filled = {name: cell for name, cell in saved.typed.items() if cell.strip()}
        if saved.stamp:
            with suppress(MeatnoseError):
                row = self._identifier.find(saved.logged)
                self._identifier.check(saved.logged, row, is_copy=False)
                return any(not _alike(filled[name], row.entries().get(name)) for name in filled)
        return bool(filled) or not saved.stamp

    def _differences(self, saved: SavedRow, row: VerdictRow, revision: int | None) -> _Typing:
        typing, now = _Typing(saved, row), row.entries()
        since: list[Change] = []
        if revision != row.revision:
            since += changes_since(self._journal.history(Subject.of(row)), revision)
        for name, cell in saved.typed.items():
            held = now.get(name)
            if _alike(cell, held) or _alike(cell, now.get(f"{OWN}own {name}") or held):
                continue
            try:
                value = parse_entry(name, cell)
            except MeatnoseError as error:
                self._problems.append((saved.number, str(error)))
                continue
            # An emptied cell is more often a slip than a wish, except in the user's own columns.
            may_clear = name.startswith(OWN) and revision is not None
            is_earlier = any(name in each.old and _alike(value, each.old[name]) for each in since)
            if _alike(value, held):
                continue
            if value is None and (is_earlier or not may_clear):
                self._intake.outdated += 1
            else:
                (typing.earlier if is_earlier else typing.new)[name] = value
        return typing

    def _take_retyped(self, typings: list[_Typing]) -> None:
        """In a sheet left open, a person may change a cell and then change it back.

        A second copy of that sheet, or an older file, shows the earlier value too. The sheet that
        is still open is known by holding all else that was typed in it.
        """
        taken: dict[tuple[str, str], list[Change]] = defaultdict(list)
        if any(typing.earlier for typing in typings):
            for change in self._journal.changes_from(self._sheet.signature):
                for name in change.new.keys() - {"pork_percent"}:
                    taken[change.key or "", name].append(change)
        by_key = {typing.row.key: typing for typing in typings}
        went_back = [
            (key, name)
            for (key, name), changes in taken.items()
            if key in by_key
            and by_key[key].earlier.get(name) is not None
            and not _alike(by_key[key].earlier[name], changes[-1].new[name])
        ]
        others = [(cell, changes[-1]) for cell, changes in taken.items() if cell not in went_back]
        shown = [
            key not in by_key or bool(by_key[key].saved.typed.get(name, "").strip())
            for (key, name), change in others
            if change.new[name] is not None
        ]
        is_only_difference = len(went_back) == 1 and not any(each.new for each in typings)
        for key, name in went_back:
            typing, changes = by_key[key], taken[key, name]
            was_typed = not _alike(typing.earlier[name], changes[0].old[name])
            is_same_sheet = all(shown) and (shown or was_typed or is_only_difference)
            if is_same_sheet and self._saved_at >= changes[-1].timestamp:
                for each in SHARE if name == "label" else (name,):
                    if each in typing.earlier:
                        typing.new[each] = typing.earlier.pop(each)

    def _refuse_rival_rows(self, typings: list[_Typing]) -> None:
        """Two rows of one test with different entries: one of them was meant for another test."""
        by_key = defaultdict(list)
        for typing in typings:
            by_key[typing.row.key].append(typing)
        for rivals in by_key.values():
            values = defaultdict(set)
            for typing in rivals:
                for name, value in typing.new.items():
                    values[name].add(value)
            if any(len(each) > 1 for each in values.values()):
                numbers = " and ".join(str(typing.saved.number) for typing in rivals)
                test = Subject.of(rivals[0].row).in_words(self._names)
                text = f"{test} has the rows {numbers}, which differ. Keep one of them."
                self._problems.append((rivals[0].saved.number, text))
                for typing in rivals:
                    typing.new.clear()

    def _refuse_autofill(self, typings: list[_Typing]) -> None:
        labelled = [typing for typing in typings if typing.new.get("label")]
        known = self._editor.labels_besides(None) if labelled else []
        filled = filled_labels(self._scan.labels, known) if labelled else {}
        for typing in labelled:
            if first := filled.get(typing.saved.number):
                text = (
                    f"{typing.new['label']} is a new label that counts on from {first}, as a "
                    "spreadsheet's autofill does. Copy and paste the label. If this one is meant, "
                    "enter it once with `meatnose label`."
                )
                self._problems.append((typing.saved.number, text))
                typing.new = {name: typing.new[name] for name in typing.new if name not in SHARE}
        for name in ("place", "seller"):
            column = [(each.saved.number, each.new[name]) for each in typings if each.new.get(name)]
            for series in series_in(column):
                if len(series) >= _SHORTEST_DOUBTFUL_SERIES:
                    (top, first), (bottom, last) = series[0], series[-1]
                    self._intake.remarks.append(
                        f"Rows {top} to {bottom}: the {name} counts from {first} to {last}. It was "
                        "taken in, but check that a spreadsheet's autofill did not do that."
                    )

    def _enter(self, typing: _Typing) -> None:
        test, now = Subject.of(typing.row).in_words(self._names), typing.row.entries()
        self._intake.outdated += len(typing.earlier)
        self._intake.remarks += [
            f"{test}: {show_field(name)} stays {now.get(name) or 'empty'}, which is newer than the "
            f"table's {value}. To go back to that, type it in the renewed table."
            for name, value in typing.earlier.items()
            if name != "pork_percent"
        ]
        try:
            if typing.new and (
                change := self._editor.enter(typing.row, typing.new, sheet=self._sheet)
            ):
                self._intake.changes.append(change)
        except MeatnoseError as error:
            self._problems.append((typing.saved.number, str(error)))

    @cached_property
    def _units(self) -> list[str]:
        return self._journal.units()


def _alike(one: object, other: object) -> bool:
    """Spreadsheets change line ends and outer spaces."""
    return _words(one) == _words(other)


def _words(value: object) -> list[str]:
    return [] if value is None else str(value).split()
