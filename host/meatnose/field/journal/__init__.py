"""journal.sqlite: every pulled verdict, each change to its entries, and each pull's status.

All of the project's SQL is in this package.
"""

from meatnose.field.journal.database import UnwritableJournalError
from meatnose.field.journal.journal import Journal
from meatnose.field.journal.opening import JOURNAL_FILE, open_extract, open_journal, open_private
from meatnose.field.journal.schema import StoredVerdict

__all__ = [
    "JOURNAL_FILE",
    "Journal",
    "StoredVerdict",
    "UnwritableJournalError",
    "open_extract",
    "open_journal",
    "open_private",
]
