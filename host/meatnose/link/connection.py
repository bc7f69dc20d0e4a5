"""A conversation with a running unit over the link."""

import random
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from typing import Any

import serial
from pydantic import ValidationError

from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, FrontEnd
from meatnose.link.lines import SEQUENCE_COUNT, Line, LineReader, encode
from meatnose.link.ports import close_port, describe_failure, open_port
from meatnose.link.status import Status
from meatnose_firmware.drivers.clock import SETBACK_S
from meatnose_firmware.link.lines import CREDIT_BYTES, VERSION

# Long enough for a board that restarts when its port is opened.
PATIENCE_S = 20.0
_RETRY_S = 1.0
_REMEMBERED_LINES = 256
_CHATTER_BYTES = 1024
# The oldest give way when `listen` is called for hours, as at a prompt that is left open.
_MOST_UNREAD_LINES = 10_000

# Ctrl-B leaves the raw REPL and shows the prompt. A running unit takes it for a damaged line.
_SHOW_PROMPT = b"\r\x02"
_PROMPT = b"\n>>> "
_SOFT_RESET = b"\r\x04"


class LinkLostError(MeatnoseError):
    """The unit stopped answering, or its port went away."""


class NoFirmwareError(MeatnoseError):
    """MicroPython answers, but no firmware that this release can speak to."""


class UnitBusyError(MeatnoseError):
    """The unit cannot do this until its test is over."""


