"""Which rows of a trace are the baseline, and which feed each checkpoint."""

import math
from dataclasses import dataclass

from meatnose.errors import MeatnoseError
from meatnose.model.parameters import OnsetRule
from meatnose.model.resampling import Timing
from meatnose_firmware.screening.features import MAX_ROWS
from meatnose_firmware.screening.health import SETTLING_FRAMES
from meatnose_firmware.screening.trace import MAX_LEVEL, default_level

# An odour that comes this late, as when a jar is closed late, still reaches the last checkpoint.
LATE_S = 20
# The first checkpoint's windows. Each later checkpoint's are so many times as long.
_FIRST_S = 2.5
_GROWTH = 1.5
_FEWEST_ROWS = 3
# Gas sensors take seconds to move, so little that changes within a row is signal.
_LONGEST_ROW_MS = 500
# The fall of a sample's tail is measured between two spans of clean air of this length.
_SPAN_S = 6


@dataclass(frozen=True)
class Clock:
    """A protocol's phases, in rows of a trace."""

    timing: Timing
    haar_level: int
    is_queue: bool = False  # each recording started on the last one's tail

    def __post_init__(self) -> None:
        level = self.haar_level
        if self.stop_row - self.sample_row < _FEWEST_ROWS:
            raise MeatnoseError(
                f"The recordings are too short: their sample phase has "
                f"{self.timing.sample_frames} frames, and training at Haar level {level} needs "
                f"{SETTLING_FRAMES + (_FEWEST_ROWS + 1 << level)}."
            )
        if self.stop_row > MAX_ROWS:
            raise MeatnoseError(
                f"The recordings are too long for Haar level {level}: a trace has at most "
                f"{MAX_ROWS} rows, and theirs would have {self.stop_row}."
            )

    @property
    def row_s(self) -> float:
        return (self.timing.period_ms << self.haar_level) / 1000

    @property
    def settled_row(self) -> int:
        return math.ceil(int(SETTLING_FRAMES) / (1 << self.haar_level))

    @property
    def delay_row(self) -> int:
        """The first that is not wholly clean air."""
        return self.timing.delay_frames >> self.haar_level

    @property
    def sample_row(self) -> int:
        """The first that is settled, and wholly the sample's."""
        return max(math.ceil(self.timing.delay_frames / (1 << self.haar_level)), self.settled_row)

    @property
    def stop_row(self) -> int:
        return (self.timing.delay_frames + self.timing.sample_frames) >> self.haar_level

    @property
    def clean_air(self) -> range:
        """Empty if there is no delay phase."""
        if self.timing.delay_frames <= SETTLING_FRAMES:
            return range(0)
        return range(max(0, min(self.settled_row, self.delay_row - 1)), self.delay_row)

    @property
    def first_checkpoint_rows(self) -> int:
        return min(self.rows(_FIRST_S), (self.stop_row - self.sample_row) // _FEWEST_ROWS)

    def rows(self, seconds: float) -> int:
        return max(1, round(seconds / self.row_s))


@dataclass(frozen=True)
class Schedule:
    """Its rows are those of the aligned trace. With no onset, that is the trace itself."""

    clock: Clock
    onset: OnsetRule | None
    baseline: range  # empty if there is no delay phase
    checkpoints: tuple[range, ...]

    @property
    def timing(self) -> Timing:
        return self.clock.timing

    @property
    def haar_level(self) -> int:
        return self.clock.haar_level

    @property
    def span_rows(self) -> int:
        """Two spans end with the baseline, and fit before the earliest onset. 0 with no onset."""
        if not self.onset:
            return 0
        clean_rows = self.onset.earliest_row - 1 - self.onset.lead_rows + self.baseline.stop
        return min(self.clock.rows(_SPAN_S), clean_rows // 2, self.checkpoints[-1].stop)

    def seconds(self, checkpoint: int) -> float:
        """From the start of the sample phase, where the onset comes as usual."""
        row = self.checkpoints[checkpoint].stop
        if self.onset:
            row += self.onset.usual_row - self.onset.lead_rows + 1
        frames = (row << self.haar_level) - self.timing.delay_frames
        return max(frames, 0) * self.timing.period_ms / 1000


def usual_level(timing: Timing, channel_count: int) -> int:
    level = default_level(timing.delay_frames + timing.sample_frames, channel_count)
    while (
        level < MAX_LEVEL
        and timing.period_ms << (level + 1) <= _LONGEST_ROW_MS
        and timing.sample_frames >> (level + 1) >= _FEWEST_ROWS**2
    ):
        level += 1
    return level


def plan_schedule(clock: Clock, onset: OnsetRule | None) -> Schedule:
    """No window reaches into the purge, which starts by the clock wherever the onset was."""
    if onset:
        first, baseline = onset.lead_rows, range(onset.baseline_rows)
        spare = min(clock.rows(LATE_S), (clock.stop_row - clock.sample_row) // 4) + 2
        longest = max(clock.stop_row - onset.usual_row - spare, clock.first_checkpoint_rows)
    else:
        first, baseline = clock.sample_row, clock.clean_air
        longest = clock.stop_row - first

    lengths, length = {longest}, float(clock.first_checkpoint_rows)
    # One that would come just before the last adds little.
    while length * _GROWTH**0.5 < longest:
        lengths.add(round(length))
        length *= _GROWTH
    return Schedule(clock, onset, baseline, tuple(range(first, first + n) for n in sorted(lengths)))
