"""Starts a journal from verdicts.csv: the first release's only copy, or a lost journal's view."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from meatnose.dataset import Recording
from meatnose.dataset.unit_names import is_rounded, rounded_identity
from meatnose.errors import MeatnoseError
from meatnose.field import table
from meatnose.field.entries import JournalEditor, parse_entry
from meatnose.field.intake import Intake, units_rounded_to
from meatnose.field.traces import RECORDED, baseline_of, until_verdict
from meatnose.field.verdicts import ENTERED, Entries, VerdictRow
from meatnose.files.spreadsheet import Sheet, as_saved, parse_row, read_sheet
from meatnose.files.versions import NewerFormatError
from meatnose.verdict_words import PORK

# Whatever else a table lacks can be told from these, or was never known.
_NEEDED = ("unit", "test", "verdict", "outcome", "seconds", "boot", "uptime_s", "simulated")
_LOGGED = set(table.HEADINGS) - {*ENTERED, "time", "key"}
_FINDING = re.compile(r"(NO )?([A-Z]+) FOUND")
_FIRST_YEAR = 2020  # the first release turned a spreadsheet's day numbers into 1970


def migrate(editor: JournalEditor, path: Path) -> Intake:
    """The changes are those of labels and notes that were typed and never reached the index."""
    sheet = _as_current(read_sheet(path, table.HEADINGS), path)
    own = [each for each in sheet.headings if each not in table.HEADINGS]
    editor.journal.set_fact("own_headings", [each for each in own if each])
    recordings = {each.name: each for each in editor.index.dataset.recordings}
    units = {each.unit for each in recordings.values()} | {row["unit"] for row in sheet.rows}
    sound_units = sorted(each for each in units if each and not is_rounded(each))
    dataset, intake, typed = editor.index.dataset, Intake(), []
    for number, cells in enumerate(sheet.rows, start=2):
        trace = recordings.get(cells.get("recording", ""))
        row = _verdict(cells, trace, sound_units, f"{path}, row {number}")
        row.own |= {
            table.own_heading(name, sheet.headings.index(name)): str(as_saved(cells[name]))
            for name in own
            if cells[name]
        }
        if trace:
            with suppress(MeatnoseError):  # `info` is the one to report a damaged trace.
                row.baseline = baseline_of(trace, dataset.frames(trace), dataset.channels)
            editor.index.update(until_verdict(trace, row))
        row, waiting = _with_entries(row, cells, trace, intake, number)
        key = editor.journal.add(row)[0].key
        typed += [(number, key, waiting)] * bool(waiting)
    for number, key, waiting in typed:
        try:
            if stored := editor.journal.row(key):
                intake.changes += filter(None, [editor.enter(stored, waiting)])
        except MeatnoseError as error:
            intake.problems.append(f"Row {number}: {error}")
    return intake


def _as_current(sheet: Sheet, path: Path) -> Sheet:
    for heading in _NEEDED:
        if heading not in sheet.headings:
            raise MeatnoseError(f"{path} has lost its column {heading!r}. Restore it from a copy.")
    versions = {row.get("version", "").strip() for row in sheet.rows}
    if later := [each for each in versions if each.isdecimal() and float(each) > table.VERSION]:
        raise NewerFormatError(f"{path} has version {later[0]}. Upgrade meatnose.")
    if str(table.VERSION) in versions:
        return sheet
    # A user's own column may have one of the new headings. A place is a place all the same.
    theirs = ["control", "finds", "key", "unit_name"]
    try:
        for row in sheet.rows:
            parse_entry("result", row.get("result", ""))
    except MeatnoseError:
        theirs.append("result")
    for heading in theirs:
        if heading in sheet.headings:
            sheet = sheet.with_column(heading)
    return sheet


def _verdict(
    cells: dict[str, str], trace: Recording | None, units: list[str], place: str
) -> VerdictRow:
    """What the unit logged, with what a spreadsheet has spoilt put right."""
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


def _time(cell: str) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(cell.strip())
        if moment.year >= _FIRST_YEAR:
            return moment if moment.tzinfo else moment.astimezone()
    return None


def _with_entries(
    row: VerdictRow, cells: dict[str, str], trace: Recording | None, intake: Intake, number: int
) -> tuple[VerdictRow, Entries]:
    """The row with the entries that hold already, and those that its recording still lacks."""
    entries = {}
    for name in ENTERED:
        try:
            entries[name] = parse_entry(name, cells.get(name, ""))
        except MeatnoseError as error:
            intake.problems.append(f"Row {number}: {error}")
    entries = {name: value for name, value in entries.items() if value is not None}
    waiting = {}
    if trace and trace.label:
        # The index is what trained, and the one place where a label could be corrected by hand.
        if entries.get("label", trace.label) != trace.label:
            intake.problems.append(
                f"Row {number}: test {row.test} is {entries['label']} here, but {trace.label} in "
                "the index, which stands. `meatnose label` changes it."
            )
        entries |= {"label": trace.label, "pork_percent": trace.pork_percent}
    elif "label" in entries and (trace or "pork_percent" not in entries):
        waiting = {name: entries.pop(name) for name in RECORDED if name in entries}
    if trace and entries.get("specimen", trace.specimen) != trace.specimen == trace.name:
        waiting["specimen"] = entries.pop("specimen")
    return row.with_entries(entries) if entries else row, waiting
