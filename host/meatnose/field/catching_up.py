"""Brings the journal level with the rest of its folder: with history/, and with the table."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from meatnose.field.entries import JournalEditor
from meatnose.field.history import read_history, unread_files
from meatnose.field.intake import Intake, migrate, take_in
from meatnose.field.journal import Journal
from meatnose.field.table import TABLE_FILE
from meatnose.front_end import FrontEnd

REBUILT = "rebuilt"  # the fact that holds the day on which a lost journal was built again


@dataclass
class CaughtUp:
    intake: Intake = field(default_factory=Intake)
    was_lost: bool = False  # There was no journal, though the other files show that there had been.
    is_migrated: bool = False  # The journal was started from the table.
    # What history/ had, and the journal lacked.
    verdicts: int = 0
    entries: int = 0
    conflicts: int = 0
    unread: list[str] = field(default_factory=list)


def is_caught_up(path: Path, journal: Journal) -> bool:
    """Whether a journal of any version has all that its folder holds, and its table shows it."""
    return bool(
        journal.exists
        and journal.fact("table_is_current")
        and journal.fact("table_digest") == table_digest(path)
        and not unread_files(path, journal)
    )


def catch_up(editor: JournalEditor, front_end: FrontEnd) -> CaughtUp:
    journal, table = editor.journal, editor.path / TABLE_FILE
    digest, is_new = table_digest(editor.path), not journal.exists
    journal.upgrade()
    has_history = bool(unread_files(editor.path, journal))
    folding, unread = read_history(editor, front_end)
    done = CaughtUp(Intake(), is_new and has_history, False, folding.verdicts, folding.entries)
    done.conflicts, done.unread = folding.conflicts, unread
    if digest != journal.fact("table_digest"):
        if digest and is_new and not journal.count_verdicts():
            done.intake, done.is_migrated = migrate(editor, table), True
            done.was_lost |= bool(done.intake.restored)
        elif digest:
            done.intake = take_in(editor, table)
        journal.set_fact("table_digest", digest)
        journal.set_fact("table_is_current", False)
    if done.was_lost:
        journal.set_fact(REBUILT, date.today().isoformat())
    return done


def table_digest(path: Path) -> str | None:
    table = path / TABLE_FILE
    if not table.exists():
        return None
    with table.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
