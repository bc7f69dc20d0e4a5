"""Copies a unit's log into a data set, and only then frees it."""

import hashlib
from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from meatnose.agent.events import pass_on
from meatnose.dataset import DatasetEditor, Frames, Recording, edit_dataset
from meatnose.dataset.counts import as_recording
from meatnose.dataset.unit_names import show_unit
from meatnose.errors import MeatnoseError
from meatnose.field.access import edit_journal, read_journal
from meatnose.field.gaps import Gap, find_gaps
from meatnose.field.journal import Journal
from meatnose.field.judging import unit_history
from meatnose.field.notes import tell_of_gaps
from meatnose.field.traces import baseline_of, until_verdict, with_entries
from meatnose.field.unlabelled import (
    DAMAGED_FOLDER,
    OTHER_CHANNELS_FOLDER,
    UnlabelledTraces,
    room_in_index,
)
from meatnose.field.verdicts import VerdictRow, from_log, local_time
from meatnose.files.durable import sync_folder, write_atomically
from meatnose.front_end import SILENT, FrontEnd
from meatnose.link.connection import Connection, UnitBusyError
from meatnose.link.status import Status
from meatnose_firmware.log import decoding

if TYPE_CHECKING:
    from meatnose_firmware.log.records import TraceHeader


@dataclass(frozen=True)
class Pulled:
    """The counts are of what is new to the data set."""

    unit: str
    name: str  # the identity again, if the unit has no name
    verdicts: int
    recordings: int
    damaged: int


@dataclass
class UnitLog:
    rows: list[VerdictRow] = field(default_factory=list)
    # By their channels, which a new board file may have changed.
    traces: dict[tuple[str, ...], list[tuple[Recording, Frames]]] = field(default_factory=dict)
    damaged: list[tuple[str, bytes]] = field(default_factory=list)


def pull(unit: Connection, out: Path, keep: bool = False, front_end: FrontEnd = SILENT) -> Pulled:
    """A pull that is cancelled stores nothing, and leaves the unit's log as it was."""
    status = _with_sides(unit, unit.status(), front_end)
    status.sensors = tuple(unit.sensor_names())
    # A data set that does not fit is refused before the wait for the download.
    with edit_dataset(out, status.channels, unit_counts=True):
        pass
    pulled = store_log(out, status, _read_log(unit, status, front_end), front_end)
    _tell_of_failure(unit, out, status, front_end)
    if not keep:
        # A test begun since the status has a higher number, so it stays for the next pull.
        _ask(unit, front_end, "release", through_test=status.test)
    return pulled


def _with_sides(unit: Connection, status: Status, front_end: FrontEnd) -> Status:
    """With them the office can judge a test by a label that states no share of pork."""
    labels = (_ask(unit, front_end, "label", index=n) for n in range(status.label_count))
    return status.model_copy(update={"sides": {e["label"]: e["adulterated"] for e in labels}})


def _tell_of_failure(unit: Connection, out: Path, status: Status, front_end: FrontEnd) -> None:
    """Only the journal knows which of a unit's verdicts turned out to be misses."""
    with read_journal(out) as journal:
        failure = unit_history(journal, status.unit).failure_since(status.check)
    if not failure:
        return
    front_end.note(f"TAKE THIS UNIT OUT OF USE. {failure.describe()}")
    if "failure" not in status.model_fields_set:
        front_end.note("Its firmware is too old to be told of that. Run `meatnose flash`.")
        return
    # An erased unit counts from 1 again, so the failure's own number may not fit its count.
    test = max(min(failure.moment.test or 0, status.test), status.check_test or 0)
    _ask(unit, front_end, "fail", reason=failure.reason, test=test)


def _read_log(unit: Connection, status: Status, front_end: FrontEnd) -> UnitLog:
    log = UnitLog()
    if files := list(_files(unit, front_end)):
        with front_end.progress("Pulling", len(files)) as advance:
            for name, size in files:
                _decode(name, _download(unit, name, size, front_end), status, log)
                advance()
    return log


def _ask(unit: Connection, front_end: FrontEnd, kind: str, **fields: Any) -> dict[str, Any]:
    waited = False
    while True:
        try:
            return unit.request(kind, **fields)
        except UnitBusyError:
            if not waited:
                front_end.note("Waiting for the unit to finish its test.")
            waited = True
            unit.discard_events()
            pass_on(unit.next_event(2), front_end)


def _files(unit: Connection, front_end: FrontEnd) -> Iterator[tuple[str, int]]:
    after = ""
    while page := _ask(unit, front_end, "files", after=after)["files"]:
        yield from page
        after = page[-1][0]


def _download(unit: Connection, name: str, size: int, front_end: FrontEnd) -> bytes:
    content = b""
    while len(content) < size:
        piece = b64decode(_ask(unit, front_end, "read", name=name, offset=len(content))["data"])
        if not piece:
            raise MeatnoseError(f"The unit's {name} ended early. Run this command again.")
        content += piece
    return content


