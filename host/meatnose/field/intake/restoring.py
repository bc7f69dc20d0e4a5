"""A verdict from a row of a table, with what a spreadsheet has spoilt put right."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from meatnose.dataset import Recording
from meatnose.dataset.unit_names import is_rounded, rounded_identity
from meatnose.errors import MeatnoseError
from meatnose.field.intake.identity import units_rounded_to
from meatnose.field.table import HEADINGS
from meatnose.field.verdicts import ENTERED, VerdictRow, verdict_key
from meatnose.files.spreadsheet import parse_row
from meatnose.verdict_words import PORK

_LOGGED = set(HEADINGS) - {*ENTERED, "time", "key"}
_FINDING = re.compile(r"(NO )?([A-Z]+) FOUND")
_FIRST_YEAR = 2020  # the first release turned a spreadsheet's day numbers into 1970
_MOST_ATTEMPTS = 4  # tests of one unit with the same counters


def logged_verdict(
    cells: Mapping[str, str], trace: Recording | None, units: list[str], place: str
) -> VerdictRow:
    """What the unit logged, with no entries. `units` are the identities that it may have."""
    filled = {
        name: cell.strip() for name, cell in cells.items() if name in _LOGGED and cell.strip()
    }
    row = parse_row(VerdictRow, filled, place)
    if trace and trace.unit:
        row.unit = trace.unit
    elif is_rounded(row.unit):
        meant = units_rounded_to(row.unit, units)
        if len(meant) != 1:
            raise rounded_identity(row.unit, place)
        row.unit = meant[0]
    if said := _FINDING.match(row.verdict):
        row.adulterated, row.finds = not said[1], None if said[2] == PORK else said[2]
    if row.verdict.endswith("(TRIAL)") and not row.trial:
        row.trial = "on trial"
    written = _time(cells.get("time", ""))
    logged_at = trace.recorded_at.astimezone() if trace and trace.recorded_at else None
    row.time = written if logged_at in (None, written) else logged_at
    if not row.time and cells.get("time", "").strip():
        row.own["time as saved"] = cells["time"]  # 03/04 may be March or April.
    return row


def verdict_with_key(
    key: str, cells: Mapping[str, str], trace: Recording | None, units: Iterable[str]
) -> VerdictRow:
    """The key is a digest of the unit and its counters. So a row that was made up has no fit."""
    # A trace's name begins with its unit's identity, and no spreadsheet rounds it there.
    known = sorted({*units, cells.get("recording", "").partition(" ")[0]})
    row = logged_verdict(cells, trace, known, "The journal lacks its test, and it is incomplete")
    for unit in (row.unit, *units_rounded_to(row.unit, known)):
        row.unit = unit
        if any(key == verdict_key(vars(row), attempt) for attempt in range(_MOST_ATTEMPTS)):
            return row
    raise MeatnoseError(
        "The journal lacks its test, and its key does not fit its unit and test. If it comes from "
        "another copy of the data set, run `meatnose merge` with that copy."
    )


def _time(cell: str) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(cell.strip())
        if moment.year >= _FIRST_YEAR:
            return moment if moment.tzinfo else moment.astimezone()
    return None
