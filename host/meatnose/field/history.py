"""The folder history/: one small file for each command that has changed the journal.

A file there has a name of its own and never changes. So it is still there after another copy of
the folder is copied over this one, after a sync, and after the journal is restored or deleted.
Whatever the journal lacks is then folded in from these files.
"""

import gzip
import hashlib
import time
import zlib
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from meatnose.dataset.store import read_contents
from meatnose.field.entries import JournalEditor
from meatnose.field.journal import Journal, open_extract
from meatnose.field.merging import Copy, Folding
from meatnose.field.traces import RECORDING_FORM
from meatnose.files.durable import remove_drafts, sync_folder, write_atomically
from meatnose.front_end import FrontEnd

HISTORY_FOLDER = "history"
_SUFFIX = ".sqlite.gz"
_MOST_ITEMS = 20_000  # in one file, which is read into memory whole
# A sync tool may deliver a history file before the traces that it names.
_LONGEST_SYNC_S = 7 * 24 * 3600


def unread_files(path: Path, journal: Journal) -> list[Path]:
    """Oldest first."""
    folder, known = path / HISTORY_FOLDER, journal.history_files() if journal.is_current else ()
    names = sorted(each.name for each in folder.glob(f"[0-9]*{_SUFFIX}"))
    return [folder / name for name in names if name not in known]


def read_history(editor: JournalEditor, front_end: FrontEnd) -> tuple[Folding, list[str]]:
    """Fold in the files that the journal lacks. Also gives what could not be read."""
    journal, folding, problems = editor.journal, Folding(editor, front_end), []
    files = []
    for file in unread_files(editor.path, journal):
        if content := _unpacked(file):
            files.append(file)
            with open_extract(content, file) as extract:
                folding.expect(extract)
        else:
            problems.append(f"{file} is incomplete. If no sync is still under way, delete it.")
    journal.archives = False
    try:
        for file in files:
            unread = len(folding.recordings.unread)
            with open_extract(_unpacked(file), file) as extract:
                folding.fold(Copy(extract, editor.path))
            is_recent = time.time() - file.stat().st_mtime < _LONGEST_SYNC_S
            if len(folding.recordings.unread) == unread or not is_recent:
                journal.add_history_file(file.name)
    finally:
        journal.archives = True
    return folding, [*problems, *dict.fromkeys(folding.recordings.unread)]


def _unpacked(file: Path) -> bytes:
    """Empty if the file is cut short or fails its checksum."""
    try:
        return gzip.decompress(file.read_bytes())
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return b""


def write_history(path: Path, journal: Journal) -> None:
    """Write what no file has yet. The journal has committed it, so a failure loses nothing."""
    index = cache(lambda: read_contents(path).entries)

    def describe(name: str) -> tuple[str, str] | None:
        if entry := index().get(name):
            return RECORDING_FORM.dump_json(entry.recording).decode(), entry.file
        return journal.unlabelled(name)

    folder = path / HISTORY_FOLDER
    while content := journal.extract_unarchived(_MOST_ITEMS, describe):
        if not folder.exists():
            folder.mkdir()
            sync_folder(path)
        remove_drafts(folder)
        digest = hashlib.sha256(content).hexdigest()[:12]
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{digest}{_SUFFIX}"
        write_atomically(folder / name, gzip.compress(content, compresslevel=1))
        with journal.writing():
            journal.mark_archived(_MOST_ITEMS, name)
