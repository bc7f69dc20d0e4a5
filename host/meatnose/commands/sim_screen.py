"""`sim` for a person: the unit's screen drawn live, and keys for the button, sample and faults."""

import os
import select
import sys
import termios
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from meatnose.dataset import AIR
from meatnose.errors import MeatnoseError
from meatnose.simulator.disturbance import UNDISTURBED, examples
from meatnose.simulator.operator import Operator
from meatnose.simulator.pace import Pace
from meatnose.simulator.samples import SOLVENT
from meatnose.simulator.screen_image import HEIGHT, WIDTH, to_text
from meatnose.simulator.signals import SENSOR_FAULTS
from meatnose.simulator.unit import SimulatedUnit

_SAMPLE_KEYS = {
    "b": "beef",
    "c": "chicken",
    "p": "pork",
    **{str(tenths): f"pork{tenths}0" for tenths in range(1, 10)},
    "a": AIR,
    "s": SOLVENT,
}
_HELP = (
    "[space] press  [l] long press  [o] power  [+][-] speed  [q] quit",
    "[b] beef  [c] chicken  [p] pork  [1]-[9] 10-90 % pork  [a] air  [s] solvent",
    "[n] next channel  [f] its fault  [d] disturb  [i] bus stuck  [v] battery flat",
)
_LONG_PRESS_S = 1.2
_SPEED_STEP = 3
_SPEEDS = (1, 1000)
_REDRAW_S = 0.1
_LINES_BESIDE_SCREEN = 8
_LEDS = ("red", "yellow", "green")


class SimScreen:
    def __init__(self, unit: SimulatedUnit, speed: float) -> None:
        self._unit = unit
        self._pace = Pace(unit, speed)
        self._operator = Operator(unit, self._pace)
        self._console = Console(markup=False, highlight=False)
        self._channel = 0
        self._disturbance_number = 0
        self._disturbance_name = ""
        self._charged_mv = unit.battery_mv
        self._actions: dict[str, Callable[[], None]] = {
            " ": self._operator.press,
            "l": lambda: unit.press(_LONG_PRESS_S),
            "o": lambda: unit.power_off() if unit.powered else unit.power_on(),
            "+": lambda: self._change_speed(_SPEED_STEP),
            "-": lambda: self._change_speed(1 / _SPEED_STEP),
            "n": self._next_channel,
            "f": self._next_fault,
            "d": self._next_disturbance,
            "i": self._toggle_bus,
            "v": self._toggle_battery,
        }

    def run(self) -> None:
        shown, drawn_at = None, 0.0
        with _single_keys(), Live(console=self._console, screen=True, auto_refresh=False) as live:
            while self._take_key():
                self._unit.forget_history()
                self._operator.turn()
                if time.monotonic() - drawn_at < _REDRAW_S:
                    continue
                view = (self._unit.screen, self._status(), self._console.size)
                if view != shown:
                    shown, drawn_at = view, time.monotonic()
                    live.update(self._draw(), refresh=True)

    def _take_key(self) -> bool:
        """False to quit."""
        if not select.select([sys.stdin], [], [], 0)[0]:
            return True
        key = os.read(sys.stdin.fileno(), 1).decode(errors="replace")
        if key == "\x1b":
            # An arrow or function key, whose other bytes would pass for keys of ours.
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        elif key in _SAMPLE_KEYS:
            self._operator.choose(_SAMPLE_KEYS[key])
        elif key in self._actions:
            self._actions[key]()
        return key not in ("q", "")

    def _change_speed(self, factor: float) -> None:
        self._pace.speed = min(max(self._pace.speed * factor, _SPEEDS[0]), _SPEEDS[1])

    def _next_channel(self) -> None:
        self._channel = (self._channel + 1) % len(self._unit.board.channels)

    def _next_fault(self) -> None:
        fault = self._unit.sensor_faults.get(self._channel)
        following = SENSOR_FAULTS[SENSOR_FAULTS.index(fault.kind) + 1 if fault else 0 :]
        self._unit.mend_sensor(self._channel)
        if following:
            self._unit.break_sensor(self._channel, following[0])

    def _next_disturbance(self) -> None:
        choices = list(examples(self._channel).items())
        self._disturbance_number = (self._disturbance_number + 1) % len(choices)
        self._disturbance_name, self._unit.disturbance = choices[self._disturbance_number]

    def _toggle_bus(self) -> None:
        self._unit.bus_stuck = not self._unit.bus_stuck

    def _toggle_battery(self) -> None:
        unit, battery = self._unit, self._unit.board.battery
        if battery:
            is_charged = unit.battery_mv == self._charged_mv
            unit.battery_mv = battery.low_mv * 9 // 10 if is_charged else self._charged_mv

    def _status(self) -> tuple[Text, ...]:
        unit = self._unit
        outputs = Text()
        for name, on in unit.outputs.items():
            lit = name if name in _LEDS else "bold"
            outputs.append(f"{'●' if on else '○'} {name} ", style=lit if on else "dim")
        faults = [f"{n + 1} {fault.kind}" for n, fault in sorted(unit.sensor_faults.items())]
        if unit.disturbance != UNDISTURBED:
            faults.append(self._disturbance_name)
        if unit.bus_stuck:
            faults.append("bus stuck")
        if unit.battery_mv != self._charged_mv:
            faults.append("battery flat")
        clock = timedelta(seconds=int(unit.time_s))
        return (
            outputs,
            Text(
                f"Sample: {self._operator.sample}   Channel: {self._channel + 1}   "
                f"Faults: {', '.join(faults) or 'none'}"
            ),
            Text(
                self._advice()
                or f"Port: {unit.port}   Time: {clock} at {round(self._pace.speed, 2):g}x"
            ),
        )

    def _advice(self) -> str | None:
        unit = self._unit
        if not unit.powered:
            return "Switched off."
        if not unit.in_main:
            return f"No firmware runs. Try: meatnose flash --port {unit.port} --board NAME"
        return None

    def _draw(self) -> RenderableType:
        columns, rows = self._console.size
        compact = columns < WIDTH + 2 or rows < HEIGHT // 2 + _LINES_BESIDE_SCREEN
        screen = Panel(
            Text(to_text(self._unit.screen, compact), no_wrap=True),
            title=Text(f"Simulated {self._unit.board.name}, simulated meat"),
            padding=0,
            expand=False,
        )
        keys = [Text(line) for line in _HELP]
        for line in keys:
            line.highlight_regex(r"\[[^]]+\]", "cyan")
        return Group(screen, *self._status(), *keys)


def check_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MeatnoseError("The live screen needs a terminal. In a script, use `sim --json`.")


@contextmanager
def _single_keys() -> Iterator[None]:
    settings = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)
