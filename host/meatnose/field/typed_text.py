"""From the text that a person types to the entry that is stored."""

import re

from meatnose.dataset.names import clean_name, spelling_key
from meatnose.errors import MeatnoseError
from meatnose.field.verdicts import NEGATIVE, OWN, POSITIVE

_RESULTS = dict.fromkeys((POSITIVE, "positif", "pos"), POSITIVE) | dict.fromkeys(
    (NEGATIVE, "negatif", "neg"), NEGATIVE
)
_LONGEST_NOTE = 10_000


def parse_entry(field: str, text: str) -> str | int | None:
    """A field's value as it is stored. Blank text stands for none."""
    if not text.strip():
        return None
    if field == "result":
        if spelling_key(text) not in _RESULTS:
            raise MeatnoseError(f"A result is {POSITIVE} or {NEGATIVE}, not {text!r}.")
        return _RESULTS[spelling_key(text)]
    if field == "pork_percent":
        if not (whole := re.fullmatch(r"\s*(100|[0-9]{1,2})([.,]0{1,2})?\s*%?\s*", text)):
            raise MeatnoseError(f"A share of pork is a whole number up to 100, not {text!r}.")
        return int(whole[1])
    if field == "note":
        if len(text) > _LONGEST_NOTE:
            raise MeatnoseError(f"A note has at most {_LONGEST_NOTE:,} characters.")
        return text.encode(errors="backslashreplace").decode()
    if field in ("place", "seller"):
        text = " ".join(text.split())
    return text if field.startswith(OWN) else clean_name(text, field)
