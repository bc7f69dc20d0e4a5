"""Gives recordings another label, or leaves them out of training. Each change can be undone."""

from collections.abc import Sequence
from pathlib import Path

from meatnose.dataset import Dataset, Recording
from meatnose.dataset.names import check_spelling, clean_name
from meatnose.errors import MeatnoseError
from meatnose.field.access import edit_journal
from meatnose.field.changes import Change
from meatnose.field.lookup import one_unit
from meatnose.field.verdicts import Entries
from meatnose.front_end import SILENT, FrontEnd


def change_recordings(
    path: Path,
    names: Sequence[str],
    *,
    label: str | None = None,
    pork_percent: int | None = None,
    left_out: bool | None = None,
    front_end: FrontEnd = SILENT,
) -> list[Change]:
    """All of them change, or none. A recording that is so already gives no change."""
    entries: Entries = {} if label is None else {"label": clean_name(label, "label")}
    if pork_percent is not None:
        entries["pork_percent"] = pork_percent
    if left_out is not None:
        entries["left_out"] = left_out
    with edit_journal(path, front_end) as editor:
        changes = []
        for name in names:
            if not (recording := editor.index.find(name)):
                raise MeatnoseError(f"{path} has no recording called {name!r}.")
            if "label" in entries:
                check_spelling([entries["label"]], editor.labels_besides(recording))
            changes.append(editor.enter(recording, entries, replace=True))
    return [change for change in changes if change]


def recording_of_test(dataset: Dataset, number: int, unit: str | None) -> Recording:
    found = [each for each in dataset.recordings if each.test == number]
    if len(found) != 1 or unit:
        identity = one_unit(dataset.path, found, [number], unit, None)
        found = [each for each in found if each.unit == identity]
    if len(found) > 1:
        listed = " and ".join(repr(each.name) for each in found)
        raise MeatnoseError(f"Test {number} could be {listed}. Choose one with --recording.")
    return found[0]
