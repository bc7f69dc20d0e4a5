"""Finds a test by the number on its unit's screen, and enters results for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from meatnose.dataset import Recording
from meatnose.dataset.names import check_spelling
from meatnose.dataset.unit_names import matching_units, show_unit, unit_names
from meatnose.errors import MeatnoseError
from meatnose.evidence.records import FieldError
from meatnose.evidence.tallies import field_error
from meatnose.field.access import edit_journal
from meatnose.field.changes import Change
from meatnose.field.entries import JournalEditor
from meatnose.field.judging import unit_history
from meatnose.field.notes import tell_contradictions
from meatnose.field.table import TABLE_FILE
from meatnose.field.traces import RECORDED
from meatnose.field.verdicts import Entries, Test, VerdictRow
from meatnose.front_end import SILENT, FrontEnd
from meatnose.training.inputs.usable import whole_recordings_lacking

AnyTest = TypeVar("AnyTest", bound=Test)


@dataclass(frozen=True)
class Labelled:
    unit: str
    name: str  # the identity again, if the unit has no name
    test: int
    label: str | None
    pork_percent: int | None
    result: str | None
    place: str | None
    seller: str | None
    change: int | None  # its number for `undo`; None if all was so already
    replaced: str | None  # the other label that the test had
    verdict: str | None  # None for a recording from `record`
    recording: str | None  # None if the unit had no room for the trace
    trains: bool
    lacking: int  # whole recordings of its label, without which nothing of that label trains
    is_new_label: bool
    field: FieldError


def label_test(
    path: Path,
    number: int,
    unit: str | None,
    entries: Entries,
    key: str | None = None,
    replace: bool = False,
    front_end: FrontEnd = SILENT,
) -> Labelled:
    """With `replace`, it also corrects the label of a recording from `record`."""
    with edit_journal(path, front_end) as editor:
        test = _find(editor, number, unit, key)
        if isinstance(test, Recording) and entries.keys() - set(RECORDED):
            raise MeatnoseError(
                f"Test {number} was recorded for training, so it has no verdict to give a result, "
                "a place or a seller. Check the test's number."
            )
        if label := entries.get("label"):
            check_spelling([label], editor.labels_besides(test))
        change = editor.enter(test, entries, replace)
        done = _summarize(editor, test, change)
    tell_contradictions(path, [change] if change else [], front_end)
    return done


def undo_changes(
    path: Path, first: int | None, last: int | None, front_end: FrontEnd = SILENT
) -> list[Change]:
    """Take back a run of changes, or the latest one. Returns the changes that did so."""
    with edit_journal(path, front_end) as editor:
        if first is None:
            changes = editor.journal.latest_undoable()
        else:
            changes = editor.journal.undoable(first, last or first)
        if not changes:
            which = "change" if first is None else f"change {first}"
            raise MeatnoseError(f"{path} has no {which} to undo. --list shows what there is.")
        return [done for change in reversed(changes) if (done := editor.undo(change))]


def tests_of_one_unit(
    path: Path, tests: Sequence[AnyTest], number: int, wanted: str | None, key: str | None
) -> list[AnyTest]:
    """Of the tests with this number. There are several only if the unit was erased."""
    if key:
        stem = key.partition("-")[0]
        tests = [each for each in tests if isinstance(each, VerdictRow) and each.key == stem]
    names, units = unit_names(path), sorted({each.unit for each in tests if each.unit})
    matching = matching_units(wanted, units, names) if wanted else units
    listed = ", ".join(names.get(unit, unit) for unit in matching or units)
    if not matching:
        which = f" of unit {wanted}" * bool(wanted) + f" with the key {key}" * bool(key)
        hint = f"It has one of {listed}." if units else "Pull the unit first."
        raise MeatnoseError(f"{path} has no test {number}{which}. {hint}")
    if len(matching) > 1:
        raise MeatnoseError(
            f"Several units have a test {number}: {listed}. Choose one with --unit."
        )
    return [each for each in tests if each.unit == matching[0]]


def only_row(path: Path, rows: Sequence[VerdictRow]) -> VerdictRow:
    if len(rows) > 1:
        listed = ", ".join(f"{row.key} ({row.time or 'no time'}, {row.verdict})" for row in rows)
        raise MeatnoseError(
            f"Unit {show_unit(path, rows[0].unit)} has used the number {rows[0].test} more than "
            f"once: {listed}. Choose one with --key, or type in its row of {TABLE_FILE}."
        )
    return rows[0]


def _find(editor: JournalEditor, number: int, unit: str | None, key: str | None) -> Test:
    recorded = [each for each in editor.index.dataset.recordings if each.test == number]
    both: list[Test] = [*editor.journal.rows(test=number), *recorded]
    tests = tests_of_one_unit(editor.path, both, number, unit, key)
    rows = [each for each in tests if isinstance(each, VerdictRow)]
    # Where an erased unit has used a number twice, the test that still awaits a result is meant.
    waiting = [row for row in rows if not row.label and not row.result]
    return only_row(editor.path, waiting if len(waiting) == 1 else rows) if rows else tests[-1]


def _summarize(editor: JournalEditor, test: Test, change: Change | None) -> Labelled:
    row = editor.journal.row(test.key) if isinstance(test, VerdictRow) else None
    recording = editor.recording_of(test)
    now, unit = row or recording or test, str(test.unit)
    others = (each for each in editor.index.dataset.recordings if each is not recording)
    is_usable = bool(
        recording and recording.label and not (recording.partial or recording.left_out)
    )
    lacking = whole_recordings_lacking(editor.index.dataset, str(now.label)) if is_usable else 0
    return Labelled(
        unit=unit,
        name=show_unit(editor.path, unit),
        test=test.test or 0,
        label=now.label,
        pork_percent=now.pork_percent,
        result=row.result if row else None,
        place=row.place if row else None,
        seller=row.seller if row else None,
        change=change.number if change else None,
        replaced=change.old["label"] if change and "label" in change.contradicted else None,
        verdict=row.verdict if row else None,
        recording=recording.name if recording else None,
        trains=is_usable and not lacking,
        lacking=lacking,
        is_new_label=bool(now.label) and all(each.label != now.label for each in others),
        field=field_error(unit_history(editor.journal, unit).confirmed),
    )
