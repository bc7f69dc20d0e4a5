"""Carries the pictures and patterns of `ui` to the screen, the LEDs and the buzzer."""

import time

from machine import Pin
from micropython import const

from meatnose_firmware import states
from meatnose_firmware.ui.signals import BUZZER, GREEN, RED, YELLOW, Signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from meatnose_firmware.config import Config
    from meatnose_firmware.drivers.ssd1306 import Ssd1306
    from meatnose_firmware.ui.notices import Notices
    from meatnose_firmware.ui.result import Result

_ALL_PAGES = const(0xFF)
_RETRY_MS = const(2000)


class Panel:
    """`screen` is None on a unit without one. `result` is the verdict that still stands."""

    def __init__(self, config: "Config", display: "Ssd1306 | None") -> None:
        self.result: Result | None = None
        self.screen = None
        # Set when a screen that was working stops answering.
        self.lost_screen = False
        self.signals = Signals()
        self._display = display
        if display:
            from meatnose_firmware.ui.screen import Screen

            names = [channel["sensor"] or channel["name"] for channel in config["channels"]]
            self.screen = Screen(display.buffer, config["language"], names)

        pins = {BUZZER: config["buzzer"], RED | YELLOW | GREEN: config["led"]}
        if leds := config["leds"]:
            pins.update({RED: leds["red"], YELLOW: leds["yellow"], GREEN: leds["green"]})
        self._pins = [
            (bit, Pin(pin, Pin.OUT, value=0)) for bit, pin in pins.items() if pin is not None
        ]
        self._bits = 0
        self._now_ms = time.ticks_ms()
        self._display_is_on = False
        self._retry_in_ms = 0

    def set_result(self, result: "Result | None") -> None:
        if result is not self.result:
            self.result = result
            self.signals.result(result)

    def show(self, state: str, test: int | None = None, label: str | None = None) -> None:
        """The verdict if one stands, else the state itself."""
        name = "blocked" if state == states.FAULT else state
        self.signals.state(name)
        if not self.screen:
            return
        if self.result:
            self.screen.result(self.result, name)
        else:
            self.screen.state(name, test, label)

    def show_ready(self, notices: "Notices", urgent: bool, over_verdict: bool) -> None:
        self.signals.state("ready_warning" if urgent or notices["control_due"] else states.READY)
        if not self.screen:
            return
        if self.result and not over_verdict:
            self.screen.result(
                self.result, "control_due" if notices["control_due"] else states.READY
            )
        else:
            self.screen.ready(**notices)

    def show_control(self, step: str, label: str, is_ready: bool) -> None:
        if is_ready:
            self.signals.state("control_" + step)
        if self.screen:
            self.screen.control(step, label, is_ready)

    def progress(self, done_ms: int, total_ms: int) -> None:
        if self.screen:
            self.screen.progress(done_ms, total_ms)

    def signal(self) -> None:
        """Keep the lights and the sound going."""
        now_ms = time.ticks_ms()
        elapsed_ms = time.ticks_diff(now_ms, self._now_ms)
        self._now_ms = now_ms
        if self._retry_in_ms > 0:
            self._retry_in_ms -= elapsed_ms
        bits = self.signals.advance(elapsed_ms)
        if bits != self._bits:
            self._drive(bits)

    def send_page(self) -> bool:
        """Use the bus once, if the screen needs it. A screen that fails is tried again later."""
        screen, display = self.screen, self._display
        if not screen or not display or self._retry_in_ms > 0:
            return False
        try:
            if not self._display_is_on:
                display.switch_on()
                self._display_is_on = True
                screen.dirty = _ALL_PAGES
                return True
            if not screen.dirty:
                return False
            page = 0
            while not screen.dirty >> page & 1:
                page += 1
            display.send_page(page)
            screen.dirty ^= 1 << page
        except OSError:
            self.lost_screen = self.lost_screen or self._display_is_on
            self._display_is_on = False
            self._retry_in_ms = _RETRY_MS
        return True

    def flush(self) -> None:
        """Show everything now, whatever frame is due."""
        self.signal()
        while self.send_page():
            pass

    def switch_off(self) -> None:
        """A unit that has stopped must not go on showing READY or a verdict."""
        self._drive(0)
        if self._display:
            try:
                self._display.switch_off()
            except OSError:
                pass

    def _drive(self, bits: int) -> None:
        self._bits = bits
        for bit, pin in self._pins:
            pin.value(bits & bit)
