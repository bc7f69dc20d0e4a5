"""Puts the board's modules in the place of the unix port's."""

import builtins
import io
import os
import select
import sys
from collections import namedtuple

import micropython

from . import board_time, climate, console, machine, pins, world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLATFORM, _MACHINE = {
    "rp2040": ("rp2", "Simulated Raspberry Pi Pico with RP2040"),
    "rp2040-w": ("rp2", "Simulated Raspberry Pi Pico W with RP2040"),
    "rp2350": ("rp2", "Simulated Raspberry Pi Pico2 with RP2350"),
    "rp2350-w": ("rp2", "Simulated Raspberry Pi Pico 2 W with RP2350"),
    "esp32": ("esp32", "Simulated ESP32 module with ESP32"),
    "esp32-s3": ("esp32", "Simulated ESP32S3 module with ESP32-S3-FN8"),
    "esp32-c3": ("esp32", "Simulated ESP32C3 module with ESP32C3"),
}[world.config["chip"]]
_RELEASE = "%d.%d.%d" % tuple(world.release or sys.implementation.version[:3])
BANNER = "MicroPython v%s; %s\r\n" % (_RELEASE, _MACHINE)

_OWN_FOLDER = __file__.rsplit("/", 1)[0]
_print = print
_Uname = namedtuple("_Uname", ("sysname", "nodename", "release", "version", "machine"))


class _Module:
    """A changed copy of a module. Like one that is built into a board, it has no `__file__`."""

    def __init__(self, original: object, **changes: object) -> None:
        for name in dir(original):
            if not name.startswith("_") and hasattr(original, name):
                setattr(self, name, getattr(original, name))
        for name, value in changes.items():
            setattr(self, name, value)


def print_exception(error: "Any", file: "Any" = console.stream) -> None:
    """Without the simulator's own frames, which on a board are native code."""
    text: Any = io.StringIO()
    sys.print_exception(error, text)
    for line in text.getvalue().splitlines():
        if _OWN_FOLDER not in line:
            file.write(line + "\n")


def _print_to_console(*values: object, file: "Any" = console.stream, **options: "Any") -> None:
    _print(*values, file=file, **options)


def _print_result(value: object) -> None:
    if value is not None:
        _print_to_console(repr(value))


def _statvfs(path: str) -> "tuple[int, ...]":
    """The count of free blocks can fall below zero, where a 64-bit port makes it 2^32 too large."""
    return tuple(each - (1 << 32) if each >> 31 > 0 else each for each in os.statvfs(path))


_BOARD_MODULES: "dict[str, Any]" = {
    "machine": _Module(machine),
    "time": _Module(board_time),
    "dht": _Module(climate),
    "select": _Module(select, poll=console.Poll),
    "micropython": _Module(micropython, kbd_intr=console.kbd_intr),
    "os": _Module(
        os, statvfs=_statvfs, uname=lambda: _Uname(PLATFORM, PLATFORM, _RELEASE, _RELEASE, _MACHINE)
    ),
    "sys": _Module(
        sys,
        platform=PLATFORM,
        stdin=console.stream,
        stdout=console.stream,
        stderr=console.stream,
        print_exception=print_exception,
    ),
}
if PLATFORM == "rp2":
    _BOARD_MODULES["rp2"] = _Module(None, bootsel_button=pins.bootsel_button)


def reset() -> None:
    """Forget every module that the board's programs imported."""
    sys.modules.clear()
    sys.modules.update(_BOARD_MODULES)
    sys.path[:] = ["", ".frozen", "/lib"]
    for name, function in (("print", _print_to_console), ("__repl_print__", _print_result)):
        setattr(builtins, name, function)