def _decode(name: str, content: bytes, status: Status, log: UnitLog) -> None:
    damaged = 0
    try:
        if decoding.is_trace(name):
            header, values = decoding.decode_trace(content)
            if len(values):
                trace = _as_recording(header, values, status)
                log.traces.setdefault(tuple(header["channels"]), []).append(trace)
        else:
            rows, damaged = decoding.decode_rows(content)
            log.rows += [from_log(row, status.unit, status.simulated) for row in rows]
    except decoding.NewerLogError as error:
        raise MeatnoseError(f"Nothing was pulled: {error}. Upgrade meatnose.") from None
    except decoding.LogFormatError:
        damaged = 1
    if damaged:
        log.damaged.append((name, content))


def _as_recording(
    header: "TraceHeader", values: Sequence[int], status: Status
) -> tuple[Recording, Frames]:
    rows = np.reshape(values, (-1, len(header["channels"])))
    name = f"{status.unit} test {header['test']}"
    recording, frames = as_recording(name, rows, header["timing"], header, header["level"])
    moment = local_time(header["time"])
    return replace(
        recording,
        specimen=name,
        # Tests with no time make up one day, so that they cannot pass for several.
        day=moment.date().isoformat() if moment else f"before {date.today()}",
        unit=status.unit,
        test=header["test"],
        recorded_at=moment,
        protocol=header["protocol"],
        simulated=status.simulated,
        partial=header["partial"],
        purpose="field",
    ), frames


def store_log(out: Path, status: Status, log: UnitLog, front_end: FrontEnd) -> Pulled:
    """When this returns, all of the log is on disk."""
    recording_count = 0
    with edit_journal(out, front_end) as editor:
        journal = editor.journal
        added = [journal.add(row) for row in log.rows]
        room = room_in_index(editor.index.dataset) if log.traces else 0
        by_test = {row.test: row for row, _ in added}
        for recording, frames in log.traces.pop(status.channels, ()):
            row = by_test.get(recording.test or 0)
            name, is_new = _add(editor.index, recording, frames, row, editor.unlabelled, room <= 0)
            room -= is_new
            recording_count += is_new
            if row:
                baseline = baseline_of(recording, frames, status.channels)
                journal.update(row.model_copy(update={"recording": name, "baseline": baseline}))
        gaps = _add_pull(journal, status, editor.index.dataset.recordings)

        for name, content in log.damaged:
            path = out / DAMAGED_FOLDER / f"{_digest(content)}{Path(name).suffix}"
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
            sync_folder(out)
            front_end.note(
                f"Part of the unit's {name} was damaged. The whole file is kept as {path}."
            )

    for channels, traces in log.traces.items():
        path = out / OTHER_CHANNELS_FOLDER / _digest(repr(channels).encode())
        with edit_dataset(path, channels, unit_counts=True) as other:
            recording_count += sum(_add(other, *trace)[1] for trace in traces)
        sync_folder(out)
        front_end.note(
            f"Traces from an earlier board file have other channels. They are in {path}."
        )
    verdict_count = sum(is_new for _, is_new in added)
    name = show_unit(out, status.unit)
    tell_of_gaps(out, name, gaps, front_end)
    return Pulled(status.unit, name, verdict_count, recording_count, len(log.damaged))


def _add_pull(journal: Journal, status: Status, recordings: Sequence[Recording]) -> list[Gap]:
    """Returns the gaps in the unit's numbers, but for those that earlier pulls have told of."""
    earlier = journal.counters_at_pulls(status.unit)
    journal.add_pull(status)
    gaps = find_gaps(journal, status.unit, recordings)
    return [gap for gap in gaps if not earlier or gap.last > earlier[-1][1]]


def _add(
    editor: DatasetEditor,
    new: Recording,
    frames: Frames,
    row: VerdictRow | None = None,
    unlabelled: UnlabelledTraces | None = None,
    index_is_full: bool = False,
) -> tuple[str, bool]:
    """Add a trace unless it is there already. Returns its name, and whether it is new."""

    def stored(name: str) -> tuple[Recording, Frames] | None:
        if listed := editor.find(name):
            return listed, editor.dataset.frames(listed)
        return unlabelled.find(name) if unlabelled else None

    name, count = new.name, 1
    while namesake := stored(name):
        if np.array_equal(namesake[1].gas, frames.gas):
            return name, False
        count += 1
        name = f"{new.name} ({count})"
    new = replace(new, name=name, specimen=name)
    if row:
        new = with_entries(until_verdict(new, row), row.entries())
    # Only a verdict can bring its trace into the index later.
    may_wait = index_is_full and row and not new.label
    (unlabelled if unlabelled and may_wait else editor).add(new, frames)
    return name, True


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
