"""The names that a data set stores, so that no slip of the keyboard makes one class two."""

import unicodedata
from collections.abc import Iterable

from meatnose.dataset.recording import AIR
from meatnose.errors import MeatnoseError

_LONGEST_NAME = 200


def clean_name(text: str, what: str) -> str:
    """A label, day or specimen as it is stored."""
    name = unicodedata.normalize("NFC", text.strip())
    if not name:
        raise MeatnoseError(f"A {what} cannot be empty.")
    if len(name) > _LONGEST_NAME:
        raise MeatnoseError(f"A {what} has at most {_LONGEST_NAME} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise MeatnoseError(f"The {what} {name!r} holds a character that is not text.")
    return name


def check_spelling(labels: Iterable[str], known: Iterable[str | None]) -> None:
    """Beef and beef would be trained as two classes."""
    spellings = {label.casefold(): label for label in (*known, AIR) if label}
    exact = set(known)
    for label in labels:
        other = spellings.setdefault(label.casefold(), label)
        if other != label and label not in exact:
            raise MeatnoseError(f"The labels {label!r} and {other!r} differ only in case.")
