"""Finds a unit's serial port and opens it."""

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import serial
from serial.tools import list_ports

from meatnose.errors import MeatnoseError

BAUD_RATE = 115200
USB_IDENTITIES = {
    (0x2E8A, 0x0005): "Raspberry Pi Pico",
    (0x303A, 0x4001): "ESP32-S3",
    (0x303A, 0x1001): "ESP32 USB Serial/JTAG",
    (0x10C4, 0xEA60): "CP210x bridge",
    (0x1A86, 0x7523): "CH340 bridge",
    (0x1A86, 0x55D3): "CH343 bridge",
    (0x1A86, 0x55D4): "CH9102 bridge",
}

_SILICON_LABS = 0x10C4
_READ_TIMEOUT_S = 0.05
_WRITE_TIMEOUT_S = 5
# A modem manager, or the mpremote of a command that was killed, lets go within moments.
_BUSY_PATIENCE_S = 3


def find_boards() -> dict[str, str]:
    """The ports that have a board's USB identity, each with the kind of board."""
    kinds = {
        port.device: USB_IDENTITIES.get((port.vid, port.pid)) for port in list_ports.comports()
    }
    return {device: kind for device, kind in kinds.items() if kind}


def find_port(named: str | None) -> str:
    """The port that the user named, else the only one with a board's USB identity."""
    if named:
        return named
    boards = list(find_boards())
    if len(boards) == 1:
        return boards[0]
    if boards:
        raise MeatnoseError(f"Several boards are plugged in; choose one with --port. {_seen()}")
    raise MeatnoseError(
        "No board was found. Check that it is switched on, that it has MicroPython and that the "
        f"cable carries data, or name its port with --port. {_seen()}"
    )


def open_port(name: str) -> serial.Serial:
    """Open a device such as COM3 or /dev/ttyACM0, or a pyserial URL."""
    deadline = time.monotonic() + _BUSY_PATIENCE_S
    while True:
        try:
            port: serial.Serial = serial.serial_for_url(
                name,
                BAUD_RATE,
                timeout=_READ_TIMEOUT_S,
                write_timeout=_WRITE_TIMEOUT_S,
                exclusive=True,
                do_not_open=True,
            )
            _open(port)
            return port
        except (OSError, ValueError) as error:
            if not _is_busy(error) or time.monotonic() > deadline:
                raise MeatnoseError(f"Cannot open {name}: {_explain(error)}") from None
            time.sleep(0.2)


def read_until(port: serial.Serial, ending: bytes | None, patience_s: float) -> Iterator[bytes]:
    """The pieces that arrive until `ending` has come, or until the time is up."""
    heard = b""
    deadline = time.monotonic() + patience_s
    while not (ending and ending in heard) and time.monotonic() < deadline:
        heard += (piece := port.read(port.in_waiting or 1))
        yield piece


def describe_failure(error: OSError) -> str:
    """What went wrong with an open port, as the rest of a sentence about the board."""
    if isinstance(error, serial.SerialTimeoutException):
        return f"took no input for {_WRITE_TIMEOUT_S} s"
    return f"was disconnected, or its port failed ({error})"


def close_port(port: serial.Serial) -> None:
    # RTS without DTR resets an ESP32 DevKit, and Windows would clear DTR first.
    with suppress(OSError):
        port.rts = False
        port.dtr = False
    port.close()


def _open(port: serial.Serial) -> None:
    # Windows' CP210x driver may raise RTS before DTR, which resets an ESP32 DevKit.
    by_hand = sys.platform == "win32" and any(
        each.device == port.port and each.vid == _SILICON_LABS for each in list_ports.comports()
    )
    port.dtr = port.rts = not by_hand
    port.open()
    if by_hand:
        port.dtr = True
        port.rts = True


def _is_busy(error: Exception) -> bool:
    if sys.platform == "win32":
        return "PermissionError" in str(error)
    return getattr(error, "errno", None) in (errno.EBUSY, errno.EAGAIN)


def _explain(error: Exception) -> str:
    code = getattr(error, "errno", None)
    if _is_busy(error):
        return "another program is using it. Close any serial monitor, Thonny or other meatnose."
    if code in (errno.EACCES, errno.EPERM):
        return (
            "you lack permission. Join the port's group (on most Linux systems: "
            "sudo usermod -aG dialout $USER), then log in again."
        )
    if code == errno.ENOENT or "FileNotFoundError" in str(error):
        return f"there is no such port. {_seen()}"
    return f"{error}."


def _seen() -> str:
    described = [
        f"{port.device} ({USB_IDENTITIES.get((port.vid, port.pid), port.description)}, "
        f"USB {port.vid:04X}:{port.pid:04X})"
        if port.vid is not None and port.pid is not None
        else f"{port.device} (not USB)"
        for port in sorted(list_ports.comports(), key=lambda port: port.device)
    ]
    return f"Ports seen: {', '.join(described) or 'none'}."
