"""Drives the emulator's process. Time stands still between calls, so runs are repeatable."""

import json
import os
import subprocess
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from meatnose.boards import Board
from meatnose.boards.chips import CHIPS
from meatnose.model.inputs import Climate
from tools.emulator.flash_images import ERASED, Erase, Operation, Program
from tools.toolchain.emulator import boot_rom, node, node_modules
from tools.toolchain.image import FLASH_BYTES, esp32_heap_image, pico_image

_PROGRAM = Path(__file__).with_name("node") / "main.js"
# By default V8 leaves the fast path's helpers as calls, which costs a tenth of its speed.
_INLINE_MORE = "--max-inlined-bytecode-size-cumulative=5000"
_BATTERY_VOLTS = 3.9
# Of a sensor on the Pico's own converter.
_SENSOR_VOLTS = 0.6


class EmulatorError(Exception):
    """The emulated Pico crashed, or did not do in time what was waited for."""


@dataclass(frozen=True)
class Edge:
    ms: float
    pin: int
    high: bool
    cycles: int


@dataclass(frozen=True)
class Screen:
    ms: float
    pixels: bytes


@dataclass
class History:
    """All that could be seen from outside since the power came on."""

    edges: list[Edge] = field(default_factory=list)
    screens: list[Screen] = field(default_factory=list)
    flash_operations: list[Operation] = field(default_factory=list)
    # When the conversion of each frame's first channel began.
    frames_ms: list[float] = field(default_factory=list)
    watchdog_resets_ms: list[float] = field(default_factory=list)

    def is_high(self, pin: int) -> bool:
        return next((edge.high for edge in reversed(self.edges) if edge.pin == pin), False)


class Pico:
    """A Pico wired as `board` says. With `fast` off, rp2040js runs every instruction itself."""

    def __init__(self, board: Board, *, fast: bool = True) -> None:
        self.board = board
        self.now_ms = 0.0
        self.history = History()
        self._received = bytearray()
        self._process = subprocess.Popen(
            [node(), _INLINE_MORE, _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "NODE_PATH": str(node_modules())},
        )
        self._command("build", rom=_text(boot_rom()), wiring=_wiring(board), fast=fast)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def power_on(self, flash: bytes | None = None, *, cable: bool = True) -> None:
        """Cut the power, and start again from `flash` or from what the flash holds now."""
        if flash is not None:
            self._command("write_flash", data=_text(flash))
        self.history = History()
        self._received.clear()
        self._command("power_on", cable=cable)

    def flash(self) -> bytes:
        return b64decode(self._command("read_flash"))

    def ram(self) -> bytes:
        """The RAM, as a debug probe would read it."""
        return b64decode(self._command("read_ram"))

    def run(self, ms: float) -> None:
        self._command("run", ms=ms)

    def run_until(self, done: Callable[[], object], within_ms: float, step_ms: float = 50) -> None:
        deadline_ms = self.now_ms + within_ms
        while not done():
            if self.now_ms >= deadline_ms:
                raise EmulatorError(f"still waiting after {within_ms} ms of emulated time")
            self.run(step_ms)

    def press(self, ms: float = 100) -> None:
        self._command("drive", pin=self.board.button, high=False)
        self.run(ms)
        self._command("drive", pin=self.board.button, high=True)

    def set_air(self, frames: Sequence[Sequence[int]]) -> None:
        """The counts that the sensors give, in a loop, when no recording plays."""
        self._command("idle", frames=frames)

    def set_climate(self, climate: Climate) -> None:
        """With no climate, the SHT31 does not answer."""
        self._command("climate", tenths=None if climate[0] is None else climate)

    def play(self, frames: Sequence[Sequence[int]], cue_pin: int) -> None:
        """Play counts at the protocol's period, from the first frame after `cue_pin` rises."""
        self._command("play", frames=frames, period_ms=self.board.protocol.period_ms, cue=cue_pin)

    def set_port(self, *, is_open: bool = True, reading: bool = True) -> None:
        self._command("port", open=is_open, reading=reading)

    def pull_cable(self) -> None:
        """The unit runs on from its battery."""
        self._command("pull_cable")

    def send(self, data: bytes) -> None:
        self._command("send", data=_text(data))

    def receive(self) -> bytes:
        """What has come from the serial port since the last call."""
        received = bytes(self._received)
        self._received.clear()
        return received

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Run in step with the wall clock, with the serial port at a URL that pyserial opens."""
        port = self._command("serve")
        try:
            yield f"socket://127.0.0.1:{port}"
        finally:
            self._command("stop_serving")

    def _command(self, command: str, **fields: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(json.dumps({"command": command, **fields}).encode() + b"\n")
            self._process.stdin.flush()
            answer = json.loads(self._process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            raise EmulatorError("the emulator stopped, and gave the cause on stderr") from None
        self.now_ms = answer["ns"] / 1e6
        for event in answer["events"]:
            self._record(event["ns"] / 1e6, event)
        return answer.get("result")

    def _record(self, ms: float, event: dict[str, Any]) -> None:
        history = self.history
        match event["kind"]:
            case "serial":
                self._received += b64decode(event["data"])
            case "frame":
                history.frames_ms.append(ms)
            case "pin":
                history.edges.append(Edge(ms, event["pin"], event["high"], event["cycles"]))
            case "screen":
                history.screens.append(Screen(ms, b64decode(event["pixels"])))
            case "erase":
                history.flash_operations.append(Erase(ms, event["offset"], event["length"]))
            case "program":
                data = b64decode(event["data"])
                history.flash_operations.append(Program(ms, event["offset"], data))
            case "watchdog":
                history.watchdog_resets_ms.append(ms)


def blank_flash() -> bytes:
    """MicroPython, and no file system yet."""
    return pico_image().ljust(FLASH_BYTES, ERASED)


def with_esp32_heap(flash: bytes) -> bytes:
    """The same files, under a MicroPython whose heap is laid out like an ESP32's."""
    files_at = FLASH_BYTES - CHIPS["rp2040"].storage_bytes
    return esp32_heap_image().ljust(files_at, ERASED) + flash[files_at:]


def _text(data: bytes) -> str:
    return b64encode(data).decode()


def _wiring(board: Board) -> dict[str, object]:
    config = board.unit_config()
    climate, screen, battery = config["climate"], config["screen"], config["battery"]
    analogue = [[each["pin"], _SENSOR_VOLTS] for each in config["channels"] if each["pin"]]
    if battery:
        analogue.append([battery["pin"], _BATTERY_VOLTS * battery["divider_percent"] / 100])
    return {
        "channels": [[c["address"], c["input"]] for c in config["channels"] if c["address"]],
        "sht31": climate and climate["address"],
        "ssd1306": screen and screen["address"],
        "pulled_up": [config["button"], *(dict(board.i2c).values() if board.i2c else ())],
        "analogue": analogue,
    }
