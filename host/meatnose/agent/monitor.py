"""A unit's readings and events as they happen."""

import time
from collections.abc import Iterator

from meatnose.front_end import SILENT, FrontEnd
from meatnose.link.connection import Connection
from meatnose.link.lines import Line
from meatnose.link.status import RUNNING_STATES, Status

_STATUS_EVERY_S = 5.0


def follow(
    unit: Connection, seconds: float | None, front_end: FrontEnd = SILENT
) -> Iterator[Line | Status]:
    """The unit's events, and now and then its status, which has the climate and the battery."""
    end_s = time.monotonic() + (float("inf") if seconds is None else seconds)
    status = unit.status()
    yield status
    state, status_s = status.state, time.monotonic()
    with unit.watching():
        while time.monotonic() < end_s:
            front_end.check_cancelled()
            line = unit.next_event(0.2)
            if line:
                state = line.fields["state"] if line.kind == "state" else state
                yield line
            # A test is left in peace for as long as its frames keep coming.
            if line and state in RUNNING_STATES:
                status_s = time.monotonic()
            elif time.monotonic() - status_s > _STATUS_EVERY_S:
                # A unit that has restarted has forgotten that it is watched.
                unit.request("watch", on=True)
                status = unit.status()
                state, status_s = status.state, time.monotonic()
                yield status
