"""A simulated unit that runs beside the studio. Only `--simulate` imports this module."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from meatnose.simulator.operator import Operator
from meatnose.simulator.pace import Pace
from meatnose.simulator.unit import SimulatedUnit
from meatnose.studio.state.jobs import describe_error


class Simulation:
    """The studio reaches the unit through its serial port, as it would a real one."""

    def __init__(self, unit: SimulatedUnit, speed: float) -> None:
        self.unit = unit
        self.pace = Pace(unit, speed)
        self.operator = Operator(unit, self.pace)
        self.operator.choose("beef")
        self.trouble = ""
        self._actions: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def do(self, action: Callable[[], object]) -> None:
        """Handle the unit between two of its turns, so that no page waits for its lock."""
        self._actions.put(action)

    def close(self) -> None:
        self._is_closed = True
        self._thread.join()

    def _run(self) -> None:
        try:
            while not self._is_closed:
                while not self._actions.empty():
                    self._actions.get()()
                self.unit.forget_history()
                self.operator.turn()
        except Exception as error:
            self.trouble = describe_error(error)
