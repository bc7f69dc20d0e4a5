"""A simulated board in its surroundings: its power, its chip, and the wires that leave it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from meatnose.boards.board import HEATER
from meatnose.simulator.chip import world
from meatnose.simulator.port import Port
from meatnose.simulator.process import ChipProcess, Report
from meatnose.simulator.signals import Table
from meatnose.simulator.state import StateFolder
from meatnose.simulator.surroundings import Surroundings

TICKS_PERIOD = 1 << 30
SECOND_US = 1_000_000

_BOOT_US = 100_000
_LONGEST_RUN_US = 60 * SECOND_US
_INPUT_TURN_US = 1000
_STALLED_TURN_US = 100_000
_DARK_SCREEN = bytes(1024)
_CTRL_C = b"\x03"
# Their consoles drop what a host does not read.
_NEVER_WAIT = ("esp32", "esp32-c3")
# A loop that never sleeps or looks at the clock holds virtual time still, out of reach of both
# Ctrl-C and the watchdog. For such a loop they act after these many real seconds.
_BUSY_LOOP_INTERRUPT_S = 3
_BUSY_LOOP_RESET_S = 30


class Circuit(Surroundings):
    """Time stands still except in `run`."""

    def __init__(
        self,
        folder: StateFolder,
        micropython: Path,
        preheated: bool,
        heap_areas: Sequence[int],
        ticks_start_ms: int,
    ) -> None:
        super().__init__(folder.state, preheated)
        self._folder = folder
        self._micropython = micropython
        self._heap_areas = list(heap_areas)
        self._ticks_start_ms = ticks_start_ms
        self._port = Port()
        self._chip: ChipProcess | None = None
        self._boot_us = 0
        self._table_on_chip: Table | None = None
        self._orders: dict[str, Any] = {}
        self._input = b""
        self._unread_bytes = 0
        self._heap_used = 0
        self._output_names = {pin: name for name, pin in self.board.outputs.items()}
        self._output_names |= {pin: name for name, pin in self.board.signals.items()}

        self.identity = self._state.identity
        self.port = self._port.path
        self.cable_connected = True
        self.host_stalled = False
        # What native USB makes of a cable that is pulled, or a computer that sleeps, while a
        # program has the port open.
        self.usb_suspended = False
        # An ESP32-S3 or C3 has a second socket, which leads to its UART.
        self.host_on_uart = False
        # The version that MicroPython gives from the next reset on, such as (1, 24, 1).
        self.release: tuple[int, int, int] | None = None
        # Changes what the unit prints on its way to the port.
        self.tamper: Callable[[bytes], bytes] = lambda data: data
        # Called with what the chip has printed, and with what it is about to receive.
        self.listeners: list[Callable[[bytes], None]] = []
        self.input_listeners: list[Callable[[bytes], None]] = []

        self.powered = True
        self.in_boot_loader = False
        self.in_main = False
        self.screen = _DARK_SCREEN
        self.outputs = dict.fromkeys(self._output_names.values(), False)
        self.output_changes: list[tuple[float, str, bool]] = []
        self.frame_times_us: list[int] = []
        self.resets = ["power"]
        self.received = bytearray()
        self.bytes_to_chip = self.bytes_from_chip = 0
        self.flash_operations = 0
        # Counting is slow, and misses a stretch of time in which the heap was collected.
        self.counts_garbage = False
        self.allocated_bytes = 0

    @property
    def port_is_open(self) -> bool:
        return self._port.is_open

    def run(self, duration_s: float) -> None:
        end_us = self.time_us + round(duration_s * SECOND_US)
        while self.time_us < end_us:
            with self.lock:
                self._run_towards(end_us)

    def wait_for_input(self, duration_s: float) -> None:
        """Let real time pass, but no longer than until a program writes to the port."""
        self._port.wait(duration_s)

    def power_off(self) -> None:
        with self.lock:
            self.powered = self.in_boot_loader = False
            self.screen = _DARK_SCREEN
            self._stop_chip()
            for listener in self.listeners:
                listener(b"")

    def power_on(self) -> None:
        with self.lock:
            if not self.powered:
                self.powered = True
                self.resets.append("power")

    def _run_towards(self, end_us: int) -> None:
        self._take_input()
        # A Pico's ROM looks at BOOTSEL after every reset, and then runs no MicroPython.
        if self.powered and not self._chip and self.button_down and self.board.button_pin is None:
            self.in_boot_loader = True
        if self.in_boot_loader or not self.powered:
            self._input = b""
            self._state.time_us = max(end_us, self.time_us)
            return
        chip = self._chip or self._start_chip()
        origin_us = self._tell(chip, end_us)
        for _ in range(_BUSY_LOOP_RESET_S // _BUSY_LOOP_INTERRUPT_S):
            if report := chip.report(_BUSY_LOOP_INTERRUPT_S):
                self._absorb(report, origin_us)
                return
            self._take_input()
            if _CTRL_C in self._input:
                self._input = self._input.rpartition(_CTRL_C)[2]
                chip.interrupt()
        self._reset("watchdog")

    def _take_input(self) -> None:
        incoming = self._port.take()
        if self.cable_connected:
            self._input += incoming
            self.bytes_to_chip += len(incoming)

    def _start_chip(self) -> ChipProcess:
        self._state.time_us += _BOOT_US
        self._boot_us = self.time_us
        self._chip = ChipProcess(self._micropython, sum(self._heap_areas))
        self._orders |= {
            "config": self.board.unit_config(),
            "channel_count": len(self.board.channels),
            "identity": self.identity,
            "flash_path": str(self._folder.flash),
            "heap_areas": self._heap_areas,
            "release": self.release,
            "reset_cause": self.resets[-1],
            "ds3231_at_boot_s": self._state.ds3231_origin_s + self._boot_us // SECOND_US,
            "ds3231_has_stopped": self._state.ds3231_has_stopped,
        }
        self._follow_loads()
        return self._chip

    def _stop_chip(self) -> None:
        if self._chip:
            self._chip.close()
            self._orders = {}
        self._chip = self._table_on_chip = None
        self._input, self._unread_bytes, self.in_main = b"", 0, False
        for name in self.outputs:
            self._set_output(self.time_us, name, False)
        self._follow_loads()

    def _reset(self, cause: str) -> None:
        self._stop_chip()
        self.resets.append(cause)

    def _tell(self, chip: ChipProcess, end_us: int) -> int:
        """Let the chip run. Returns the time from which it counts until its next pause."""
        uptime_s, now_us = divmod(self.time_us - self._boot_us, SECOND_US)
        origin_us = self.time_us - now_us
        room = world.INPUT_BYTES - self._unread_bytes
        received, self._input = self._input[:room], self._input[room:]
        for listener in self.input_listeners:
            listener(received)
        table = self._current_table()
        longest_us = _STALLED_TURN_US if self._port.is_stalled else _LONGEST_RUN_US
        if self._input and received:
            longest_us = _INPUT_TURN_US
        pause_at_us = min(end_us, table.end_us, self.time_us + longest_us)
        ticks_ms = self._ticks_start_ms + uptime_s * 1000
        facts = self._facts() | {
            "uptime_s": uptime_s,
            "ticks_ms": ticks_ms % TICKS_PERIOD,
            "ticks_us": ticks_ms * 1000 % TICKS_PERIOD,
            "now_us": now_us,
            "pause_at_us": max(pause_at_us, self.time_us + 1) - origin_us,
            "table_start_us": table.start_us - origin_us,
            "table_step_us": table.step_us,
            "counts_garbage": self.counts_garbage,
            "host_stalled": self.host_stalled or self._port.is_stalled,
            "usb_suspended": self.usb_suspended,
            "host_on_uart": self.host_on_uart,
        }
        counts = b"" if table is self._table_on_chip else table.counts.tobytes()
        orders, self._orders, self._table_on_chip = self._orders, {}, table
        chip.tell(facts, orders, received, counts)
        return origin_us

    def _absorb(self, report: Report, origin_us: int) -> None:
        events = report.events
        self._state.time_us = origin_us + events["now_us"]
        self._unread_bytes = events["unread_bytes"]
        self._heap_used = events.get("heap_bytes", self._heap_used)
        self.in_main = events.get("in_main", self.in_main)
        self.screen = report.screen or self.screen
        self.resets += ["soft"] * events.get("soft_resets", 0)
        self.flash_operations += events.get("flash_operations", 0)
        self.allocated_bytes += events.get("allocated_bytes", 0)
        if "ds3231" in events:
            at_boot_s, self._state.ds3231_has_stopped = events["ds3231"]
            self._state.ds3231_origin_s = at_boot_s - self._boot_us // SECOND_US
        moments = events["moments"]
        for at_us, code in zip(moments[::2], moments[1::2], strict=True):
            if code == world.FRAME:
                self.frame_times_us.append(origin_us + at_us)
            else:
                self._follow_pin(origin_us + at_us, *divmod(code, world.PIN_STATES))

        self.received += report.output
        self.bytes_from_chip += len(report.output)
        if self.cable_connected:
            sent = self.tamper(report.output) if report.output else b""
            self._port.deliver(sent, drop_if_stalled=self.board.chip in _NEVER_WAIT)
        if events.get("stopped") == "power cut":
            self.power_off()
        elif "stopped" in events:
            self._reset(events["stopped"])
        for listener in self.listeners:
            listener(report.output)

    def _follow_pin(self, time_us: int, pin: int, state: int) -> None:
        name = self._output_names[pin]
        active = world.LOW if name in self.board.active_low else world.HIGH
        self._set_output(time_us, name, state == active)
        if name in self.board.outputs:
            self._follow_loads()

    def _set_output(self, time_us: int, name: str, on: bool) -> None:
        if self.outputs[name] != on:
            self.outputs[name] = on
            self.output_changes.append((time_us / SECOND_US, name, on))

    def _follow_loads(self) -> None:
        loads = {name for name in self.board.outputs if self.outputs[name]}
        if self.powered and HEATER not in self.board.outputs:
            loads.add(HEATER)
        self._switch_loads(loads)
