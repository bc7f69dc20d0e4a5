"""Mistakes that a user can mend."""

from collections.abc import Collection


class MeatnoseError(Exception):
    """A problem that the user can mend. Its message names the cause, and the remedy if any."""


def check_choice(what: str, value: object, choices: Collection[object]) -> None:
    """None stands for no choice made."""
    if value is not None and value not in choices:
        listed = ", ".join(map(str, choices))
        raise MeatnoseError(f"{what} cannot be {value!r}. Choose from {listed}.")
