"""Starts a journal from verdicts.csv: the first release's only copy, or a lost journal's view."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from meatnose.dataset import Recording
from meatnose.dataset.unit_names import is_rounded
from meatnose.errors import MeatnoseError
from meatnose.field import table
from meatnose.field.changes import as_time
from meatnose.field.entries import JournalEditor, SavedTable
from meatnose.field.intake.outcome import Intake
from meatnose.field.intake.restoring import logged_verdict
from meatnose.field.traces import RECORDED, baseline_of, until_verdict
from meatnose.field.typed_text import parse_entry
from meatnose.field.verdicts import ENTERED, Entries, VerdictRow
from meatnose.files.spreadsheet import Sheet, as_saved, read_sheet
from meatnose.files.versions import NewerFormatError

# Whatever else a table lacks can be told from these, or was never known.
_NEEDED = ("unit", "test", "verdict", "outcome", "seconds", "boot", "uptime_s", "simulated")
_FIRST_WITH_A_JOURNAL = 2  # the version from which a table is only a view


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
        row = logged_verdict(cells, trace, sound_units, f"{path}, row {number}")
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
        key = editor.journal.add(row, is_restored=True)[0].key
        if waiting:
            typed.append((number, key, waiting))
    intake.restored = editor.journal.count_verdicts() if _is_view(sheet) else 0
    saved = SavedTable("", as_time(datetime.fromtimestamp(path.stat().st_mtime)))
    for number, key, waiting in typed:
        try:
            if stored := editor.journal.row(key):
                intake.changes += filter(None, [editor.enter(stored, waiting, sheet=saved)])
        except MeatnoseError as error:
            intake.problems.append(f"Row {number}: {error}")
    return intake


def _is_view(sheet: Sheet) -> bool:
    versions = {str(each) for each in range(_FIRST_WITH_A_JOURNAL, table.VERSION + 1)}
    return any(row.get("version", "").strip() in versions for row in sheet.rows)


def _as_current(sheet: Sheet, path: Path) -> Sheet:
    for heading in _NEEDED:
        if heading not in sheet.headings:
            raise MeatnoseError(f"{path} has lost its column {heading!r}. Restore it from a copy.")
    versions = {row.get("version", "").strip() for row in sheet.rows}
    if later := [each for each in versions if each.isdecimal() and float(each) > table.VERSION]:
        raise NewerFormatError(f"{path} has version {later[0]}. Upgrade meatnose.")
    if _is_view(sheet):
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
