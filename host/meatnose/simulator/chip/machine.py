"""The board's `machine` module."""

import binascii

from . import adc, board_time, clock, console, i2c, pins, world
from .board_time import IS_PICO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PICO_LONGEST_WATCHDOG_MS = 8388

Pin = pins.Pin
I2C = i2c.I2C
ADC: "Any" = adc.Rp2Adc if IS_PICO else adc.Esp32Adc
RTC = board_time.RTC

PWRON_RESET = 1
HARD_RESET = 2
WDT_RESET = 3

_watchdog = clock.Alarm(lambda: clock.stop("watchdog"), maskable=False)
_watchdog_us = 0
_hardware_timers: "dict[int, clock.Alarm]" = {}


class WDT:
    """It cannot be stopped, and runs on through a soft reset."""

    def __init__(self, id: int = 0, timeout: int = 5000) -> None:
        global _watchdog_us
        if IS_PICO and timeout > _PICO_LONGEST_WATCHDOG_MS:
            raise ValueError("timeout exceeds %d" % _PICO_LONGEST_WATCHDOG_MS)
        _watchdog_us = timeout * 1000
        _watchdog.set(_watchdog_us)

    def feed(self) -> None:
        _watchdog.at_us = clock.now_us + _watchdog_us


class _Registers:
    def __getitem__(self, address: int) -> int:
        return console.read_register(address)

    def __setitem__(self, address: int, value: int) -> None:
        console.write_register(address, value)


mem32 = _Registers()


class Timer:
    ONE_SHOT = 0
    PERIODIC = 1

    def __init__(self, id: int = -1, **options: "Any") -> None:
        # A Pico has only virtual timers, and an ESP32 only its four real ones.
        if id not in ((-1,) if IS_PICO else range(4)):
            raise ValueError("Timer doesn't exist")
        self._alarm = clock.Alarm(self._fire)
        if not IS_PICO:
            self._alarm = _hardware_timers.setdefault(id, self._alarm)
        if options:
            self.init(**options)

    def init(
        self, *, mode: int = PERIODIC, period: int = 1000, freq: float = 0, callback: "Any" = None
    ) -> None:
        self._mode, self._callback = mode, callback
        self._period_us = max(1, int(1_000_000 / freq) if freq else period * 1000)
        self._alarm.callback = self._fire
        self._alarm.set(self._period_us)

    def deinit(self) -> None:
        self._alarm.cancel()

    def _fire(self) -> None:
        if self._mode == Timer.PERIODIC:
            self._alarm.set(self._period_us)
        if self._callback:
            self._callback(self)


def unique_id() -> bytes:
    return binascii.unhexlify(world.identity)


def reset() -> None:
    clock.stop("machine")


def soft_reset() -> None:
    raise SystemExit


def reset_cause() -> int:
    if world.reset_cause == "power":
        return PWRON_RESET
    # A Pico resets itself through its watchdog.
    return WDT_RESET if IS_PICO or world.reset_cause == "watchdog" else HARD_RESET


def idle() -> None:
    clock.idle(1000)
