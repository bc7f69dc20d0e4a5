"""Ties virtual time to real time, for a unit that people and other programs are using."""

import time

from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware.link.lines import CREDIT_BYTES

_TURN_S = 0.05
_LONGEST_TURN_S = 1.0
# More than frames and events amount to: the unit is sending a file.
_BULK_BYTES = 512
# Short enough that the fastest stream of frames does not use up its credit in one turn.
_LONGEST_TURN_ON_CREDIT_S = 0.2
_CREDIT_PATIENCE_S = 3.0


class Pace:
    """A busy unit runs at `speed` times real time, and an idle one at `idle_speed`."""

    def __init__(self, unit: SimulatedUnit, speed: float) -> None:
        self.speed = speed
        self.idle_speed = 1.0
        self._unit = unit
        self._streams_on_credit = unit.board.chip == "esp32-s3"
        self._uncredited_bytes = 0
        self._host_is_silent = False

    def turn(self, busy: bool) -> None:
        unit = self._unit
        on_credit = self._streams_on_credit and busy
        longest_s = _LONGEST_TURN_ON_CREDIT_S if on_credit else _LONGEST_TURN_S
        speed = self.speed if busy else self.idle_speed
        duration_s = min(longest_s, _TURN_S * speed)
        due_at = time.monotonic() + duration_s / speed

        before = (unit.bytes_to_chip, unit.bytes_from_chip, unit.flash_operations)
        unit.run(duration_s)
        written = unit.bytes_to_chip - before[0]
        printed = unit.bytes_from_chip - before[1]
        if self._streams_on_credit:
            self._keep_credit(written, printed)
        # Nobody wants to wait for a transfer or for the flash in real time.
        hurry = written or printed > _BULK_BYTES or unit.flash_operations > before[2]
        unit.wait_for_input(0 if hurry else max(0, due_at - time.monotonic()))

    def _keep_credit(self, written: int, printed: int) -> None:
        """An ESP32-S3 streams only so much after each line from the host, which is slower."""
        unit = self._unit
        if written:
            self._uncredited_bytes, self._host_is_silent = 0, False
        self._uncredited_bytes += printed
        if self._uncredited_bytes < CREDIT_BYTES // 2:
            return
        if not unit.port_is_open:
            # Otherwise the operator would hear nothing more once a watching host has gone.
            unit.send(b"\n")
            self._uncredited_bytes = 0
        elif not self._host_is_silent:
            self._host_is_silent = True
            unit.wait_for_input(_CREDIT_PATIENCE_S)
