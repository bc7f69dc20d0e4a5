"""One recording, from the request that starts it to its last frame."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from meatnose.agent.events import StateEntered, measuring, pass_on
from meatnose.agent.plan import Turn
from meatnose.errors import MeatnoseError
from meatnose.front_end import FrontEnd
from meatnose.link.connection import Connection, UnitBusyError
from meatnose.link.lines import Line
from meatnose.link.status import (
    RUNNING_STATES,
    Status,
    describe_fault,
    describe_state,
    describe_unused_fault,
)
from meatnose_firmware import states

# The unit only shows these. Cut to this length, any text fits a request.
_LABEL_BYTES = 48
_DAY_BYTES = 24
_QUIET_S = 2.0
_GO_ON = "Every finished recording is saved: run this command again to go on."


class SpoiltError(MeatnoseError):
    """The recording is of no use, but another try may do."""


@dataclass(frozen=True)
class Capture:
    begin: dict[str, Any]  # the fields of the `begin` line
    began_at: datetime
    counts: list[list[int]]


def wait_until_ready(unit: Connection, front_end: FrontEnd, after_a_fault: str = _GO_ON) -> Status:
    shown = None
    while (status := unit.status()).state != states.READY:
        if status.state == states.FAULT:
            raise _fault(status.reason, status.channel, status, after_a_fault)
        if status.state != shown:
            shown = status.state
            front_end.report(StateEntered(shown))
            front_end.note(f"The unit is {describe_state(shown)}.")
        unit.discard_events()
        pass_on(unit.next_event(_QUIET_S), front_end)
    if status.unused_fault:
        front_end.note(describe_unused_fault(*status.unused_fault, status.channels))
    return status


@contextmanager
def aborted_if_cancelled(unit: Connection) -> Iterator[None]:
    """A run that no one waits for would keep the unit busy for minutes."""
    try:
        yield
    except KeyboardInterrupt:
        with suppress(MeatnoseError):
            unit.request("abort")
        raise


def capture(unit: Connection, status: Status, turn: Turn, day: str, front_end: FrontEnd) -> Capture:
    """Every frame of the protocol, or an error. No gap is ever filled in."""
    frame_count = sum(status.timing[1:])
    counts: list[list[int]] = []
    begin, began_at = None, datetime.now(UTC).replace(microsecond=0)
    with (
        unit.watching(),
        measuring(front_end, status.channels, frame_count),
        aborted_if_cancelled(unit),
    ):
        _start(unit, turn, day)
        for line in _events_of_run(unit, front_end):
            pass_on(line, front_end)
            fields = line.fields
            if line.kind == "begin":
                begin = fields
            elif line.kind == "frame":
                if fields["number"] != len(counts) or len(fields["counts"]) != len(status.channels):
                    unit.request("abort")
                    break
                counts.append(fields["counts"])
            elif line.kind == "end":
                if fields["fault"] not in (None, "lost_frames"):
                    raise _fault(fields["fault"], fields["channel"], status, _GO_ON)
                if not fields["fault"] and not fields["complete"]:
                    raise SpoiltError("The recording was stopped on the unit.")
                if begin and not fields["fault"] and len(counts) == fields["frames"] >= frame_count:
                    # In a queue the delay goes on until the operator has put the sample in.
                    return Capture(begin, began_at, counts[-frame_count:])
                break
    raise SpoiltError(describe_fault("lost_frames", None, ()))


def _start(unit: Connection, turn: Turn, day: str) -> None:
    unit.discard_events()
    try:
        unit.request(
            "record",
            label=_cut(turn.label, _LABEL_BYTES),
            specimen=hashlib.sha256(turn.specimen.encode()).hexdigest()[:12],
            day=_cut(day, _DAY_BYTES),
        )
    except UnitBusyError:
        raise SpoiltError("The unit was no longer ready.") from None


def _events_of_run(unit: Connection, front_end: FrontEnd) -> Iterator[Line]:
    """Ends once the unit is found idle, in case the `end` line was lost."""
    running = True
    last_frame_s = time.monotonic()
    while True:
        line = unit.next_event(_QUIET_S if running else 0)
        # No frames come while the unit waits for its operator.
        front_end.check_cancelled()
        if line and line.kind != "frame":
            yield line
        elif line and line.fields["number"] >= 0:
            last_frame_s = time.monotonic()
            yield line
        elif not line and not running:
            return
        elif running and time.monotonic() - last_frame_s >= _QUIET_S:
            running = unit.status().state in RUNNING_STATES
            last_frame_s = time.monotonic()


def _cut(text: str, byte_count: int) -> str:
    return text.encode()[:byte_count].decode(errors="ignore")


def _fault(reason: str | None, channel: int | None, status: Status, advice: str) -> MeatnoseError:
    return MeatnoseError(f"{describe_fault(reason, channel, status.channels)} {advice}")
