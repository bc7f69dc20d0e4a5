"""Tells from the USB controller whether a write to the console could block.

MicroPython calls the console writable even when the host has gone, so we ask the hardware.
"""

import os
import sys
import time

import machine
from micropython import const

# The next packet will leave at once, or the host may yet take the last one, or it has gone.
READY = const(0)
BUSY = const(1)
GONE = const(2)

# The register and the bits that hold the number of the host's latest frame: SOF_RD, and DSTS.
_PICO_FRAME = 0x50110048, 0x7FF
_S3_FRAME = 0x60080808, 0x3FFF00
# SERIAL_IN_EP_DATA_FREE in EP1_CONF.
_C3_ROOM = 0x60043004, 2
# As long as MicroPython itself would wait for a C3's host.
_C3_PATIENCE_MS = const(200)
# The looks span a little more than one frame of USB.
_LOOKS = const(6)
_LOOK_US = const(200)


def esp32_variant() -> str:
    """S3, C3, or something else. Builds write ESP32S3, ESP32-S3-FN8 and the like."""
    return os.uname().machine.split("ESP32")[-1].lstrip("-")[:2]


class Usb:
    def __init__(self) -> None:
        self._frame = _PICO_FRAME if sys.platform == "rp2" else None
        if esp32_variant() == "S3":
            self._frame = _S3_FRAME
        self._is_c3 = esp32_variant() == "C3"
        self._had_host = False
        self._c3_state = READY
        self._c3_full_since_ms = 0

    def state(self) -> int:
        """Takes up to 1.2 ms. A chip with no native USB is always READY."""
        if self._is_c3:
            return self._state_of_c3()
        return GONE if self._frame and self._is_suspended(*self._frame) else READY

    def _is_suspended(self, address: int, bits: int) -> bool:
        """A pulled cable and a sleeping computer both look like a suspended bus.

        A write then waits for ever once the buffer is full. A host that is there starts a frame
        every millisecond, and after each the bus is sure to stay awake for 3 ms.
        """
        before = machine.mem32[address] & bits
        # With no host so far nothing can block, and the console may be a UART.
        if not (before or self._had_host):
            return False
        self._had_host = True
        return not _changes(address, bits, before)

    def _state_of_c3(self) -> int:
        """A C3 holds one packet until a program reads it, and a second write spins for 200 ms."""
        address, bit = _C3_ROOM
        if machine.mem32[address] & bit or (self._c3_state != GONE and _changes(address, bit, 0)):
            self._c3_state = READY
        elif self._c3_state == READY:
            self._c3_state, self._c3_full_since_ms = BUSY, time.ticks_ms()
        elif time.ticks_diff(time.ticks_ms(), self._c3_full_since_ms) > _C3_PATIENCE_MS:
            self._c3_state = GONE
        return self._c3_state


def _changes(address: int, bits: int, before: int) -> bool:
    for _ in range(_LOOKS):
        time.sleep_us(_LOOK_US)
        if machine.mem32[address] & bits != before:
            return True
    return False
