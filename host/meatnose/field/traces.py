"""How a verdict and its entries bear on the recording that holds its trace."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
from pydantic import TypeAdapter

from meatnose.dataset import Frames, Recording
from meatnose.dataset.index import Entry
from meatnose.field.verdicts import OWN_IN_INDEX, Entries, VerdictRow
from meatnose_firmware.screening.verdict import DECIDED, UNSURE

RECORDED = ("label", "pork_percent", "specimen", "note")  # the entries that a recording has too
RECORDING_FORM = TypeAdapter(Recording)
_FIELDS = {field.name for field in fields(Recording)}


def until_verdict(trace: Recording, row: VerdictRow) -> Recording:
    """The phases end at the verdict, since the meat may have been taken away from then on."""
    trace = replace(trace, purpose="control" if row.control else "field")
    if row.outcome not in (DECIDED, UNSURE):
        return trace
    # A trace lacks the frames of a last, unfinished row.
    reaches_it = (trace.frames + 1) * trace.period_s > trace.delay_s + row.seconds
    if row.seconds <= 0 or not reaches_it:
        return replace(trace, partial=True)
    sample_s = min(trace.sample_s, row.seconds)
    purge_s = min(trace.purge_s, row.seconds - sample_s)
    return replace(trace, sample_s=sample_s, purge_s=purge_s, partial=False)


def held_entries(row: VerdictRow | None, entry: Entry | None) -> Entries:
    """All that can be entered for a test, as JSON values: its verdict's and its recording's fields.

    Where both have a value, the index comes first, since that is what trains.
    """
    entries = row.entries() if row else {}
    if not entry:
        return entries
    recorded: Entries = RECORDING_FORM.dump_python(entry.recording, mode="json", exclude={"name"})
    if entry.recording.specimen == entry.recording.name and (row or entry.recording.is_test):
        recorded["specimen"] = None  # A trace is its own specimen until someone names one.
    cells = {OWN_IN_INDEX + heading: cell for heading, cell in entry.user_cells.items() if cell}
    typed = {field: recorded[field] for field in ("specimen", "note") if recorded[field]}
    if recorded["label"]:
        typed |= {field: recorded[field] for field in ("label", "pork_percent")}
    return recorded | cells | entries | typed


def with_entries(recording: Recording, entries: Entries) -> Recording:
    """Entries of its verdict alone are passed over."""
    changed = {field: value for field, value in entries.items() if field in _FIELDS}
    if "specimen" in changed and not changed["specimen"] and recording.purpose:
        changed["specimen"] = recording.name
    return RECORDING_FORM.validate_python(vars(recording) | changed)


def own_cells(entry: Entry, entries: Entries) -> dict[str, str]:
    """A recording's cells in the user's own columns of the index, with these entries."""
    return entry.user_cells | {
        field.removeprefix(OWN_IN_INDEX): cell or ""
        for field, cell in entries.items()
        if field.startswith(OWN_IN_INDEX)
    }


def baseline_of(trace: Recording, frames: Frames, channels: Sequence[str]) -> dict[str, int]:
    """Each channel's median in clean air. Empty if the trace has none."""
    clean = frames.gas[frames.time_s + trace.period_s <= trace.delay_s]
    if not len(clean):
        return {}
    return dict(zip(channels, map(round, np.median(clean, axis=0).tolist()), strict=True))
