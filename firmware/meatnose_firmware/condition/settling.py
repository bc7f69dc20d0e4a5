"""Whether the sensors are steady after warming up, and whether they have recovered from a test."""

from array import array

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from meatnose_firmware.screening.screening import Screening

# Steady: from one block of readings to the next, no mean moves by more than this.
_BLOCK_READINGS = const(30)
_STEADY_PERMILLE = const(5)
# The air itself drifts, so steady sensors have recovered even this far above their baseline.
_DRIFTED_PERMILLE = const(30)
_RECOVERED_READINGS = const(3)
# Any sooner, slow sensors have not yet shown that they are falling.
_LEAST_PURGE_READINGS = const(6)
_ODOUR_PERMILLE = const(20)
# Added to each limit, for a converter's own noise on a channel that reads low.
_NOISE_COUNTS = const(16)
# A level is the sum of the readings, fading by a quarter each time.
_LEVEL_READINGS = const(4)
# The levels of about the last minute are kept.
_SNAPSHOTS = const(16)
_SNAPSHOT_READINGS = const(4)


def queue_purge_s(test: int, timing: "Sequence[int]") -> int:
    """How long a queue's recording is purged, before the next one's delay.

    Steps of 41 in 66 are near the golden ratio, so any few tests in a row evenly cover the 65 s
    that follow the purge phase.
    """
    return timing[0] * timing[3] // 1000 + 41 * test % 66


class Settling:
    """Takes about one frame a second, and allocates nothing. An odour raises the counts."""

    def __init__(self, residue_permille: "Sequence[int]") -> None:
        """A channel whose tolerated residue is 0 does not count."""
        self._residue_permille = residue_permille
        count = len(residue_permille)
        self._channels = bytes(n for n in range(count) if residue_permille[n])
        self._levels, self._baseline, self._block, self._block_before = (
            array("I", bytes(4 * count)) for _ in range(4)
        )
        self._snapshots = array("I", bytes(4 * count * _SNAPSHOTS))
        self._block_readings = self._purge_readings = self._planned_readings = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forget the baseline, and wait for a steady one."""
        self.drifting_channel: int | None = self._channels[0]
        self._readings_to_recover = 0
        for channel in self._channels:
            self._block_before[channel] = 0

    def steady(self) -> bool:
        return self.drifting_channel is None

    def recovered(self) -> bool:
        return not self._readings_to_recover

    def keep_baseline(self) -> None:
        for channel in self._channels:
            self._baseline[channel] = self._levels[channel]

    def smells(self, frame: "array[int]") -> bool:
        """Whether an odour has come since the baseline. One channel of several cannot say so."""
        risen = 0
        for channel in self._channels:
            baseline = self._baseline[channel]
            risen += frame[channel] * _LEVEL_READINGS - baseline > _limit(baseline, _ODOUR_PERMILLE)
        return risen >= min(2, len(self._channels))

    def begin_recovery(self, planned_s: int = 0) -> None:
        """With `planned_s` the purge takes that long, whatever is left."""
        self._planned_readings = planned_s
        self.drifting_channel = self._channels[0]
        self._readings_to_recover = _RECOVERED_READINGS
        self._purge_readings = 0
        self._take_snapshot()

    def push(self, frame: "array[int]") -> None:
        levels, block = self._levels, self._block
        for channel in self._channels:
            levels[channel] += frame[channel] - levels[channel] // _LEVEL_READINGS
            block[channel] += frame[channel]

        self._purge_readings += 1
        self._take_snapshot()
        if self._planned_readings:
            if self._purge_readings >= self._planned_readings:
                self._planned_readings = self._readings_to_recover = 0
        elif self._readings_to_recover:
            is_clean = self._purge_readings >= _LEAST_PURGE_READINGS and self._is_clean()
            self._readings_to_recover = (
                self._readings_to_recover - 1 if is_clean else _RECOVERED_READINGS
            )

        self._block_readings += 1
        if self._block_readings == _BLOCK_READINGS:
            self._compare_blocks()

    def cut_delay(self, screening: "Screening", flowed_s: int, period_ms: int) -> None:
        """Call it before a test. The seconds for which clean air has flowed count as delay."""
        screening.shorten_delay(1000 * flowed_s // period_ms)

    def _take_snapshot(self) -> None:
        if not self._purge_readings % _SNAPSHOT_READINGS:
            at = self._snapshot_at(self._purge_readings)
            for channel in self._channels:
                self._snapshots[at + channel] = self._levels[channel]

    def _snapshot_at(self, reading: int) -> int:
        return reading // _SNAPSHOT_READINGS % _SNAPSHOTS * len(self._levels)

    def _is_clean(self) -> bool:
        """The baseline held a residue too, so coming back to it would let residues add up.

        Late in an exponential decay, what is left is less than the fall in its last quarter.
        """
        quarter = min(self._purge_readings // 4, (_SNAPSHOTS - 1) * _SNAPSHOT_READINGS)
        at = self._snapshot_at(self._purge_readings - quarter)
        for channel in self._channels:
            level, baseline = self._levels[channel], self._baseline[channel]
            limit = _limit(baseline, self._residue_permille[channel])
            if self.steady():
                # Far below the baseline, it was the baseline that held an odour.
                is_back = level - baseline <= _limit(baseline, _DRIFTED_PERMILLE)
            else:
                is_back = abs(level - baseline) <= limit
            if not is_back or self._snapshots[at + channel] - level > limit:
                return False
        return True

    def _compare_blocks(self) -> None:
        block, before = self._block, self._block_before
        self.drifting_channel = None
        for channel in self._channels:
            limit = _limit(before[channel], _STEADY_PERMILLE, _BLOCK_READINGS)
            if self.steady() and abs(block[channel] - before[channel]) > limit:
                self.drifting_channel = channel
            before[channel] = 0
        self._block, self._block_before, self._block_readings = before, block, 0


def _limit(total: int, permille: int, readings: int = _LEVEL_READINGS) -> int:
    """For the difference between two totals of so many readings."""
    return total * permille // 1000 + _NOISE_COUNTS * readings
