"""Second copies of a data set's own files, such as a sync tool leaves when two people have written.

Dropbox calls one `journal (Ani's conflicted copy).sqlite`, OneDrive `journal-LAPTOP.sqlite`, and
Syncthing `journal.sync-conflict-20270301-101500-ABCDEFG.sqlite`. All keep the stem and the suffix.
"""

from pathlib import Path

from meatnose.dataset.store import INDEX_FILE
from meatnose.dataset.unit_names import NAMES_FILE
from meatnose.field.journal import JOURNAL_FILE, Journal
from meatnose.field.table import TABLE_FILE

_FACT = "merged_strays"


def _original_of(file: Path) -> str | None:
    """The name of the data set's own file of which this may be a copy."""
    name = file.name.lower()
    for original in map(Path, (JOURNAL_FILE, INDEX_FILE, NAMES_FILE, TABLE_FILE)):
        rest = name.removeprefix(original.stem)
        if rest != name and name.endswith(original.suffix) and not rest[0].isalpha():
            return original.name
    return None


def unmerged_strays(path: Path, journal: Journal | None) -> list[Path]:
    """Journals come first, since they explain what the other files hold."""
    merged = (journal and journal.fact(_FACT)) or {}
    strays = [
        file
        for file in sorted(path.iterdir())
        if _original_of(file) not in (None, file.name.lower())
        and file.is_file()
        and merged.get(file.name) != _state(file)
    ]
    return sorted(strays, key=lambda file: _original_of(file) != JOURNAL_FILE)


def mark_merged(file: Path, journal: Journal) -> None:
    journal.set_fact(_FACT, (journal.fact(_FACT) or {}) | {file.name: _state(file)})


def _state(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, int(status.st_mtime)]
