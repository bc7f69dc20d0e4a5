"""Opening a journal: the file itself, a private copy of it, or an extract from one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from meatnose.field.journal import schema
from meatnose.field.journal.database import DamagedJournalError, connect
from meatnose.field.journal.journal import Journal
from meatnose.front_end import FrontEnd

JOURNAL_FILE = "journal.sqlite"


@contextmanager
def open_journal(file: Path, front_end: FrontEnd) -> Iterator[Journal]:
    try:
        with connect(file, file, front_end) as database:
            yield Journal(database)
    except DamagedJournalError as error:
        if file.name != JOURNAL_FILE or not str(error).startswith(str(file)):
            raise
        raise DamagedJournalError(
            f"{error} Move it out of its folder. The next command then builds it again from the "
            "other files there."
        ) from None


@contextmanager
def open_private(file: Path | None, front_end: FrontEnd) -> Iterator[Journal]:
    """A temporary copy that may be changed freely. It is empty if there is no such file."""
    with connect("", file or Path(JOURNAL_FILE)) as copy:
        if file and file.exists():
            with open_journal(file, front_end) as original:
                original.begin_reading()
                original.copy_to(copy)
        copy.query("BEGIN")  # It is never committed, which is quicker.
        yield Journal(copy)


@contextmanager
def open_extract(content: bytes, file: Path) -> Iterator[Journal]:
    """What `Journal.extract_unarchived` gave, in this release or an earlier one."""
    with connect(":memory:", file) as database:
        database.connection.deserialize(content)
        if schema.is_current(database):
            schema.add_indexes(database)
        else:
            schema.upgrade(database)
        yield Journal(database)
