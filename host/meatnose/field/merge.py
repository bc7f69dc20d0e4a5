"""`merge`: folds another copy of a data set, or a stray file of one, into a data set."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from meatnose.dataset import edit_dataset
from meatnose.dataset.index import COLUMNS
from meatnose.dataset.store import INDEX_FILE, read_contents, read_stray_index
from meatnose.dataset.unit_names import NAMES_FILE, own_names
from meatnose.errors import MeatnoseError
from meatnose.field.access import edit_journal, read_untouched
from meatnose.field.changes import Conflict
from meatnose.field.entries import JournalEditor
from meatnose.field.intake import take_in
from meatnose.field.journal import JOURNAL_FILE, Journal, open_private
from meatnose.field.merging import Copy, Folding
from meatnose.field.notes import tell_each, tell_intake
from meatnose.field.shares import disputed_labels
from meatnose.field.strays import mark_merged, unmerged_strays
from meatnose.field.table import TABLE_FILE
from meatnose.field.unlabelled import DAMAGED_FOLDER, OTHER_CHANNELS_FOLDER
from meatnose.files.durable import write_atomically
from meatnose.files.spreadsheet import read_rows
from meatnose.front_end import SILENT, FrontEnd


@dataclass
class Merged:
    """The counts are of what is new to the data set."""

    verdicts: int = 0
    recordings: int = 0
    entries: int = 0
    # All that the data set now has, those of earlier merges too.
    conflicts: list[Conflict] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what could not be folded in


def merge(
    other: Path | None, out: Path, accept: bool = False, front_end: FrontEnd = SILENT
) -> Merged:
    """`other` is only read. Without it, the conflicted copies inside `out` are folded in.

    With `accept`, the value that stands in each conflict is confirmed, which ends the conflict.
    """
    if other and not other.exists():
        raise MeatnoseError(f"There is nothing to merge at {other}: it does not exist.")
    if (
        other
        and out.exists()
        and any(other.samefile(own) for own in (out, *out.glob(JOURNAL_FILE)))
    ):
        other = None
    if other and other.is_dir():
        description = read_contents(other).description
        with edit_dataset(out, description.channels, description.unit_counts):
            pass  # This creates the data set, or checks that the two fit.
    merged = Merged()
    with edit_journal(out, front_end, mentions_strays=False) as editor:
        folding = Folding(editor, front_end)
        if other and other.is_dir():
            _fold_folder(other, editor, folding, merged, front_end)
        elif other:
            _fold_file(other, editor, folding, merged, front_end)
        else:
            for file in unmerged_strays(out, editor.journal):
                _fold_file(file, editor, folding, merged, front_end)
        merged.conflicts = editor.journal.conflicts()
        if accept:
            editor.accept_conflicts()
        tell_each(disputed_labels(editor.shares()), front_end)
    merged.verdicts += folding.verdicts
    merged.entries += folding.entries
    merged.recordings += folding.recordings.added
    merged.problems += folding.recordings.unread
    if other and other.is_dir():
        _merge_side_folders(other, out, merged, front_end)
    return merged


def _fold_folder(
    other: Path, editor: JournalEditor, folding: Folding, merged: Merged, front_end: FrontEnd
) -> None:
    with read_untouched(other, front_end) as (theirs, caught_up):
        folding.fold(Copy(theirs.journal, other, theirs.index.entries, theirs.names))
        strays = unmerged_strays(other, theirs.journal)
    merged.problems += [f"{other / TABLE_FILE}: {each}" for each in caught_up.intake.problems]
    merged.problems += caught_up.unread
    tell_each([f"{each} may hold more. Merge that file too." for each in strays], front_end)


def _fold_file(
    file: Path, editor: JournalEditor, folding: Folding, merged: Merged, front_end: FrontEnd
) -> None:
    kind = _kind_of(file)
    if kind == TABLE_FILE:
        intake = take_in(editor, file)
        merged.verdicts += intake.restored
        merged.entries += len(intake.changes)
        merged.problems += [f"{file}: {each}" for each in intake.problems]
        tell_intake(editor.path, file, replace(intake, problems=[]), front_end)
        if intake.problems:
            return
    else:
        with _open_stray(file, kind, front_end) as journal:
            index = read_stray_index(file) if kind == INDEX_FILE else {}
            names = own_names(file.parent, file.name) if kind == NAMES_FILE else None
            folding.fold(Copy(journal, file.parent, index, names))
    if file.parent.samefile(editor.path):
        mark_merged(file, editor.journal)


def _kind_of(file: Path) -> str:
    """The name of the data set's own file that this is a copy of, whatever it is called now."""
    if file.suffix.lower() != ".csv":
        return NAMES_FILE if file.suffix.lower() == ".json" else JOURNAL_FILE
    _, headings = next(read_rows(file, COLUMNS))
    return INDEX_FILE if {"order", "file"} <= set(headings) else TABLE_FILE


@contextmanager
def _open_stray(file: Path, kind: str, front_end: FrontEnd) -> Iterator[Journal]:
    """An index or a list of names comes with an empty journal."""
    with open_private(file if kind == JOURNAL_FILE else None, front_end) as journal:
        if kind == JOURNAL_FILE and not journal.exists:
            raise MeatnoseError(f"{file} is empty, or is not a journal.")
        journal.upgrade()
        yield journal


def _merge_side_folders(other: Path, out: Path, merged: Merged, front_end: FrontEnd) -> None:
    for file in sorted(other.glob(f"{DAMAGED_FOLDER}/*")):
        if file.is_file() and not (copy := out / DAMAGED_FOLDER / file.name).exists():
            copy.parent.mkdir(exist_ok=True)
            write_atomically(copy, file.read_bytes())
    for folder in sorted(other.glob(f"{OTHER_CHANNELS_FOLDER}/*/")):
        inner = merge(folder, out / OTHER_CHANNELS_FOLDER / folder.name, front_end=front_end)
        merged.recordings += inner.recordings
        merged.problems += inner.problems
