"""The ADS1115 converter, from TI's datasheet SBAS444."""

from micropython import const

from . import adc, clock, world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RESULT = const(0)
_CONFIG = const(1)
_IDLE = const(0x8000)
_SINGLE_SHOT = const(0x0100)
_RANGES_MV = (6144, 4096, 2048, 1024, 512, 256, 256, 256)
_DIFFERENTIAL_INPUTS = ((0, 1), (0, 3), (1, 3), (2, 3))
# The data rate may be 10 % low, and this one's is.
_CONVERSION_US = [1_111_111 // rate for rate in (8, 16, 32, 64, 128, 250, 475, 860)]


class Ads1115:
    def __init__(self, address: int) -> None:
        self._address = address
        self._channels: "list[int | None]" = [None] * 4
        for number, channel in enumerate(world.config["channels"]):
            if channel["address"] == address:
                self._channels[channel["input"]] = number
        self._registers = [0, 0x8583, 0x8000, 0x7FFF]
        self._pointer = _RESULT
        self._converting: "int | None" = None
        self._ready = clock.Deadline()

    def write(self, first: int, rest: "Any", start: int) -> None:
        self._pointer = pointer = first & 3
        if len(rest) - start < 2 or pointer == _RESULT:
            return
        word = rest[start] << 8 | rest[start + 1]
        self._registers[pointer] = word
        if pointer == _CONFIG:
            if self._converting is not None:
                self._finish_if_due()
            if self._converting is None and (word & _IDLE or not word & _SINGLE_SHOT):
                self._start(word)

    def read(self, buffer: "Any") -> bool:
        if self._converting is not None:
            self._finish_if_due()
        word = self._registers[self._pointer]
        if self._pointer == _CONFIG:
            word = word | _IDLE if self._converting is None else word & ~_IDLE
        buffer[0] = word >> 8
        if len(buffer) > 1:
            buffer[1] = word & 0xFF
        return True

    def _start(self, config: int) -> None:
        selection = config >> 12 & 7
        if selection >= 4:
            counts = adc.sample(self._channels[selection - 4])
        else:
            plus, minus = _DIFFERENTIAL_INPUTS[selection]
            counts = adc.sample(self._channels[plus]) - adc.sample(self._channels[minus])
        code = counts * 4096 // _RANGES_MV[config >> 9 & 7]
        code = 32767 if code > 32767 else -32768 if code < -32768 else code
        # An ADS1015, which is often sold as an ADS1115, leaves the lowest four bits at zero.
        self._converting = code & (0xFFF0 if self._address in world.twelve_bit else 0xFFFF)
        self._ready.at_us = clock.now_us + _CONVERSION_US[config >> 5 & 7]

    def _finish_if_due(self) -> None:
        if clock.now_us < self._ready.at_us or self._address in world.garbled:
            return
        self._registers[_RESULT] = self._converting or 0
        self._converting = None
        if not self._registers[_CONFIG] & _SINGLE_SHOT:
            self._start(self._registers[_CONFIG])
