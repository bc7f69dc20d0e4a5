"""Recovery for a model of a queue, which corrects a residue. No other model loads this module."""

from array import array

from micropython import const

from meatnose_firmware.condition.settling import Settling
from meatnose_firmware.screening.residue import fall
from meatnose_firmware.screening.trace import FORGOTTEN_FRAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from meatnose_firmware.screening.screening import Screening

# So much of a test's delay can be filled from the readings before the press.
_RECALLED_S = const(16)
_KEPT_READINGS = const(_RECALLED_S + 2)
# The newest reading is usually this much older than the last row that is filled.
_STALE_MS = const(400)
# One reading a second shows a fall less exactly than a recording does, so a test waits longer than
# the quickest recordings did.
_LEAST_PURGE_READINGS = const(28)
# A long sample leaves more than its fall shows, so each of its first seconds adds to the purge.
_PURGE_FOR_A_SECOND = const(4)
_FILLING_S = const(12)


def recalled_frames(period_ms: int, delay_frames: int) -> int:
    frames = min(1000 * _RECALLED_S // period_ms, delay_frames)
    return frames - frames % FORGOTTEN_FRAMES


class QueueSettling(Settling):
    """The sensors have recovered once they fall no faster than the model is used to."""

    def __init__(
        self, residue_permille: "Sequence[int]", ready_falls: "Sequence[int]", span_s: int
    ) -> None:
        super().__init__(residue_permille)
        self._ready_falls = ready_falls
        self._span_s = span_s
        self._readings = array("H", bytes(2 * len(ready_falls) * _KEPT_READINGS))
        self._newest = self._least_readings = 0

    def keep_baseline(self) -> None:
        super().keep_baseline()
        self._purge_readings = 0

    def begin_recovery(self, planned_s: int = 0) -> None:
        sample_s = min(self._purge_readings, _FILLING_S)
        self._least_readings = _LEAST_PURGE_READINGS + _PURGE_FOR_A_SECOND * sample_s
        super().begin_recovery(planned_s)

    def push(self, frame: "array[int]") -> None:
        self._newest = (self._newest + 1) % _KEPT_READINGS
        for channel in range(len(frame)):
            self._readings[self._newest * len(frame) + channel] = frame[channel]
        super().push(frame)

    def cut_delay(self, screening: "Screening", flowed_s: int, period_ms: int) -> None:
        """The correction reads the whole delay, so the latest readings stand in for its start."""
        if flowed_s < _KEPT_READINGS:
            return
        screening.skip(recalled_frames(period_ms, screening.delay_frames))
        trace, count = screening.trace, len(self._ready_falls)
        row_ms = period_ms << trace.level
        for channel in range(count):
            despiked = [self._reading(channel, 0)]
            despiked += [self._median(channel, age) for age in range(1, _RECALLED_S + 1)]
            for row in range(trace.rows):
                age, part_ms = divmod(max(0, (trace.rows - 1 - row) * row_ms - _STALE_MS), 1000)
                step = (despiked[age + 1] - despiked[age]) * part_ms // 1000
                trace.values[row * count + channel] = despiked[age] + step

    def _is_clean(self) -> bool:
        if self._purge_readings < self._least_readings:
            return False
        for channel in self._channels:
            its_fall = fall(self._mean(channel, self._span_s), self._mean(channel, 0))
            if its_fall > self._ready_falls[channel]:
                return False
        return True

    def _reading(self, channel: int, age: int) -> int:
        at = (self._newest - age) % _KEPT_READINGS
        return self._readings[at * len(self._ready_falls) + channel]

    def _median(self, channel: int, age: int) -> int:
        return sorted([self._reading(channel, age + step) for step in (-1, 0, 1)])[1]

    def _mean(self, channel: int, youngest: int) -> int:
        total = 0
        for age in range(youngest, youngest + self._span_s):
            total += self._reading(channel, age)
        return total // self._span_s
