"""The firmware's screening and recovery under CPython, on the sensor model, with no chip around.

It is many times as quick as a whole simulated unit, and `benchmarks.stall` shows that they agree.
"""

from array import array
from collections.abc import Callable, Iterator
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from meatnose.model.features import Counts
from meatnose.model.running import new_adjustment
from meatnose.simulator import samples
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.sensors import SensorArray
from meatnose_firmware.condition.readiness import Readiness, settling_for
from meatnose_firmware.screening.control import TRIES, Control
from meatnose_firmware.screening.screening import Screening
from meatnose_firmware.screening.verdict import MEASURED, Verdict
from meatnose_firmware.states import FAULT, READY

if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Model as Module

# From the verdict to the first reading of the purge.
_SAVING_S = 1
_FRAMES_AT_ONCE = 60


class Timed(NamedTuple):
    said: bool | None  # None unless decided outside a TRIAL
    reason: str | None
    wait_s: float  # from the press to the verdict
    cycle_s: float  # and to the next READY


class BareUnit:
    """One day of a warm unit with the flow build. `spoil` may change every reading."""

    def __init__(self, module: "Module", seed: int, day: int, disturbance: Disturbance) -> None:
        self._module, self._seed, self._time_s = module, seed, 86400.0 * day
        channels = module.CHANNELS
        self.sensors = SensorArray(len(channels), seed, f"market {day}", preheated=True)
        self.sensors.disturb(disturbance)
        self.spoil: Callable[[Counts], Counts] = lambda counts: counts
        self._screening = Screening(module, channels, module.TIMING)
        self._settling = settling_for(module, channels)
        self._readiness = Readiness(self._settling, [True] * len(channels), 0, settle=True)
        self._adjustment = new_adjustment(module)
        self._await_ready()
        self._flowed_s = 0

    def control(self) -> bool:
        """The operator tries until one passes, or the unit has failed."""
        controls = self._adjustment.controls
        for _ in range(TRIES):
            control = Control(self._adjustment)
            for label in (controls.clean, controls.adulterated):
                verdict, _ = self._run(self._module.LABELS[label], control)
                if verdict.reason != MEASURED:
                    break
            if control.conclude(verdict):
                return True
        return False

    def test(self, sample: str) -> Timed:
        """A control that no longer holds is made again first, and its time counts."""
        began_s = self._time_s
        holds = self._adjustment.holds or self.control()
        verdict, wait_s = self._run(sample, None)
        said, reason = (verdict.adulterated, verdict.reason) if holds else (None, "trial")
        return Timed(said, reason, wait_s, self._time_s - began_s)

    def _run(self, sample: str, control: Control | None) -> tuple[Verdict, float]:
        screening, settling, sensors = self._screening, self._settling, self.sensors
        period_ms, _, sample_frames, _ = self._module.TIMING
        pressed_s = self._time_s
        temperature, humidity = np.rint(10 * sensors.climate(np.array([pressed_s]))[0])
        adjustment = self._adjustment if self._adjustment.holds and not control else None
        screening.start(int(temperature), int(humidity), adjustment, control)
        settling.cut_delay(screening, self._flowed_s, period_ms)

        self._measure(screening.delay_frames - screening.frames)
        settling.keep_baseline()
        sensors.expose(self._time_s, samples.odour(sample, str(pressed_s), self._seed))
        self._measure(sample_frames)
        wait_s = self._time_s - pressed_s
        sensors.clear(self._time_s, flushed=True)
        settling.begin_recovery()
        self._readiness.resume()
        self._flowed_s = self._await_ready()
        return screening.verdict, wait_s

    def _measure(self, frames: int) -> None:
        period_ms = self._module.TIMING[0]
        for number, frame in zip(range(frames), self._frames(period_ms / 1000), strict=False):
            if self._screening.settled:
                return
            if not number * period_ms % 1000:
                self._settling.push(frame)
            self._screening.push(frame)

    def _await_ready(self) -> int:
        """Returns the seconds that it took. A press at a fault is tried as a test all the same."""
        self._time_s += _SAVING_S
        for seconds, frame in zip(count(), self._frames(1), strict=False):
            self._readiness.update(frame, battery_low=False)
            if self._readiness.state in (READY, FAULT):
                # The press comes at any moment of the next second.
                self._time_s -= samples.draw(self._seed, "press", self._time_s).uniform(0, 0.9)
                return seconds
        raise AssertionError

    def _frames(self, step_s: float) -> Iterator["array[int]"]:
        """Time passes as they are taken."""
        while True:
            times_s = self._time_s + step_s * np.arange(_FRAMES_AT_ONCE)
            for counts in self.spoil(self.sensors.counts(times_s)):
                self._time_s += step_s
                yield array("H", counts.tobytes())
