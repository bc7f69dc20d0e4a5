"""Moves the link's bytes through the console, and never waits for the host."""

import select
import sys
import time

import machine
from micropython import const

from meatnose_firmware.drivers.usb import GONE, READY, Usb, esp32_variant
from meatnose_firmware.link.lines import CREDIT_BYTES, REQUEST_BYTES, Outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BYTES_PER_TURN = const(32)
# At 115200 baud. Every ESP32 copies its console to a UART.
_UART_BYTE_US = const(87)
# The first UART's FIFO on an ESP32-S3 and a C3.
_UART_FIFO = 0x60000000
_STALL_MS = const(250)


def _watch(stream: "Any", event: int) -> "Any":
    poller = select.poll()
    poller.register(stream, event)
    return poller


def _is_ready(poller: "Any", wait_ms: int = 0) -> bool:
    for _ in poller.ipoll(wait_ms):
        return True
    return False


class Port:
    """A write to native USB that the host does not read would stall, so none is risked."""

    def __init__(self) -> None:
        self.outbox = Outbox()
        self.line = bytearray(REQUEST_BYTES)
        self.line_length = 0
        self._received = 0
        self._byte = bytearray(1)
        self._input: Any = sys.stdin.buffer
        self._output: Any = sys.stdout.buffer
        self._readable = _watch(sys.stdin, select.POLLIN)
        self._writable = _watch(sys.stdout, select.POLLOUT)
        # On a Pico, "writable" promises room for one byte only.
        self._safe_bytes = 1 if sys.platform == "rp2" else _BYTES_PER_TURN
        # An ESP32-S3 always claims to be writable. So it streams on credit, which each line end
        # from the host renews.
        self._is_blind = esp32_variant() == "S3"
        self._on_credit = False
        self._credit = 0
        self._usb = Usb()
        self._usb_was_left = False

    def set_streaming(self, streaming: bool) -> None:
        self._on_credit = streaming and self._is_blind

    def await_input(self, wait_ms: int) -> None:
        _is_ready(self._readable, wait_ms)

    def read(self) -> bool:
        """Take some input. True if there was any; `line_length` is set if it ended a line."""
        self.line_length = 0
        for count in range(_BYTES_PER_TURN):
            if not _is_ready(self._readable) or not self._input.readinto(self._byte):
                return count > 0
            byte = self._byte[0]
            if byte in (10, 13):
                self._credit = CREDIT_BYTES
                self.line_length = self._received if self._received <= REQUEST_BYTES else 0
                self._received = 0
                break
            if self._received < REQUEST_BYTES:
                self.line[self._received] = byte
            self._received = min(self._received + 1, REQUEST_BYTES + 1)
        return True

    def write(self, sampling: bool) -> bool:
        """Write some of the outbox. True if more could be written at once."""
        outbox = self.outbox
        at = outbox.start
        end = min(outbox.end, at + _BYTES_PER_TURN)
        usb = self._usb.state()
        if usb == GONE and sys.platform == "esp32":
            self._write_to_uart_alone(end)
            return end < outbox.end
        if usb != READY:
            return False
        if self._usb_was_left:
            # What the USB took last may have been half a line, which would spoil the next.
            self._usb_was_left = False
            self._output.write(b"\n")
            return True
        if self._on_credit:
            end = min(end, at + self._credit)
            self._credit -= end - at
        if at == end:
            return False

        step = self._safe_bytes if sampling else _BYTES_PER_TURN
        began_ms = time.ticks_ms()
        while at < end and _is_ready(self._writable):
            count = min(step, end - at)
            self._output.write(outbox.buffer, at, count)
            at += count
        # A write that found the UART's FIFO full would sleep for a tick of 10 ms.
        if sampling and sys.platform == "esp32":
            time.sleep_us(_UART_BYTE_US * (at - outbox.start))
        outbox.start = at
        # Some other program holds the port open and reads nothing.
        if self._is_blind and time.ticks_diff(time.ticks_ms(), began_ms) > _STALL_MS:
            self._on_credit, self._credit = True, 0
        return end == at < outbox.end

    def _write_to_uart_alone(self, end: int) -> None:
        """The console would wait for its native USB, while the host may be on the other socket."""
        outbox = self.outbox
        for at in range(outbox.start, end):
            time.sleep_us(_UART_BYTE_US)
            machine.mem32[_UART_FIFO] = outbox.buffer[at]
        outbox.start = end
        self._usb_was_left = True