class Connection:
    def __init__(self, port: serial.Serial, name: str) -> None:
        self.name = name
        self.lost_lines = 0
        # Set if this computer and the unit disagree on the date.
        self.clock_trouble: str | None = None
        # Sees each line as it arrives, whoever reads or discards it later.
        self.on_line: Callable[[Line], None] = lambda line: None
        # Called some twenty times a second while `next_event` waits. It may make requests.
        self.while_waiting: Callable[[], None] = lambda: None
        self._port = port
        self._watchers = 0
        self._reader = LineReader()
        self._lines: deque[Line] = deque(maxlen=_MOST_UNREAD_LINES)
        self._recent: deque[Line] = deque(maxlen=_REMEMBERED_LINES)
        self._chatter = b""
        self._uncredited_bytes = 0
        # A reply meant for an earlier command may still be on its way.
        self._sequence = random.SystemRandom().randrange(SEQUENCE_COUNT)

    def greet(self, patience_s: float, wake: bool, force_clock: bool, front_end: FrontEnd) -> None:
        """Wait out a restart, and set the clock. With `wake`, restart a board left in its REPL."""
        deadline = time.monotonic() + patience_s
        while time.monotonic() < deadline:
            front_end.check_cancelled()
            self._write(_SHOW_PROMPT)
            now_s = int(time.time())
            self._ask("hello", {"time": now_s, "force": force_clock})
            if reply := self._await_reply(until_prompt=True):
                if reply.get("link") != VERSION:
                    raise NoFirmwareError(
                        f"The unit on {self.name} speaks link version {reply.get('link')}, and "
                        f"this release speaks {VERSION}. Run `meatnose flash`, or upgrade meatnose."
                    )
                self._lines.clear()
                self.lost_lines = 0
                self.clock_trouble = None if force_clock else _clock_trouble(now_s, reply)
                return
            if _PROMPT in self._chatter:
                if not wake:
                    raise NoFirmwareError(
                        f"The board on {self.name} has MicroPython, but no meatnose firmware is "
                        "running on it. Run `meatnose flash`."
                    )
                wake = False
                self._restart_from_prompt()
        raise self._lost("does not answer")

    def request(self, kind: str, **fields: Any) -> dict[str, Any]:
        """Ask until the unit replies. Events that arrive meanwhile wait for `next_event`."""
        asked_s = time.monotonic()
        line = self._ask(kind, fields)
        while not (reply := self._await_reply()):
            if time.monotonic() - asked_s > PATIENCE_S:
                raise self._lost("stopped answering")
            self._write(line)
        if reply.get("error") == "busy":
            raise UnitBusyError(f"The unit on {self.name} is busy with a test. Let it finish.")
        if reply.get("error") == "unknown request":
            raise NoFirmwareError(
                f"The firmware on {self.name} is too old for this. Run `meatnose flash`."
            )
        if "error" in reply:
            raise MeatnoseError(f"The unit on {self.name} could not do `{kind}`: {reply['error']}.")
        return reply

    def status(self) -> Status:
        try:
            return Status.model_validate(self.request("status"))
        except ValidationError:
            raise NoFirmwareError(
                f"This release does not understand the unit on {self.name}. Run `meatnose flash`."
            ) from None

    def sensor_names(self) -> list[str]:
        """Each channel's part name. Older firmware knows only the channels' own names."""
        try:
            return list(self.request("sensors")["sensors"])
        except NoFirmwareError:
            return list(self.status().channels)

    def next_event(self, timeout_s: float) -> Line | None:
        deadline = time.monotonic() + timeout_s
        while True:
            self.while_waiting()
            while self._lines:
                line = self._lines.popleft()
                if line.kind != "reply":
                    return line
            if time.monotonic() > deadline:
                return None
            self.listen()

    def listen(self) -> None:
        """Take in what the unit has sent, and keep it for `next_event`. This waits up to 50 ms."""
        self._lines.extend(self._receive())

    def discard_events(self) -> None:
        self._lines.clear()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Have the unit send its frames, until the outermost of these blocks ends."""
        self.request("watch", on=True)
        self._watchers += 1
        try:
            yield
        finally:
            self._watchers -= 1
            if not self._watchers:
                with suppress(LinkLostError):
                    self._ask("watch", {"on": False})

    def _ask(self, kind: str, fields: dict[str, Any]) -> bytes:
        self._sequence = (self._sequence + 1) % SEQUENCE_COUNT
        # The first line end cuts off whatever came before.
        line = b"\n" + encode(self._sequence, kind, fields)
        self._write(line)
        return line

    def _await_reply(self, until_prompt: bool = False) -> dict[str, Any] | None:
        deadline = time.monotonic() + _RETRY_S
        while time.monotonic() < deadline:
            lines = self._receive()
            self._lines.extend(lines)
            for line in lines:
                if line.kind == "reply" and line.fields.get("to") == self._sequence:
                    return line.fields
            if until_prompt and _PROMPT in self._chatter:
                break
        return None

    def _restart_from_prompt(self) -> None:
        self._write(_SOFT_RESET)
        deadline = time.monotonic() + PATIENCE_S
        while b"soft reboot" not in self._chatter and time.monotonic() < deadline:
            self._receive()
        self._chatter = self._chatter.rpartition(b"soft reboot")[2]

    def _receive(self) -> list[Line]:
        """The new lines. Repeated ones are dropped, and missing ones counted."""
        try:
            data = self._port.read(self._port.in_waiting or 1)
        except OSError as error:
            raise self._lost(describe_failure(error)) from None
        self._uncredited_bytes += len(data)
        if self._uncredited_bytes >= CREDIT_BYTES // 4:
            self._uncredited_bytes = 0
            self._write(b"\n")

        self._chatter = self._chatter[-_CHATTER_BYTES:] + data
        lines = []
        for line in self._reader.feed(data):
            last = self._recent[-1].sequence if self._recent else line.sequence - 1
            missing = (line.sequence - last - 1) % SEQUENCE_COUNT
            if missing and line in self._recent:
                continue
            # A step back is a unit that has restarted.
            self.lost_lines += missing if missing < SEQUENCE_COUNT // 2 else 1
            self._recent.append(line)
            lines.append(line)
            self.on_line(line)
        return lines

    def _write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise self._lost(describe_failure(error)) from None

    def _lost(self, what_happened: str) -> LinkLostError:
        return LinkLostError(
            f"The unit on {self.name} {what_happened}. Check the cable and the power, then run "
            "this command again."
        )


def _clock_trouble(now_s: int, reply: dict[str, Any]) -> str | None:
    today, known_s, clock_s = _date(now_s), reply.get("refused_for"), reply.get("clock")
    if known_s is not None:
        return (
            f"This computer says {today}, but the unit has already seen {_date(known_s)} and keeps "
            "its own time. Put the computer's clock right or, if the unit is wrong, run "
            "`meatnose doctor --set-clock`."
        )
    if clock_s is not None and now_s > clock_s + SETBACK_S:
        return (
            f"The unit's clock said {_date(clock_s)}, and this computer has moved it on to "
            f"{today}. If that is wrong, put the computer's clock right and run "
            "`meatnose doctor --set-clock`."
        )
    return None


def _date(unix_s: int) -> date:
    return datetime.fromtimestamp(unix_s, UTC).date()


@contextmanager
def connect(
    name: str,
    patience_s: float | None = None,
    wake: bool = True,
    force_clock: bool = False,
    front_end: FrontEnd = SILENT,
) -> Iterator[Connection]:
    """Open a unit's port, wait until it answers, and set its clock.

    Only with `force_clock` does the unit take a time that is days before one that it has known.
    """
    port = open_port(name)
    try:
        connection = Connection(port, name)
        connection.greet(patience_s or PATIENCE_S, wake, force_clock, front_end)
        if connection.clock_trouble:
            front_end.note(connection.clock_trouble)
        yield connection
    finally:
        close_port(port)
