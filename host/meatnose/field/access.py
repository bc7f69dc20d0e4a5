"""Opening a data set's journal. What was typed is taken in first, and the table is renewed last."""

import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path

from meatnose.dataset import Dataset, DatasetEditor, load_dataset
from meatnose.dataset.editor import edit_locked, lock_dataset
from meatnose.dataset.store import read_contents, require_dataset
from meatnose.dataset.unit_names import own_names, unit_names, write_names
from meatnose.errors import MeatnoseError
from meatnose.field.catching_up import CaughtUp, catch_up, is_caught_up, table_digest
from meatnose.field.entries import JournalEditor
from meatnose.field.history import HISTORY_FOLDER, write_history
from meatnose.field.journal import (
    JOURNAL_FILE,
    Journal,
    UnwritableJournalError,
    open_journal,
    open_private,
)
from meatnose.field.notes import tell_caught_up, tell_of_strays
from meatnose.field.table import TABLE_FILE, encode_table
from meatnose.files.durable import write_atomically
from meatnose.front_end import SILENT, FrontEnd

SET_ASIDE_FOLDER = "set-aside"
NOT_TAKEN = "not-taken"
# A reader leaves an earlier release's files as they are, unless upgrading them each time is slow.
_LONG_TABLE_BYTES = 1 << 20
_CANNOT_WRITE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EFBIG)


def has_verdicts(path: Path) -> bool:
    return any((path / name).exists() for name in (JOURNAL_FILE, TABLE_FILE, HISTORY_FOLDER))


@contextmanager
def edit_journal(
    path: Path, front_end: FrontEnd = SILENT, mentions_strays: bool = True
) -> Iterator[JournalEditor]:
    """Lock a data set, and commit the changes if the block ends without an error.

    An error means that none of the block's changes was made. Once they are, nothing fails.
    """
    require_dataset(path)
    with lock_dataset(path, front_end), _open_to_write(path, front_end) as journal:
        with _transaction(path, journal) as editor:
            done = catch_up(editor, front_end)
            kept = _keep_table(path, done)
        tell_caught_up(path, done, kept, front_end)
        if mentions_strays:
            tell_of_strays(path, journal, front_end)
        try:
            with _transaction(path, journal) as editor:
                yield editor
        finally:
            _renew_other_files(path, journal, front_end)


@contextmanager
def read_journal(path: Path, front_end: FrontEnd = SILENT) -> Iterator[Journal]:
    """Writes nothing unless the folder holds something that the journal lacks."""
    with _read(path, front_end) as editor:
        yield editor.journal


def current_dataset(path: str | PathLike[str], front_end: FrontEnd = SILENT) -> Dataset:
    """A data set with what was typed in its table, and with traces that end at their verdicts."""
    if not has_verdicts(Path(path)):
        dataset = load_dataset(path)
        tell_of_strays(dataset.path, None, front_end)
        return dataset
    with _read(Path(path), front_end) as editor:
        return editor.index.dataset


@contextmanager
def read_untouched(path: Path, front_end: FrontEnd) -> Iterator[tuple[JournalEditor, CaughtUp]]:
    """The data set as it would be once it had caught up. Nothing at all is written to it."""
    require_dataset(path)
    with _open_if_caught_up(path, front_end) as journal:
        if journal and journal.is_current:
            yield _unsaved_editor(path, journal), CaughtUp()
            return
    with open_private(path / JOURNAL_FILE, front_end) as journal:
        editor = _unsaved_editor(path, journal)
        yield editor, catch_up(editor, front_end)


def not_taken_in(path: Path) -> list[str]:
    """The tables that were set aside with entries still in them."""
    tables = (path / SET_ASIDE_FOLDER).glob(f"{NOT_TAKEN}-*.csv")
    return sorted(each.relative_to(path).as_posix() for each in tables)


@contextmanager
def _read(path: Path, front_end: FrontEnd) -> Iterator[JournalEditor]:
    require_dataset(path)
    table, file = path / TABLE_FILE, path / JOURNAL_FILE
    is_short = not table.exists() or table.stat().st_size <= _LONG_TABLE_BYTES
    with _open_if_caught_up(path, front_end) as journal:
        if journal and journal.is_current:
            tell_of_strays(path, journal, front_end)
            yield _unsaved_editor(path, journal)
            return
    is_of_earlier_release = journal or not (file.exists() or (path / HISTORY_FOLDER).exists())
    if not (is_of_earlier_release and is_short) and _catch_up_on_disk(path, front_end):
        with open_journal(file, front_end) as journal:
            journal.begin_reading()
            yield _unsaved_editor(path, journal)
        return
    with read_untouched(path, front_end) as (editor, done):
        must_be_kept = is_of_earlier_release and is_short and (done.intake.changes or done.was_lost)
        if not (must_be_kept and _catch_up_on_disk(path, front_end)):
            tell_caught_up(path, done, None, front_end)
            tell_of_strays(path, editor.journal, front_end)
        yield editor


