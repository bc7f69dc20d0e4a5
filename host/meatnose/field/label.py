"""Enters results for the tests with given numbers, and takes entries back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from meatnose.dataset import Recording
from meatnose.dataset.names import check_spelling
from meatnose.dataset.unit_names import show_unit
from meatnose.errors import MeatnoseError
from meatnose.evidence.records import FieldError
from meatnose.evidence.tallies import field_error
from meatnose.field.access import edit_journal
from meatnose.field.changes import Change
from meatnose.field.entries import JournalEditor
from meatnose.field.judging import unit_history
from meatnose.field.lookup import find_tests, only_test
from meatnose.field.notes import tell_contradictions
from meatnose.field.traces import RECORDED
from meatnose.field.verdicts import Entries, Test, VerdictRow
from meatnose.front_end import SILENT, FrontEnd
from meatnose.training.inputs.usable import whole_recordings_lacking
from meatnose_firmware.screening.verdict import STOPPED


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


@dataclass(frozen=True)
class LabelledRange:
    tests: list[Labelled]
    # Numbers in the range that stand for no sample: controls, stopped tests, and those not here.
    passed_over: list[int]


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
    return label_tests(path, [number], unit, entries, key, replace, front_end).tests[0]


def label_tests(
    path: Path,
    numbers: Sequence[int],
    unit: str | None,
    entries: Entries,
    key: str | None = None,
    replace: bool = False,
    front_end: FrontEnd = SILENT,
) -> LabelledRange:
    """Give each of one unit's tests the same entries. If any of them refuses, none is changed."""
    with edit_journal(path, front_end) as editor:
        recordings = editor.index.dataset.recordings
        found = find_tests(path, editor.journal, recordings, numbers, unit, key)
        tests = [only_test(path, _awaiting(namesakes)) for namesakes in found.values()]
        if len(numbers) > 1 and not (tests := [each for each in tests if _is_sample(each)]):
            raise MeatnoseError("That range has only controls and stopped tests.")
        old_labels = Counter(each.label for each in recordings)
        changes = [_enter(editor, test, entries, replace) for test in tests]
        done = _summarize(editor, tests, changes, old_labels)
    tell_contradictions(path, [each for each in changes if each], front_end)
    return LabelledRange(done, sorted(set(numbers) - {each.test for each in done}))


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


def _awaiting(namesakes: list[Test]) -> list[Test]:
    """Where an erased unit has used a number twice, the one that awaits a result is meant."""
    waiting: list[Test] = [
        each
        for each in namesakes
        if isinstance(each, VerdictRow) and not (each.label or each.result)
    ]
    return waiting if len(waiting) == 1 else namesakes


def _is_sample(test: Test) -> bool:
    return isinstance(test, Recording) or not (test.control or test.outcome == STOPPED)


def _enter(editor: JournalEditor, test: Test, entries: Entries, replace: bool) -> Change | None:
    if isinstance(test, Recording) and entries.keys() - set(RECORDED):
        raise MeatnoseError(
            f"Test {test.test} was recorded for training, so it has no verdict to give a result, "
            "a place or a seller. Check the test's number."
        )
    if label := entries.get("label"):
        check_spelling([label], editor.labels_besides(test))
    return editor.enter(test, entries, replace)


def _summarize(
    editor: JournalEditor,
    tests: list[Test],
    changes: list[Change | None],
    old_labels: Counter[str | None],
) -> list[Labelled]:
    unit, summaries = str(tests[0].unit), []
    name = show_unit(editor.path, unit)
    field = field_error(unit_history(editor.journal, unit).confirmed)
    lacking_of = cache(lambda label: whole_recordings_lacking(editor.index.dataset, label))
    for test, change in zip(tests, changes, strict=True):
        row = editor.journal.row(test.key) if isinstance(test, VerdictRow) else None
        recording = editor.recording_of(test)
        now = row or recording or test
        is_usable = bool(
            recording and recording.label and not (recording.partial or recording.left_out)
        )
        lacking = lacking_of(str(now.label)) if is_usable else 0
        had_label = bool(recording) and not (change and "label" in change.new)
        summaries.append(
            Labelled(
                unit=unit,
                name=name,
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
                is_new_label=bool(now.label) and old_labels[now.label] <= had_label,
                field=field,
            )
        )
    return summaries
