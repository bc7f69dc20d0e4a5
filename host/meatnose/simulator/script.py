"""`sim --json`: lines of a script come in, and events go out, while the port stays in use."""

import queue
import threading
import time
from collections.abc import Callable, Iterable

from meatnose.dataset.names import clean_name
from meatnose.errors import MeatnoseError
from meatnose.link.lines import Line, verdict_for_json
from meatnose.simulator.changes import CHANGES, apply_change
from meatnose.simulator.operator import Operator
from meatnose.simulator.pace import Pace
from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware import states

# Real seconds that a `press` at the end of input waits for some program to start the firmware.
_FLASH_PATIENCE_S = 10


class Script:
    def __init__(
        self, unit: SimulatedUnit, speed: float, emit: Callable[[dict[str, object]], None]
    ) -> None:
        self._emit = emit
        self._unit = unit
        self._operator = Operator(unit, Pace(unit, speed))
        self._operator.listeners.append(self._report)
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._input_has_ended = threading.Event()

    def run(self, lines: Iterable[str]) -> None:
        """A line that makes no sense ends the run, since later verdicts would mislead."""
        self._tell("port", port=self._unit.port)
        threading.Thread(target=self._read_input, args=(lines,), daemon=True).start()
        while (line := self._next_line()) is not None:
            self._obey(line)

    def _read_input(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._lines.put(line)
        self._lines.put(None)
        self._input_has_ended.set()

    def _next_line(self) -> str | None:
        while self._lines.empty():
            self._unit.forget_history()
            self._operator.turn()
        return self._lines.get()

    def _obey(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["sample", _, *_]:
                self._operator.choose(_sample(line.split(maxsplit=1)[1]))
            case ["press"]:
                self._wait_for_firmware()
                self._operator.test()
            case ["control", clean, adulterated]:
                self._wait_for_firmware()
                if not self._operator.control(_sample(clean), _sample(adulterated)):
                    self._tell("control", passed=False, reason="fault", failed=False)
            case ["hold"]:
                self._wait_for_firmware()
                self._operator.wait_until_idle()
                self._operator.hold()
            case _ if not apply_change(self._unit, line):
                raise MeatnoseError(
                    f"Cannot read the line {line.strip()!r}. "
                    f"Use sample NAME, press, hold, control CLEAN ADULTERATED, {CHANGES}."
                )

    def _wait_for_firmware(self) -> None:
        give_up_at = time.monotonic() + _FLASH_PATIENCE_S
        while self._operator.state is None:
            if self._unit.port_is_open or not self._input_has_ended.is_set():
                give_up_at = time.monotonic() + _FLASH_PATIENCE_S
            elif time.monotonic() > give_up_at:
                raise MeatnoseError(
                    "The simulated board runs no firmware, so `press` does nothing. "
                    "Keep the input open, and run `meatnose flash` on its port first."
                )
            self._operator.turn()

    def _report(self, line: Line) -> None:
        if line.kind == "state" and line.fields["state"] == states.READY:
            self._tell("ready")
        elif line.kind == "verdict":
            self._tell("verdict", **verdict_for_json(line.fields))
        elif line.kind == "control":
            self._tell("control", **line.fields)

    def _tell(self, event: str, **fields: object) -> None:
        self._emit({"event": event, "time_s": round(self._unit.time_s, 3), **fields})


def _sample(name: str) -> str:
    """The sample that `record` would put in for a label of this name."""
    return clean_name(name, "sample").lower()
