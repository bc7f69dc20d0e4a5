"""Opening a data set's journal. What was typed is taken in first, and the table is renewed last."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path

from meatnose.dataset import AIR, Dataset, DatasetEditor, load_dataset
from meatnose.dataset.editor import edit_locked, lock_dataset
from meatnose.dataset.store import read_contents, require_dataset
from meatnose.dataset.unit_names import unit_names
from meatnose.field.entries import JournalEditor, describe
from meatnose.field.intake import Intake, take_in
from meatnose.field.journal import FORMAT, JOURNAL_FILE, Change, Journal, open_journal
from meatnose.field.migration import migrate
from meatnose.field.table import TABLE_FILE, encode_table
from meatnose.field.verdicts import OWN
from meatnose.files.durable import write_atomically
from meatnose.front_end import SILENT, FrontEnd

SET_ASIDE_FOLDER = "set-aside"
NOT_TAKEN = "not-taken"
_MOST_NOTES = 20
# A reader leaves a table with no journal as it is, unless it is too long to migrate each time.
_LONG_TABLE_BYTES = 1 << 20


def has_verdicts(path: Path) -> bool:
    return (path / JOURNAL_FILE).exists() or (path / TABLE_FILE).exists()


@contextmanager
def edit_journal(path: Path, front_end: FrontEnd = SILENT) -> Iterator[JournalEditor]:
    """Lock a data set, and commit the changes if the block ends without an error."""
    require_dataset(path)
    with lock_dataset(path), open_journal(path / JOURNAL_FILE) as journal:
        with _transaction(path, journal) as editor:
            intake, copy = _catch_up(editor)
        _tell(path, intake, copy, front_end)
        try:
            with _transaction(path, journal) as editor:
                yield editor
        finally:
            _renew_table(path, journal, front_end)


@contextmanager
def read_journal(path: Path, front_end: FrontEnd = SILENT) -> Iterator[Journal]:
    """Writes nothing unless the table has changed, or has entries that the index lacks."""
    with _read(path, front_end) as editor:
        yield editor.journal


def current_dataset(path: str | PathLike[str], front_end: FrontEnd = SILENT) -> Dataset:
    """A data set with what was typed in its table, and with traces that end at their verdicts."""
    if not has_verdicts(Path(path)):
        return load_dataset(path)
    with _read(Path(path), front_end) as editor:
        return editor.index.dataset


def not_taken_in(path: Path) -> list[str]:
    """The tables that were set aside with entries still in them."""
    tables = (path / SET_ASIDE_FOLDER).glob(f"{NOT_TAKEN}-*.csv")
    return sorted(each.relative_to(path).as_posix() for each in tables)


def tell_contradictions(path: Path, changes: list[Change], front_end: FrontEnd) -> None:
    names = unit_names(path)
    _notes(
        front_end,
        [
            f"{describe(each, names.get(each.unit, each.unit))} "
            f"To take that back, run `meatnose undo` with --change {each.number}."
            for each in changes
            if any(not field.startswith(OWN) for field in each.contradicted)
        ],
    )


@contextmanager
def _read(path: Path, front_end: FrontEnd) -> Iterator[JournalEditor]:
    require_dataset(path)

    def unsaved_editor() -> DatasetEditor:
        return DatasetEditor(path, read_contents(path))

    table = path / TABLE_FILE
    is_long = table.exists() and table.stat().st_size > _LONG_TABLE_BYTES
    if not (path / JOURNAL_FILE).exists() and not is_long:
        with open_journal(None) as journal:
            journal.create()
            editor = JournalEditor(path, journal, unsaved_editor)
            intake = migrate(editor, table) if table.exists() else Intake()
            if not intake.changes:
                _notes(front_end, [f"{table}: {problem}" for problem in intake.problems])
                yield editor
                return
    if not _is_up_to_date(path):
        with edit_journal(path, front_end):
            pass
    with open_journal(path / JOURNAL_FILE) as journal:
        journal.begin_reading()
        yield JournalEditor(path, journal, unsaved_editor)


def _is_up_to_date(path: Path) -> bool:
    if not (path / JOURNAL_FILE).exists():
        return False
    with open_journal(path / JOURNAL_FILE) as journal:
        return bool(
            journal.version == FORMAT.version
            and journal.fact("table_is_current")
            and journal.fact("table_digest") == _digest(path / TABLE_FILE)
        )


@contextmanager
def _transaction(path: Path, journal: Journal) -> Iterator[JournalEditor]:
    """The index goes first. After a kill between the two, the same command finishes the job."""
    with journal.writing(), ExitStack() as stack:
        yield JournalEditor(path, journal, lambda: stack.enter_context(edit_locked(path)))


def _catch_up(editor: JournalEditor) -> tuple[Intake, Path | None]:
    """Also gives the copy of a table that holds more than was taken in."""
    journal, table = editor.journal, editor.path / TABLE_FILE
    digest, intake, copy = _digest(table), Intake(), None
    if journal.version:
        journal.upgrade(editor.path / JOURNAL_FILE)
        if digest == journal.fact("table_digest"):
            return intake, copy
        if digest:
            intake = take_in(editor, table)
    else:
        journal.create()
        if digest:
            intake = migrate(editor, table)
            _set_aside(table, f"before-journal-{digest[:8]}")
    if digest and intake.problems:
        copy = _set_aside(table, f"{NOT_TAKEN}-{digest[:8]}")
    journal.set_fact("table_digest", digest)
    journal.set_fact("table_is_current", False)
    return intake, copy


def _set_aside(table: Path, name: str) -> Path:
    copy = table.parent / SET_ASIDE_FOLDER / f"{name}.csv"
    copy.parent.mkdir(exist_ok=True)
    write_atomically(copy, table.read_bytes())
    return copy


def _renew_table(path: Path, journal: Journal, front_end: FrontEnd) -> None:
    table, names = path / TABLE_FILE, unit_names(path)
    if journal.fact("table_is_current") and journal.fact("names") == names:
        return
    content = encode_table(journal.lines(), names, journal.own_headings())
    if _digest(table) != journal.fact("table_digest"):
        return  # Someone has saved it meanwhile. The next command takes that in.
    try:
        write_atomically(table, content)
    except PermissionError:
        front_end.note(
            f"{table} is open elsewhere, or read-only. Nothing is lost: it is renewed later."
        )
        return
    with journal.writing():
        journal.set_fact("table_digest", hashlib.sha256(content).hexdigest())
        journal.set_fact("table_is_current", True)
        journal.set_fact("names", names)


def _digest(table: Path) -> str | None:
    if not table.exists():
        return None
    with table.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _tell(path: Path, intake: Intake, copy: Path | None, front_end: FrontEnd) -> None:
    table = path / TABLE_FILE
    if intake.changes:
        first, last = intake.changes[0].number, intake.changes[-1].number
        numbers = f"change {first}" if first == last else f"changes {first} to {last}"
        front_end.note(f"Rows taken in from {table}: {len(intake.changes)} ({numbers}).")
    tell_contradictions(path, intake.changes, front_end)
    unknown = {
        each.new["label"]
        for each in intake.changes
        if each.new.get("label") not in (None, AIR) and each.new["pork_percent"] is None
    }
    _notes(front_end, [f"The share of pork in {label} is NOT KNOWN." for label in sorted(unknown)])
    if intake.missing or intake.outdated:
        front_end.note(
            f"{table} was an older or partial copy. Put back from the journal: "
            f"verdicts {intake.missing}, entries {intake.outdated}."
        )
    if copy:
        _notes(front_end, [f"NOT TAKEN IN. {problem}" for problem in intake.problems])
        front_end.note(
            f"The table as you saved it is now {copy}. Mend it, and save it over {table}."
        )


def _notes(front_end: FrontEnd, lines: list[str]) -> None:
    for line in lines[:_MOST_NOTES]:
        front_end.note(line)
    if len(lines) > _MOST_NOTES:
        front_end.note(f"There are {len(lines) - _MOST_NOTES:,} more like these.")
