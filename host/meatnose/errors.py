"""Mistakes that a user can mend."""

import errno
import tempfile
from collections.abc import Collection


class MeatnoseError(Exception):
    """A problem that the user can mend. Its message names the cause, and the remedy if any."""


def check_choice(what: str, value: object, choices: Collection[object]) -> None:
    """None stands for no choice made."""
    if value is not None and value not in choices:
        listed = ", ".join(map(str, choices))
        raise MeatnoseError(f"{what} cannot be {value!r}. Choose from {listed}.")


def explain(error: MeatnoseError | OSError) -> str:
    """What a front end says when something has failed."""
    if isinstance(error, MeatnoseError):
        return str(error)
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if error.errno == errno.ENOSPC:
        # Every write of ours to a file names it, which leaves these two.
        scratch = f" or in {tempfile.tempdir}" if tempfile.tempdir else ""
        return f"{error.strerror}, where the command's output goes{scratch}"
    return str(error)