def _catch_up_on_disk(path: Path, front_end: FrontEnd) -> bool:
    """False if the folder is read-only or its disk is full, neither of which stops a reader."""
    if not os.access(path, os.W_OK):
        return False
    try:
        with edit_journal(path, front_end):
            return True
    except UnwritableJournalError:
        return False
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        return False


@contextmanager
def _open_if_caught_up(path: Path, front_end: FrontEnd) -> Iterator[Journal | None]:
    if not (path / JOURNAL_FILE).exists():
        yield None
        return
    with open_journal(path / JOURNAL_FILE, front_end) as journal:
        journal.begin_reading()
        yield journal if is_caught_up(path, journal) else None


@contextmanager
def _open_to_write(path: Path, front_end: FrontEnd) -> Iterator[Journal]:
    """Only the holder of the lock can know that an empty journal is not about to be filled."""
    file = path / JOURNAL_FILE
    try:
        with open_journal(file, front_end) as journal:
            yield journal
    finally:
        with suppress(OSError):
            if not file.stat().st_size:
                file.unlink()  # A migration has failed, and left all as it was.


def _unsaved_editor(path: Path, journal: Journal) -> JournalEditor:
    return JournalEditor(path, journal, lambda: DatasetEditor(path, read_contents(path)))


@contextmanager
def _transaction(path: Path, journal: Journal) -> Iterator[JournalEditor]:
    """The journal is committed last. After a kill before that, the same command finishes the job.

    If that commit fails, as on a full disk, the index and the names are put back.
    """
    names_before = own_names(path)
    with ExitStack() as on_failure:
        with journal.writing():
            with ExitStack() as stack:
                editor = JournalEditor(
                    path, journal, lambda: stack.enter_context(edit_locked(path))
                )
                yield editor
            if "index" in vars(editor):
                on_failure.callback(editor.index.revert)
            if editor.names != names_before:
                write_names(path, editor.names)
                on_failure.callback(write_names, path, names_before)
        on_failure.pop_all()


def _keep_table(path: Path, done: CaughtUp) -> Path | None:
    """Returns the copy of a table that holds more than was taken in."""
    if not done.is_migrated and not done.intake.problems:
        return None
    content, folder = (path / TABLE_FILE).read_bytes(), path / SET_ASIDE_FOLDER
    digest = hashlib.sha256(content).hexdigest()[:8]
    folder.mkdir(exist_ok=True)
    if done.is_migrated:
        write_atomically(folder / f"before-journal-{digest}.csv", content)
    if not done.intake.problems:
        return None
    write_atomically(copy := folder / f"{NOT_TAKEN}-{digest}.csv", content)
    return copy


def _renew_other_files(path: Path, journal: Journal, front_end: FrontEnd) -> None:
    """Both are made from the journal, so a failure here is none of the command's."""
    for name, renew in ((HISTORY_FOLDER, write_history), (TABLE_FILE, _renew_table)):
        try:
            renew(path, journal)
        except PermissionError:
            cause = "is open elsewhere, or read-only"
        except (OSError, MeatnoseError) as error:
            reason = getattr(error, "strerror", None) or str(error).rstrip(".")
            cause = f"could not be written ({reason})"
        else:
            continue
        front_end.note(f"{path / name} {cause}. Nothing is lost: it is renewed later.")


def _renew_table(path: Path, journal: Journal) -> None:
    names = unit_names(path)
    if journal.fact("table_is_current") and journal.fact("names") == names:
        return
    digest = journal.fact("table_digest")
    content = encode_table(journal.lines(), names, journal.own_headings())
    if table_digest(path) != digest:
        return  # Someone has saved it meanwhile. The next command takes that in.
    # A data set that no unit was ever pulled into needs no table.
    if digest or journal.units():
        write_atomically(path / TABLE_FILE, content)
        digest = hashlib.sha256(content).hexdigest()
    with journal.writing():
        journal.set_fact("table_digest", digest)
        journal.set_fact("table_is_current", True)
        journal.set_fact("names", names)
