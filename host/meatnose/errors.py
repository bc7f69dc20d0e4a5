"""Mistakes that a user can mend."""

import errno
import os
import sys
import tempfile
from collections.abc import Collection


class MeatnoseError(Exception):
    """A problem that the user can mend. Its message names the cause, and the remedy if any."""


def check_choice(what: str, value: object, choices: Collection[object]) -> None:
    """None stands for no choice made."""
    if value is not None and value not in choices:
        listed = ", ".join(map(str, choices))
        raise MeatnoseError(f"{what} cannot be {value!r}. Choose from {listed}.")


def is_held(error: OSError) -> bool:
    """Whether Windows has refused a file because another program has it open.

    It gives the same error for a folder and for a read-only file.
    """
    if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename:
        return os.path.isfile(error.filename) and os.access(error.filename, os.W_OK)
    return False


def describe_held(error: OSError) -> str:
    return f"{error.filename} is open in another program, such as a spreadsheet."


def explain(error: MeatnoseError | OSError) -> str:
    """What a front end says when something has failed."""
    if isinstance(error, MeatnoseError):
        return str(error)
    if is_held(error):
        return f"{describe_held(error)} Close it there, and run this command again."
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if error.errno == errno.ENOSPC:
        # Every write of ours to a file names it, which leaves these two.
        scratch = f" or in {tempfile.tempdir}" if tempfile.tempdir else ""
        return f"{error.strerror}, where the command's output goes{scratch}"
    return str(error)
