"""Digital pins, and the button and loads that are wired to them."""

from . import clock, world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_config = world.config
_BUTTON = _config["button"]
_LOADS = list(_config["outputs"].values())
_SIGNALS = [_config["buzzer"], _config["led"]] + list((_config["leds"] or {}).values())
_SELECT = _config["multiplexer"]["select"] if _config["multiplexer"] else []
# The multiplexer switches in 0.5 us, but its source needs ten to charge the converter's input.
_SETTLING_US = 10

_pins: "dict[int, Pin]" = {}
_settled = clock.Deadline()
_input_before = 0
_input_selected = 0


class Pin:
    IN = 0
    OUT = 1
    OPEN_DRAIN = 2
    PULL_UP = 1
    PULL_DOWN = 2
    IRQ_FALLING = 4
    IRQ_RISING = 8

    number: int
    driven: "int | None"

    def __new__(cls, number: "Any", *arguments: "Any", **options: "Any") -> "Pin":
        """As on a board, there is one object for each pin."""
        if isinstance(number, Pin):
            return number
        if number not in _pins:
            pin = _pins[number] = object.__new__(cls)
            pin._power_on(number)
        return _pins[number]

    def __init__(self, number: "Any", *arguments: "Any", **options: "Any") -> None:
        self.init(*arguments, **options)

    def _power_on(self, number: int) -> None:
        self.number = number
        self.driven = None
        self._mode = Pin.IN
        self._pull: "int | None" = None
        self._latch = 0
        self._handler: "Callable[[Pin], None] | None" = None
        self._trigger = 0
        self._seen = 0
        self._edge = clock.Alarm(self._call_handler)

    def init(self, mode: int = -1, pull: "int | None" = -1, *, value: "Any" = None) -> None:
        if mode != -1:
            self._mode = mode
        if pull != -1:
            self._pull = pull
        self._drive(self._latch if value is None else value)

    def value(self, level: "Any" = None) -> "Any":
        if level is not None:
            return self._drive(level)
        if self.driven is not None:
            return self.driven
        grounded = self.number == _BUTTON and world.button_down
        return 1 if self._pull == Pin.PULL_UP and not grounded else 0

    __call__ = value

    def on(self) -> None:
        self._drive(1)

    def off(self) -> None:
        self._drive(0)

    def irq(self, handler: "Any" = None, trigger: int = 12, hard: bool = False) -> None:
        self._handler, self._trigger, self._seen = handler, trigger, self.value()

    def sense(self) -> None:
        level = self.value()
        edge = Pin.IRQ_RISING if level else Pin.IRQ_FALLING
        if level != self._seen and self._trigger & edge:
            self._edge.set(0)
        self._seen = level

    def _call_handler(self) -> None:
        if self._handler:
            self._handler(self)

    def _drive(self, level: "Any") -> None:
        self._latch = 1 if level else 0
        floats = self._mode == Pin.IN or (self._mode == Pin.OPEN_DRAIN and level)
        driven = None if floats else self._latch
        if driven == self.driven:
            return
        self.driven = driven
        number = self.number
        if number in _SELECT:
            _select(1 << _SELECT.index(number), driven)
        elif number in _LOADS or number in _SIGNALS:
            clock.mark(number * world.PIN_STATES + (world.FLOATING if floats else self._latch))
            # A load changes the air at the sensors, so the gas table no longer holds.
            if number in _LOADS:
                clock.pause()


def bootsel_button() -> int:
    # Before 1.25, MicroPython tests the RP2040's bit on an RP2350 too (ports/rp2/modrp2.c).
    if _config["chip"].startswith("rp2350") and world.release and world.release < [1, 25]:
        return 1
    return 1 if _BUTTON is None and world.button_down else 0


def multiplexer_input() -> int:
    return _input_selected if clock.now_us >= _settled.at_us else _input_before


def forget_handlers() -> None:
    """A soft reset does this, and leaves every level as it is."""
    for pin in _pins.values():
        pin.irq(None)


def _select(line: int, level: "int | None") -> None:
    global _input_before, _input_selected
    _input_before = multiplexer_input()
    _input_selected = _input_selected | line if level else _input_selected & ~line
    _settled.at_us = clock.now_us + _SETTLING_US


def _sense_button() -> None:
    if _BUTTON in _pins:
        _pins[_BUTTON].sense()


clock.after_pause.append(_sense_button)
