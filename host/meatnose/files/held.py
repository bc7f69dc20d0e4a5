"""Files that another program has open. Windows lets no one replace such a file."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from meatnose.errors import describe_held, is_held
from meatnose.front_end import Event, FrontEnd

# Another command that reads the file, or a virus scanner, lets go well within this time.
PATIENCE_S = 2.0
_RETRY_S = 0.05


@dataclass(frozen=True)
class FileHeld(Event):
    advice: str


def move_into_place(source: Path, target: Path) -> None:
    """Rename over `target`, waiting out a brief reader of either. An error names `target`."""
    deadline = time.monotonic() + (PATIENCE_S if sys.platform == "win32" else 0)
    while True:
        try:
            source.replace(target)
            return
        except OSError as error:
            if not isinstance(error, PermissionError) or time.monotonic() >= deadline:
                raise OSError(error.errno, error.strerror, str(target)) from error
        time.sleep(_RETRY_S)


def save_once_closed(save: Callable[[], object], front_end: FrontEnd) -> None:
    """For work that is dear to repeat: ask for a file in the way to be closed, and wait for that.

    `save` starts afresh each time, so it sees whatever the other program has saved.
    """
    asked_for = None
    while True:
        try:
            save()
            return
        except OSError as error:
            if not is_held(error):
                raise
            if error.filename != asked_for:
                asked_for = error.filename
                advice = f"{describe_held(error)} Close it there. Saving waits until then."
                front_end.report(FileHeld(advice))
                front_end.note(advice)
        front_end.check_cancelled()
        time.sleep(_RETRY_S)
