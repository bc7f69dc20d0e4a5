"""A simulated unit: the unchanged firmware on a fake board, in virtual time."""

import tempfile
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Self

from meatnose.boards import Board
from meatnose.boards.chips import CHIPS
from meatnose.errors import MeatnoseError
from meatnose.image.layout import provision
from meatnose.simulator.circuit import SECOND_US, Circuit
from meatnose.simulator.micropython import find_micropython, target_of
from meatnose.simulator.state import StateFolder

if TYPE_CHECKING:
    from meatnose.model import Model


class SimulatedUnit(Circuit):
    """All that can be done to a unit on a bench. An empty state folder is a blank board."""

    def __init__(
        self,
        state: Path,
        board: Board | None = None,
        *,
        seed: int = 0,
        preheated: bool = False,
        heap_areas: Sequence[int] | None = None,
        flash_bytes: int | None = None,
        ticks_start_ms: int = 0,
        micropython: Path | None = None,
    ) -> None:
        """`board` is the wiring. `seed` and `flash_bytes` only apply to a new state folder."""
        micropython = micropython or find_micropython()
        folder = StateFolder(state, board, seed, flash_bytes)
        # Doubled for the wider words of a 64-bit port.
        heap_areas = heap_areas or [2 * area for area in CHIPS[folder.state.board.chip].heap_areas]
        super().__init__(folder, micropython, preheated, heap_areas, ticks_start_ms)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self.lock:
            self.power_off()
            self._port.close()
            self._folder.close()

    def provision(self, model: "Model | None" = None, board: Board | None = None) -> None:
        """Install what `flash` would, straight into the flash, which is quicker."""
        with tempfile.TemporaryDirectory() as root:
            provision(Path(root), board or self.board, model, target_of(self._micropython))
            self.install(Path(root))

    def install(self, folder: Path) -> None:
        """Switch off, add a folder's files to the flash, and switch on."""
        with self.lock:
            self.power_off()
            self._folder.copy_in(folder.absolute(), self._micropython)
            self.power_on()

    def files(self) -> dict[str, bytes]:
        with self.lock:
            return self._folder.files(self._micropython)

    def heap_used(self) -> int:
        """The bytes that the firmware holds after a garbage collection."""
        with self.lock:
            self._order(measure_heap=True)
            self._run_towards(self.time_us + 1)
            return self._heap_used

    @property
    def lines(self) -> list[str]:
        return self.received.decode(errors="replace").splitlines()

    def forget_history(self) -> None:
        """A long run must call this now and then, or the records of it grow without end."""
        for history in (self.output_changes, self.frame_times_us, self.received):
            history.clear()

    def run_until(
        self, condition: Callable[[], object], timeout_s: float = 3600, step_s: float = 0.5
    ) -> None:
        give_up_s = self.time_s + timeout_s
        while not condition():
            if self.time_s >= give_up_s:
                printed = self.received[-2000:].decode(errors="replace")
                raise TimeoutError(f"Still waiting after {timeout_s:g} virtual s.\n{printed}")
            self.run(step_s)

    def press(self, duration_s: float = 0.1) -> None:
        with self.lock:
            self.button_down = True
            self.run(duration_s)
            self.button_down = False

    def send(self, data: bytes) -> None:
        with self.lock:
            self._input += data

    def execute(self, code: str, timeout_s: float = 60) -> str:
        """Stop the firmware, run code in the raw REPL, and return what it printed."""
        with self.lock:
            self.run(0.01)
            self._converse(b"\r\x03", b"", timeout_s)
            self._converse(b"\r\x01", b"to exit\r\n>", timeout_s)
            reply = self._converse(code.encode() + b"\x04", b"\x04>", timeout_s)
        printed, error, _ = reply.removeprefix(b"OK").decode().replace("\r\n", "\n").split("\x04")
        if error:
            raise MeatnoseError(f"{printed}{error}")
        return printed

    def power_cycle(self) -> None:
        with self.lock:
            self.power_off()
            self.power_on()

    def age(self, days: float) -> None:
        """Leave it switched off for so long. Its sensors age, and the calendar moves on."""
        with self.lock:
            self.individual = self.individual.aged(days)
            if not days:
                return
            was_on = self.powered
            self.power_off()
            self.freeze(timedelta(days).total_seconds())
            if days >= 1:
                self.set_day(f"aged {self.individual.age_days:g} days")
            if was_on:
                self.power_on()

    def cut_power_at_flash_operation(self, number: int) -> None:
        """Tear that erase or write, counting from 1 and from now. Zero calls it off."""
        self._order(flash_operations_to_cut=number)

    def scale_load_resistor(self, channel: int, factor: float) -> None:
        """Fit a sensor's module with this many times the load that suits it."""
        with self._changing_signals():
            self.air_path.load_factors[channel] = factor

    def fail_transfers(self, count: int) -> None:
        self._order(failing_transfers=count)

    def crash(self) -> None:
        """The next I2C transfer raises an exception that no driver expects."""
        self._order(crash=True)

    def hang(self) -> None:
        """The program stops where it is. Timers and Ctrl-C still work."""
        self._order(hang=True)

    def freeze(self, duration_s: float) -> None:
        """Halt the processor and its watchdog, as a debugger does, while the ticks run on."""
        with self.lock:
            self._state.time_us += round(duration_s * SECOND_US)

    def _order(self, **orders: object) -> None:
        with self.lock:
            self._orders |= orders

    def _converse(self, keys: bytes, answer: bytes, timeout_s: float) -> bytes:
        start = len(self.received)
        self.send(keys)
        self.run(0.01)
        self.run_until(lambda: self.received.endswith(answer, start), timeout_s, step_s=0.05)
        return bytes(self.received[start:])
