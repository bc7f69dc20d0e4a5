"""A connection to SQLite that says when it waits, can be interrupted, and explains its errors."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, FrontEnd

# SQLite waits in C, where Python sees no Ctrl-C, so it is only ever allowed a short wait.
_TRY_S = 0.25
_LONGEST_WAIT_S = 30
_CACHE_KB = 32_000  # The keys are in no order, so a long merge needs their whole index at hand.
_CANNOT_WRITE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)


class UnwritableJournalError(MeatnoseError):
    """Its folder is read-only, or its disk is full."""


class DamagedJournalError(MeatnoseError):
    pass


class Database:
    def __init__(self, connection: sqlite3.Connection, file: Path, front_end: FrontEnd) -> None:
        self.connection, self.file, self._front_end = connection, file, front_end

    def query(self, statement: str, *values: object) -> sqlite3.Cursor:
        """While another program holds the journal locked, this tries again."""
        deadline = None
        while True:
            try:
                return self.connection.execute(statement, values)
            except sqlite3.DatabaseError as error:
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise _explained(error, self.file) from None
            if deadline is None:
                self._front_end.note(f"Waiting for {self.file}, which another program has locked.")
                deadline = time.monotonic() + _LONGEST_WAIT_S
            if time.monotonic() > deadline:
                raise MeatnoseError(
                    f"{self.file} is still locked. Close the program that has it open, such as a "
                    "database browser or a backup, and run this command again."
                )
            self._front_end.check_cancelled()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, which is committed if the block ends without an error."""
        self.query("BEGIN IMMEDIATE")
        try:
            yield
            self.query("COMMIT")
        finally:
            self.connection.rollback()

    def begin_reading(self) -> None:
        """Everything that is read from now on is of one moment."""
        self.query("BEGIN")
        self.query("SELECT COUNT(*) FROM sqlite_master")  # The first read takes the lock.


@contextmanager
def connect(target: Path | str, file: Path, front_end: FrontEnd = SILENT) -> Iterator[Database]:
    """`target` is `file`, or "" for a temporary database that stands for it in messages."""
    try:
        with closing(sqlite3.connect(target, timeout=_TRY_S, isolation_level=None)) as connection:
            database = Database(connection, file, front_end)
            database.query("PRAGMA fullfsync = ON")  # Without it, macOS does not flush the drive.
            database.query(f"PRAGMA cache_size = -{_CACHE_KB}")
            yield database
    except sqlite3.DatabaseError as error:
        raise _explained(error, file) from None


def _code(error: sqlite3.DatabaseError) -> int:
    """The low byte of an extended result code is the primary one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explained(error: sqlite3.DatabaseError, file: Path) -> MeatnoseError:
    if _code(error) in _CANNOT_WRITE:
        return UnwritableJournalError(
            f"{file}: {error}. Check that the disk has room, and that the folder is not read-only."
        )
    return DamagedJournalError(f"{file} is damaged, or is not a journal ({error}).")
