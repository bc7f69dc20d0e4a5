"""A push button between a pin and ground, or a Pico's BOOTSEL button."""

import time

from machine import Pin, Timer
from micropython import const

SHORT = const(1)
LONG = const(2)

_BOUNCE_MS = const(30)
_LONG_MS = const(1000)
# BOOTSEL has no interrupt. A press that is seen once must outlast a bounce.
_LOOK_MS = const(40)


class Button:
    """An interrupt notes each press, so that none is lost while the loop sleeps or measures."""

    def __init__(self, pin: int | None) -> None:
        self._press = 0
        self._held = self._was_down = False
        self._held_since_ms = time.ticks_ms()
        self._is_bootsel = pin is None
        if pin is None:
            self.is_down = __import__("rp2").bootsel_button
            self._timer = Timer(-1)
            self._timer.init(period=_LOOK_MS, callback=self._on_change)
        else:
            line = Pin(pin, Pin.IN, Pin.PULL_UP)
            self.is_down = lambda: not line.value()
            line.irq(self._on_change, Pin.IRQ_FALLING | Pin.IRQ_RISING)

    def pressed(self) -> bool:
        """Whether a press waits to be taken. A long one counts while the button is still down."""
        if self._held and self._held_ms() >= _LONG_MS and self.is_down():
            self._held = False
            self._press = LONG
        return self._press != 0

    def take(self) -> int:
        """SHORT, LONG or 0."""
        press, self._press = self._press, 0
        return press

    def tap(self) -> None:
        self._press = SHORT

    def await_safe_reset(self) -> None:
        """A Pico that is reset while BOOTSEL is down starts its boot loader, and not us."""
        while self._is_bootsel and self.is_down():
            time.sleep_ms(_LOOK_MS)

    def _held_ms(self) -> int:
        return time.ticks_diff(time.ticks_ms(), self._held_since_ms)

    def _on_change(self, _source: object) -> None:
        is_down = self.is_down()
        if is_down and not self._was_down:
            self._held_since_ms = time.ticks_ms()
            self._held = True
        elif self._held and not is_down:
            self._held = False
            held_ms = self._held_ms()
            if held_ms >= _BOUNCE_MS:
                self._press = LONG if held_ms >= _LONG_MS else SHORT
        self._was_down = is_down
