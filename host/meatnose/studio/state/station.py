"""The one thread that owns a unit's port. It watches the unit, and runs jobs on it in turn."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from meatnose.agent.monitor import follow
from meatnose.agent.testing import Verdict
from meatnose.errors import MeatnoseError
from meatnose.front_end import Cancelled, FrontEnd
from meatnose.link.connection import (
    Connection,
    LinkLostError,
    NoFirmwareError,
    UnitBusyError,
    connect,
)
from meatnose.link.lines import Line
from meatnose.link.status import RUNNING_STATES, Status
from meatnose.studio.state.jobs import Job, describe_error
from meatnose.studio.state.readings import Readings

# A board is blank if MicroPython answers and the firmware does not. While it is being flashed,
# the port is handed over.
Link = Literal["none", "connecting", "connected", "blank", "lost", "handed_over"]

_RETRY_S = 1.0
# A unit is asked for its status every five seconds, and the link gives up only after twenty.
_SILENCE_S = 7.0


@dataclass(frozen=True)
class _Order:
    job: Job
    work: Callable[[Any, Job], object]
    takes_port: bool


class _Interruption(FrontEnd):
    def __init__(self, is_due: Callable[[], object]) -> None:
        self._is_due = is_due

    def check_cancelled(self) -> None:
        if self._is_due():
            raise Cancelled


class Station:
    """Pages read its attributes at any time. Only its thread speaks to the unit."""

    def __init__(self) -> None:
        self.port: str | None = None
        self.link: Link = "none"
        self.trouble = ""
        self.status: Status | None = None
        self.state: str | None = None
        self.sensors: tuple[str, ...] = ()
        self.readings: Readings | None = None
        self.verdict: Verdict | None = None
        self.job: Job | None = None
        self._order: _Order | None = None
        self._requests: deque[tuple[str, dict[str, object]]] = deque()
        self._choices = 0  # counts the calls of `choose_port`
        self._heard_at = 0.0
        self._is_closed = False
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return bool(self.job and self.job.is_running)

    @property
    def is_silent(self) -> bool:
        return self.link == "connected" and time.monotonic() - self._heard_at > _SILENCE_S

    def choose_port(self, port: str | None) -> None:
        """Connect afresh, or with None let go of the port, so that a command can use it."""
        if self.job:
            self.job.cancel()
        self.port, self.trouble = port, ""
        self._choices += 1
        self._woken.set()

    def run(self, job: Job, work: Callable[[Connection, Job], object]) -> None:
        if self.link != "connected":
            raise MeatnoseError("No unit is connected.")
        self._take(_Order(job, work, takes_port=False))

    def run_on_port(self, job: Job, work: Callable[[str, Job], object]) -> None:
        """For work that stops the firmware, and so opens the port by itself."""
        self._take(_Order(job, work, takes_port=True))

    def request(self, kind: str, **fields: object) -> None:
        """Send a short request, such as a press, even while a job has the connection."""
        self._requests.append((kind, fields))

    def close(self, patience_s: float) -> None:
        self._is_closed = True
        self.choose_port(None)
        self._thread.join(patience_s)

    def _take(self, order: _Order) -> None:
        if self.is_busy:
            raise MeatnoseError("The unit is busy with another job. Let it finish, or stop it.")
        self.job, self._order = order.job, order
        self._woken.set()

    def _serve(self) -> None:
        has_answered = None  # the choice of port whose unit did
        while not self._is_closed:
            self._woken.clear()
            choice, port = self._choices, self.port
            if order := self._order:
                self._order = None
                self._hand_over(order, port)
            elif not port:
                self.link = "none"
                self._woken.wait()
            else:
                if self._attend(port, choice):
                    has_answered = choice
                if self.link in ("blank", "lost") and not self._order:
                    # A cable that was pulled may come back. Any other device is left in peace.
                    comes_back = self.link == "lost" and has_answered == choice
                    self._woken.wait(_RETRY_S if comes_back else None)

    def _hand_over(self, order: _Order, port: str | None) -> None:
        def work(job: Job) -> object:
            if not (port and order.takes_port):
                raise MeatnoseError(self.trouble or "No unit is connected.")
            self.link, self.trouble = "handed_over", ""
            return order.work(port, job)

        order.job.run(work)

    def _attend(self, port: str, choice: int) -> bool:
        """Stay with the unit until something else is due. Returns whether it answered."""
        interruption = _Interruption(lambda: self._order or self._choices != choice)
        answered = False
        if not self.trouble:
            self.link = "connecting"
        try:
            with connect(port, front_end=interruption) as unit, unit.watching():
                self._greet(unit)
                answered = True
                while self._choices == choice and not (self._order and self._order.takes_port):
                    if self._order:
                        self._run_order(unit, self._order)
                    else:
                        self._watch(unit, interruption)
        except Cancelled:
            pass
        except Exception as error:
            self.trouble = describe_error(error)
            self.link = "blank" if isinstance(error, NoFirmwareError) else "lost"
        finally:
            if self.link == "connected":
                self.link = "connecting"
            self.status = self.state = self.readings = self.verdict = None
        return answered

    def _greet(self, unit: Connection) -> None:
        self.sensors = tuple(unit.sensor_names())
        status = unit.status()
        self.readings = Readings(len(status.channels), status.timing[0])
        self.status, self.state = status, status.state
        self._requests.clear()
        self._heard_at = time.monotonic()
        unit.on_line = self._hear
        unit.while_waiting = lambda: self._send_requests(unit)
        self.link, self.trouble = "connected", unit.clock_trouble or ""

    def _watch(self, unit: Connection, interruption: FrontEnd) -> None:
        with suppress(Cancelled):
            for event in follow(unit, None, interruption):
                if isinstance(event, Status):
                    self.status, self.state = event, event.state
                elif event.kind == "state" and event.fields["state"] not in RUNNING_STATES:
                    self.status = unit.status()

    def _run_order(self, unit: Connection, order: _Order) -> None:
        def keep_reading() -> None:
            self._send_requests(unit)
            unit.listen()

        self._order, job = None, order.job
        job.wait_a_moment = keep_reading
        job.run(lambda _: order.work(unit, job))
        if isinstance(job.error, LinkLostError):
            raise job.error

    def _send_requests(self, unit: Connection) -> None:
        while self._requests:
            kind, fields = self._requests.popleft()
            with suppress(UnitBusyError):
                unit.request(kind, **fields)

    def _hear(self, line: Line) -> None:
        assert self.readings
        self._heard_at = time.monotonic()
        if line.kind == "frame":
            self.readings.add(line.fields["number"], line.fields["counts"])
        elif line.kind == "state":
            self.state = line.fields["state"]
        elif line.kind == "begin":
            self.verdict = None
            self.readings.begin_run()
        elif line.kind == "verdict":
            self.verdict = line.fields
